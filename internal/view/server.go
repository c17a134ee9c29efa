// Package view serves the browser viewer: the page in page/, and the JSON that it
// asks for. Each handler is a thin call into a job or a content model, and gives
// only the rows that are on screen.
package view

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/kinds"
)

// Options say what a server shows.
type Options struct {
	// Paths are files, folders and patterns. There may be none.
	Paths []string
	// Port is 0 for any that is free.
	Port    int
	Reading decompress.Options
	// Opener has a Finder that is not yet in use, and gets its search held to the Paths.
	kinds.Opener
	// UploadLimit is the most bytes that may be dropped on the page, or 0 for [UploadLimit].
	UploadLimit int64
}

// A Server is one run of the viewer.
type Server struct {
	options  Options
	listener net.Listener
	token    string

	ctx       context.Context // of Serve
	catalog   catalog
	shelf     shelf
	scratch   scratch
	downloads downloads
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
	s.catalog.listed = make(chan struct{})
	s.scratch.room = o.UploadLimit
	return s, nil
}

// URL returns the address of the page, with the token.
func (s *Server) URL() string { return fmt.Sprintf("http://%s/%s/", s.listener.Addr(), s.token) }

// Serve answers until ctx ends, and then removes its temporary files.
func (s *Server) Serve(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.ctx = ctx
	s.confineFinder()

	// Every request holds this for reading, so that the end can wait for them all.
	var working sync.RWMutex
	handler := s.guard(s.routes())
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			working.RLock()
			defer working.RUnlock()
			if ctx.Err() == nil {
				handler.ServeHTTP(w, r)
			}
		}),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(log.Writer(), "kdump: ", 0),
	}
	context.AfterFunc(ctx, func() { server.Close() })
	go s.catalog.list(ctx, s.options)

	err := server.Serve(s.listener)
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	cancel()
	// The process may not live to see a long request end, so what can go now does.
	s.scratch.remove()
	<-s.catalog.listed
	working.Lock()
	defer working.Unlock()
	// Windows removes no file that is open.
	s.shelf.closeAll()
	s.options.Finder.Close()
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
		"GET /api/changes":  s.changes,
		"GET /api/download": s.download,
		"POST /api/upload":  s.upload,

		"GET /api/file":       s.withFile(s.overview),
		"GET /api/members":    s.withArchive(s.members),
		"GET /api/member":     s.withArchive(s.member),
		"GET /api/texture":    s.withArchive(s.texture),
		"GET /api/image":      s.withArchive(s.image),
		"GET /api/dialogue":   s.withArchive(s.dialogue),
		"GET /api/properties": s.withArchive(s.properties),
		"GET /api/tree":       s.withTree(s.treeRows),
		"GET /api/field":      s.withTree(s.field),
		"GET /api/hex":        s.withTree(s.hexRows),
		"GET /api/range":      s.withFile(s.saveRange),

		"POST /api/line":     s.withArchive(s.editValue),
		"POST /api/property": s.withArchive(s.editValue),
		"POST /api/replace":  s.withArchive(s.replace),
		"POST /api/undo":     s.undo,
		"POST /api/save":     s.withArchive(s.prepared(s.save)),
		"POST /api/extract":  s.withArchive(s.prepared(s.extractMembers)),
		"POST /api/pictures": s.withArchive(s.prepared(s.exportPictures)),
		"POST /api/csv":      s.withArchive(s.prepared(s.exportDialogue)),
	} {
		mux.Handle(pattern, s.handle(answer))
	}
	return mux
}
