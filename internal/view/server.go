// Package view serves the browser viewer: the page in page/, and the JSON that it
// asks for. Each handler is a thin call into a job or a content model, and gives
// only the rows that are on screen.
package view

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/files/mods"
)

// Options say what a server shows.
type Options struct {
	// Paths are files, folders and patterns. There may be none.
	Paths []string
	// Port is 0 for any that is free.
	Port    int
	Reading decompress.Options
	// Opener has the games and templates of the command line. Its Finder may be nil.
	kinds.Opener
	// Settings is the viewer's own folder, for the chosen folders and the pending changes.
	// If it is empty, they last only as long as the server.
	Settings string
	// Steam are the folders of Steam itself, whose games are offered.
	Steam []string
	// UploadLimit is the most bytes that may be dropped on the page, or 0 for [UploadLimit].
	UploadLimit int64
}

// A Server is one run of the viewer.
type Server struct {
	options  Options
	listener net.Listener
	token    string

	// home is the folder of the settings.
	home string

	ctx context.Context // of Serve
	// working is held for reading by every request, and for writing by one that changes the workspace.
	working sync.RWMutex
	workspace
	opener    kinds.Opener
	catalog   catalog
	shelf     shelf
	scratch   scratch
	downloads downloads
	redoable  redoable
	game      memo[int, *mods.Game]
	compared  memo[[2]string, *comparison]
	// decoders bounds the pictures that are in memory at once.
	decoders chan struct{}
}

// Listen takes a port of the loopback address, and reads nothing yet.
func Listen(o Options) (*Server, error) {
	listener, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", o.Port))
	if err != nil {
		return nil, err
	}
	if o.UploadLimit == 0 {
		o.UploadLimit = UploadLimit
	}
	s := &Server{options: o, listener: listener, token: rand.Text(), decoders: make(chan struct{}, 2)}
	s.catalog.listed, s.catalog.byName, s.catalog.byKey = make(chan struct{}), map[string]*file{}, map[string]*file{}
	s.scratch.room = o.UploadLimit
	s.home = filepath.Join(s.scratch.path(), "settings")
	if o.Settings != "" {
		s.home = cmp.Or(resolve(o.Settings), o.Settings)
	}
	return s, nil
}

// URL returns the address of the page, with the token.
func (s *Server) URL() string { return fmt.Sprintf("http://%s/%s/", s.listener.Addr(), s.token) }

// Serve answers until ctx ends, and then removes its temporary files.
func (s *Server) Serve(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.ctx = ctx
	handler := s.guard(s.routes())
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			s.working.RLock()
			defer s.working.RUnlock()
			if ctx.Err() == nil {
				handler.ServeHTTP(w, r)
			}
		}),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(log.Writer(), "kdump: ", 0),
	}
	context.AfterFunc(ctx, func() { server.Close() })
	go func() {
		defer close(s.catalog.listed)
		s.begin()
	}()

	err := server.Serve(s.listener)
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	cancel()
	// The process may not live to see a long request end, so what can go now does.
	s.scratch.remove()
	<-s.catalog.listed
	s.working.Lock()
	defer s.working.Unlock()
	// Windows removes no file that is open.
	s.shelf.closeAll()
	s.opener.Finder.Close()
	for _, f := range s.catalog.files {
		if f.journal.IsUsed() {
			f.journal.Prune(f.history.Load())
		}
	}
	return errors.Join(err, s.scratch.remove())
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /", pageHandler())
	for pattern, answer := range map[string]func(*request) (any, error){
		"GET /api/session":  s.session,
		"GET /api/files":    s.files,
		"GET /api/find":     s.find,
		"GET /api/compare":  s.compare,
		"GET /api/download": s.download,
		"POST /api/upload":  s.upload,
		"POST /api/close":   s.closeFile,

		"GET /api/folders":   s.folders,
		"GET /api/steam":     s.steamGames,
		"POST /api/choose":   s.choose,
		"POST /api/mod":      s.saveMod,
		"GET /api/mods":      s.mods,
		"GET /api/conflicts": s.conflicts,
		"POST /api/merge":    s.saveMerge,

		"GET /api/file":    s.withFile(s.overview),
		"GET /api/members": s.withArchive(s.members),
		"GET /api/member":  s.withArchive(s.member),
		"GET /api/texture": s.withArchive(s.texture),
		"GET /api/image":   s.withArchive(s.image),
		"GET /api/values":  s.withArchive(s.values),
		"GET /api/value":   s.withArchive(s.value),
		"GET /api/grid":    s.withArchive(s.grid),
		"GET /api/points":  s.withArchive(s.points),

		"GET /api/tree":     s.withTree(s.treeRows),
		"GET /api/field":    s.withTree(s.field),
		"GET /api/hex":      s.withTree(s.hexRows),
		"GET /api/goto":     s.withTree(s.goTo),
		"GET /api/readings": s.withTree(s.readings),
		"GET /api/search":   s.withLayer(s.searchLayer),
		"GET /api/copy":     s.withLayer(s.copyRange),
		"GET /api/range":    s.withLayer(s.saveRange),

		"POST /api/set":     s.withArchive(s.set),
		"POST /api/remove":  s.withArchive(s.remove),
		"POST /api/clone":   s.withArchive(s.clone),
		"POST /api/move":    s.withArchive(s.move),
		"POST /api/create":  s.withArchive(s.create),
		"POST /api/borrow":  s.withArchive(s.borrow),
		"POST /api/replace": s.withArchive(s.replace),
		"POST /api/import":  s.withArchive(s.importValues),
		"POST /api/struct":  s.withArchive(s.chooseStruct),

		"GET /api/changes":  s.changes,
		"GET /api/step":     s.stepRows,
		"GET /api/command":  s.command,
		"POST /api/undo":    s.undo,
		"POST /api/redo":    s.redo,
		"POST /api/reapply": s.withArchive(s.reapply),

		"POST /api/save":     s.withArchive(s.prepared(s.save)),
		"POST /api/extract":  s.withArchive(s.withPresent(s.prepared(s.extractMembers))),
		"POST /api/pictures": s.withArchive(s.withPresent(s.prepared(s.exportPictures))),
		"POST /api/export":   s.withArchive(s.prepared(s.exportValues)),
	} {
		mux.Handle(pattern, s.handle(answer))
	}
	return mux
}
