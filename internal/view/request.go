package view

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/tree"
	"example.com/kdump/internal/render"
)

// A request is one call of the API, with what its parameters name.
type request struct {
	url.Values
	ctx    context.Context
	http   *http.Request
	out    http.ResponseWriter
	server *Server

	*opened                    // the file of "file",
	member  *decompress.Member // its member of "member", or nil,
	tree    *tree.Tree         // and the tree of the one or the other
}

// An answerer returns what to send as JSON, or nil if it has written the response itself.
type answerer = func(*request) (any, error)

func (s *Server) handle(answer answerer) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, h *http.Request) {
		r := &request{Values: h.URL.Query(), ctx: h.Context(), http: h, out: w, server: s}
		<-s.catalog.listed
		reply, err := answer(r)
		if err == nil && reply == nil {
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if err != nil {
			w.WriteHeader(statusOf(err))
			reply = r.problem(err)
		}
		_ = render.WriteJSON(w, reply) // the page has gone
	})
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return http.StatusNotFound
	case errors.Is(err, errTooLarge):
		return http.StatusRequestEntityTooLarge
	}
	return http.StatusUnprocessableEntity
}

func notFound(format string, args ...any) error {
	return fault.Mark(fmt.Sprintf(format, args...), fs.ErrNotExist)
}

// exclusively does some work while no other request is answered.
func (r *request) exclusively(work func() error) error {
	r.server.working.RUnlock()
	r.server.working.Lock()
	defer r.server.working.RLock()
	defer r.server.working.Unlock()
	if err := r.server.ctx.Err(); err != nil {
		return err
	}
	return work()
}

// folding returns, for the nodes of a tree that the user has opened or closed, whether they are open.
func (r *request) folding() map[string]bool {
	isOpen := map[string]bool{}
	for _, state := range []string{"open", "closed"} {
		for _, key := range r.Values[state] {
			isOpen[key] = state == "open"
		}
	}
	return isOpen
}

// number returns a parameter that counts something, or 0.
func (r *request) number(name string) int64 {
	n, _ := strconv.ParseInt(r.Get(name), 10, 64)
	return max(n, 0)
}

// small is number for what is counted in an int, on any system.
func (r *request) small(name string) int { return int(min(r.number(name), 1<<30)) }

// withFile opens the file that a request names, even if its tables cannot be read.
func (s *Server) withFile(answer answerer) answerer {
	return func(r *request) (any, error) {
		f, err := s.catalog.named(r.Get("file"))
		if err != nil {
			return nil, err
		}
		if r.opened, err = s.open(f); err != nil {
			return nil, err
		}
		defer s.shelf.release(r.opened)
		if r.Get("member") != "" {
			if r.member, err = r.findMember(r.Get("member")); err != nil {
				return nil, err
			}
		}
		return answer(r)
	}
}

// about answers within a request, about another file or its member.
func (r *request) about(file, member string, answer answerer) error {
	other := &request{Values: url.Values{"file": {file}, "member": {member}}, ctx: r.ctx, server: r.server}
	_, err := r.server.withArchive(answer)(other)
	return err
}

func (s *Server) withArchive(answer answerer) answerer {
	return s.withFile(func(r *request) (any, error) {
		if r.archive == nil {
			return nil, r.unreadable
		}
		return answer(r)
	})
}

func (s *Server) withTree(answer answerer) answerer {
	return s.withFile(s.withPresent(func(r *request) (reply any, err error) {
		err = r.fileTree.Do(r.ctx, func() error {
			if r.tree, err = r.treeOf(r.member); err == nil {
				reply, err = answer(r)
			}
			return err
		})
		return reply, err
	}))
}

var errNoMember = errors.New("no member is named")

// A rows is a stretch of a list, which is all that the page asks for.
type rows[T any] struct {
	Total int64 `json:"total"`
	From  int64 `json:"from"`
	Rows  []T   `json:"rows"`
	// At is the position of the row that the parameter "at" names, or -1.
	At int64 `json:"at"`
	// Notes are said of the whole list, and Error is damage that may have cut it short.
	Notes []string `json:"notes,omitempty"`
	Error string   `json:"error,omitempty"`
	// Warnings have ways out.
	Warnings []problem `json:"warnings,omitempty"`
	// Size is what the rows stand for: the bytes of a layer, or the files of a tree.
	Size int64 `json:"size,omitempty"`
}

// mostRows is more than any screen shows.
const mostRows = 512

// stretch returns the rows [from, to) that a request asks for: "count" of them, around at or else from "from".
func (r *request) stretch(total, at int64) (from, to int64) {
	from, count := r.number("from"), min(r.number("count"), mostRows)
	if at >= 0 {
		from = max(min(at-count/2, total-count), 0)
	}
	from = min(from, total)
	return from, min(from+count, total)
}

// rowsOf cuts the stretch out of items. key gives what the parameter "at" is compared with.
func rowsOf[Item, Row any](r *request, items []Item, key func(Item) string, row func(Item) Row) *rows[Row] {
	list := &rows[Row]{Total: int64(len(items)), At: -1}
	if at := r.Get("at"); at != "" {
		list.At = int64(slices.IndexFunc(items, func(item Item) bool { return key(item) == at }))
	}
	from, to := r.stretch(list.Total, list.At)
	list.From = from
	for _, item := range items[from:to] {
		list.Rows = append(list.Rows, row(item))
	}
	return list
}

// filtered returns the items that have each word of the parameter "filter" in their text, in any case.
func filtered[Item any](r *request, items []Item, text func(Item) string) (kept []Item) {
	words := strings.Fields(strings.ToLower(r.Get("filter")))
	if len(words) == 0 {
		return items
	}
	for _, item := range items {
		lower := strings.ToLower(text(item))
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(lower, word) }) {
			kept = append(kept, item)
		}
	}
	return kept
}

// clip keeps a row short, whatever a file holds.
func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// A memo keeps the last thing that was made, since the page asks for one list again as it scrolls.
type memo[K comparable, V any] struct {
	mu    sync.Mutex
	key   *K
	value V
}

func (m *memo[K, V]) get(key K, build func() (V, error)) (V, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.key != nil && *m.key == key {
		return m.value, nil
	}
	value, err := build()
	if err == nil {
		m.key, m.value = &key, value
	}
	return value, err
}
