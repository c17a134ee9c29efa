package tree

import (
	"context"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/game"
)

// A Tree has the layers of a file.
type Tree struct{ file *decompress.File }

// New returns the tree of a file, and reads nothing.
func New(_ context.Context, file *decompress.File, _ *game.Game) *Tree { return &Tree{file} }

// File returns the file that the tree is of.
func (t *Tree) File() *decompress.File { return t.file }
