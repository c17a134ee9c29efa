package inputs

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
)

// A holder is an archive whose members are inputs. They share one opening of
// it, which ends with the last of them, so that a game's archives are not all
// held in memory at once.
type holder struct {
	input Input

	mu       sync.Mutex
	archive  *decompress.Archive
	users    int
	expected int // uses that are still to come
}

// splitAtFile cuts a path that leads through a file into that file and the rest.
func splitAtFile(path string) (outer Input, rest string, ok bool) {
	path = filepath.Clean(path)
	folder := filepath.Dir(path)
	if folder == path {
		return Input{}, "", false
	}
	outer = Named(folder)
	if outer.holder != nil {
		return outer.holder.input, outer.member + "/" + filepath.Base(path), true
	}
	return outer, filepath.Base(path), outer.Err == nil && !outer.IsFolder()
}

// acquire opens the archive if need be. Closing the holder ends that use.
func (h *holder) acquire(ctx context.Context, options decompress.Options) (*decompress.Archive, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.archive == nil {
		options.Progress = nil
		archive, err := h.input.Open(ctx, options)
		if err != nil {
			return nil, err
		}
		if !archive.HoldsArchives() {
			archive.Close()
			return nil, fault.WithCommand(fmt.Errorf("%s: a path cannot lead into it, as into an SFAR", h.input.Path), "extract", "gives its members")
		}
		h.archive = archive
	}
	h.users++
	h.expected--
	return h.archive, nil
}

func (h *holder) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.users--
	if h.users > 0 || h.expected > 0 {
		return nil
	}
	archive := h.archive
	h.archive = nil
	return archive.Close()
}

func (h *holder) openMember(ctx context.Context, name string, options decompress.Options) (*decompress.File, error) {
	archive, err := h.acquire(ctx, options)
	if err != nil {
		return nil, err
	}
	var file *decompress.File
	member, err := memberNamed(archive, name)
	if err == nil {
		file, err = openInside(member, options)
	}
	if err != nil {
		h.Close()
		return nil, err
	}
	file.CloseWith(h)
	return file, nil
}

// memberNamed is Archive.Find, but does not go through all members for an exact name.
func memberNamed(archive *decompress.Archive, name string) (*decompress.Member, error) {
	if info, err := fs.Stat(archive, name); err == nil && !info.IsDir() {
		return info.Sys().(*decompress.Member), nil
	}
	return archive.Find(name)
}

func openInside(member *decompress.Member, options decompress.Options) (*decompress.File, error) {
	content, err := member.Open()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: options.Name, Err: err}
	}
	return options.NewFile(content, content.Size())
}

// below returns the test of whether a member lies in a folder of its archive.
func below(folder string) func(name string) bool {
	prefix := membername.Fold(folder) + "/"
	return func(name string) bool { return strings.HasPrefix(membername.Fold(name), prefix) }
}

// inside is walk for the wanted members of an archive. It reports whether there are any.
func (s *search) inside(outer Input, wanted func(name string) bool) bool {
	h := &holder{input: outer}
	archive, err := h.acquire(s.ctx, s.Options)
	if err != nil {
		return false // whoever opens the input meets the error again
	}
	members := slices.DeleteFunc(slices.Clone(archive.Members()), func(m *decompress.Member) bool { return !wanted(m.Name) })
	if err := archive.CheckSharing(members); err != nil {
		h.Close()
		s.Inputs = append(s.Inputs, Input{Path: outer.Path, Err: err})
		return true
	}
	var candidates []candidate
	for _, m := range members {
		in := Input{Path: filepath.Join(outer.Path, m.Name), Size: m.Size, Info: outer.Info, holder: h, member: m.Name}
		candidates = append(candidates, candidate{Input: in, open: func(options decompress.Options) (*decompress.File, error) {
			options.Name = in.Path
			return openInside(m, options)
		}})
	}
	if err := archive.Problems().Err(); err != nil && !s.Strict {
		s.Warnings = append(s.Warnings, err)
	}
	before := len(s.Inputs)
	s.sift(candidates)
	h.Close() // until the turn of its members comes
	if !s.OnDemand {
		h.expected = len(s.Inputs) - before
	}
	return len(candidates) > 0
}
