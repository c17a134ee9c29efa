package view

import (
	"cmp"
	"fmt"
	"hash/crc32"

	"example.com/kdump/internal/content/tree"
)

// layer returns the layer that a request names, or else the first.
func (r *request) layer() (*tree.Layer, error) {
	return r.tree.Layer(cmp.Or(r.Get("layer"), r.tree.FirstLayer()))
}

// withLayer is for work that only reads bytes, and may take long. It holds the tree only to find the layer.
func (s *Server) withLayer(answer func(*request, *tree.Layer) (any, error)) answerer {
	return s.withFile(s.withPresent(func(r *request) (any, error) {
		var layer *tree.Layer
		err := r.fileTree.Do(r.ctx, func() (err error) {
			if r.tree, err = r.treeOf(r.member); err == nil {
				layer, err = r.layer()
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		return answer(r, layer)
	}))
}

// A byteRange is a [tree.Range] as the page gets it.
type byteRange struct {
	Start int64 `json:"start"`
	End   int64 `json:"end"`
}

// A revised is rows with a mark of the bytes that they were read from. When that
// differs, the page drops the rows that it has, so that it never shows a mixture.
type revised[T any] struct {
	rows[T]
	Revision string `json:"revision"`
}

// studyRevision has a sum of the path, since each copy with pending changes has its own.
func (r *request) studyRevision() string {
	return fmt.Sprint(r.server.versionOf(r.file), " ", crc32.ChecksumIEEE([]byte(r.input.Path)))
}
