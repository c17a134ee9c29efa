package view

import (
	"cmp"
	"io"

	"example.com/kdump/internal/content/tree"
)

// eachReadable gives use the bytes of a range, and again those after each damaged
// block, whose error it returns. An error that is use's own ends it.
func (r *request) eachReadable(layer *tree.Layer, span tree.Range, use func(rest tree.Range, content io.Reader) error) (damage []error, err error) {
	for span.Start < span.End {
		content := &layerReader{request: r, section: layer.Section(span)}
		err := use(span, content)
		if content.damage == nil || err != content.damage {
			return damage, err
		}
		damage = append(damage, err)
		span.Start = r.blockAfter(layer, span.Start+content.read)
	}
	return damage, nil
}

// A layerReader ends with its request, and notes where damage has stopped it.
type layerReader struct {
	request *request
	section *io.SectionReader
	read    int64
	damage  error
}

func (l *layerReader) Read(p []byte) (int, error) {
	if err := l.request.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := l.section.Read(p)
	l.read += int64(n)
	if err != io.EOF {
		l.damage = err
	}
	return n, err
}

// blockAfter returns where the first block begins that lies after a byte, or else the layer's end.
func (r *request) blockAfter(layer *tree.Layer, offset int64) int64 {
	source, _ := r.handle.Layer(layer.Name)
	origin := int64(0)
	if r.member != nil {
		source, origin = r.member.Layer(), r.member.Offset()
	}
	if source != nil {
		for _, b := range source.Blocks() {
			if b.Offset-origin > offset {
				return b.Offset - origin
			}
		}
	}
	return layer.Size
}

// readAround reads a short range. isRead is false for each byte that damage hides, and err says why.
func (r *request) readAround(layer *tree.Layer, span tree.Range) (data []byte, isRead []bool, err error) {
	data, isRead = make([]byte, span.Size()), make([]bool, span.Size())
	damage, err := r.eachReadable(layer, span, func(rest tree.Range, content io.Reader) error {
		piece, err := io.ReadAll(content)
		for i, b := range piece {
			at := rest.Start - span.Start + int64(i)
			data[at], isRead[at] = b, true
		}
		return err
	})
	return data, isRead, cmp.Or(append(damage, err)...)
}
