package tree

import (
	"io"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

// lookingPasses is how many times over a layer's fields may be read between two
// walks. Looking reads some often: the target of a reference, for each row that shows it.
const lookingPasses = 16

// A Layer is a run of bytes with the fields that lie in it.
type Layer struct {
	Name string
	Spec string // "" for a member of no known kind, and for a layer that only holds members
	Size int64

	*shared
	source io.ReaderAt
	parse  func(*Layer) any // returns the top value, whose marks keep any error
	stream *kaitai.Stream
	root   *Node
	// The first fault that is marked, and where.
	damage     error
	damagePath Path

	// Of a member: the layer whose lists its references count in, and what is wrong with it.
	host        string
	knownDamage error

	targets map[itemKey]*Node
	reach   map[string][][]Range
}

// ReadAt reads the layer's bytes. Unlike the rest of a tree, it is safe for concurrent use.
func (l *Layer) ReadAt(p []byte, offset int64) (int, error) { return l.source.ReadAt(p, offset) }

// Section returns a reader of some of the layer's bytes.
func (l *Layer) Section(r Range) *io.SectionReader { return io.NewSectionReader(l, r.Start, r.Size()) }

// Root returns the node whose children are the layer's top-level fields.
func (l *Layer) Root() *Node {
	if l.root == nil {
		value := l.parse(l)
		l.root = &Node{Layer: l, Index: -1, value: value, typ: typeOf(value), span: Range{End: l.Size}, hasSpan: true}
		l.renew(lookingPasses)
		if l.Name != MemberLayer {
			l.keep(l)
		}
	}
	return l.root
}

func parseSpec(l *Layer) any {
	options := stream.Bounded(l.Size, l.limits.Tables, l.limits.Count)
	options.Lazy, options.MaxDepth = true, l.limits.Depth
	l.stream = stream.New(l.source, l.Size, options)
	value, _ := schema.Lookup(l.Spec).Parse(l.stream)
	return value
}

// Exhausted returns an error if, since the last Walk, search or Do, so much was read
// that the limits have cut some nodes short.
func (l *Layer) Exhausted() error {
	if l.stream == nil {
		return nil
	}
	return fault.InLayer(stream.Exhausted(l.stream), l.Name)
}

func (l *Layer) renew(passes int64) {
	if l.stream != nil {
		stream.Renew(l.stream, passes)
	}
}
