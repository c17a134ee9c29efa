package render

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"io"
	"strings"

	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/tree"
)

// ANSI styles of the dump.
const (
	boldStyle  = "1"
	faintStyle = "2"
	flawStyle  = "1;31"
	fileStyle  = "32"
	gapStyle   = "33"
	keyStyle   = "36"
)

const (
	hexPerLine = 8
	// shownHex is how many of a field's bytes stand beside it.
	shownHex = 4 * hexPerLine
)

// rows lays out the dump's columns: a range, with --hex its bytes, and an indented text.
type rows struct {
	to      *bufio.Writer
	colour  bool
	withHex bool
	allHex  bool // of every field but the bulky ones
	digits  int  // of an offset
}

func (r *rows) startLayer(l *tree.Layer) { r.digits = len(fmt.Sprintf("%X", l.Size)) }

func (r *rows) style(style, text string) string {
	if !r.colour || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// fromFile styles text that a file has chosen, and makes it safe.
func (r *rows) fromFile(text string) string { return r.style(fileStyle, safetext.Line(text)) }

func (r *rows) spanText(span tree.Range) string {
	return fmt.Sprintf("0x%0*X..0x%0*X", r.digits, span.Start, r.digits, span.End)
}

func (r *rows) line(span string, depth int, text string) { r.columns(span, "", depth, text) }

func (r *rows) columns(span, hex string, depth int, text string) {
	r.to.WriteString(r.style(faintStyle, span))
	indent := 2*(r.digits+3) - len(span) + 2
	if r.withHex {
		r.to.WriteString(strings.Repeat(" ", max(indent, 1)) + hex)
		indent = 3*hexPerLine + 1 - len(hex)
	}
	if text != "" {
		r.to.WriteString(strings.Repeat(" ", max(indent+2*depth, 1)))
		r.to.WriteString(text)
	}
	r.to.WriteByte('\n')
}

// bytesLine is line for a row that has bytes of its own, which may take more lines.
func (r *rows) bytesLine(l *tree.Layer, span tree.Range, isBulky bool, depth int, text string) error {
	var data []byte
	var err error
	if r.withHex && span.Size() > 0 {
		size := min(span.Size(), shownHex)
		if r.allHex && !isBulky {
			size = span.Size()
		}
		data = make([]byte, size)
		var n int
		if n, err = l.ReadAt(data, span.Start); n == len(data) {
			err = nil
		}
		data = data[:n]
	}
	r.columns(r.spanText(span), fmt.Sprintf("% x", data[:min(len(data), hexPerLine)]), depth, text)
	for at := hexPerLine; at < len(data); at += hexPerLine {
		r.columns("", fmt.Sprintf("% x", data[at:min(len(data), at+hexPerLine)]), 0, "")
	}
	if r.withHex && int64(len(data)) < span.Size() {
		r.columns("", fmt.Sprintf("+%d more", span.Size()-int64(len(data))), 0, "")
	}
	return err
}

// hexDump writes bytes as hexdump -C does. Each line starts with its offset in the layer.
func hexDump(out *bufio.Writer, l *tree.Layer, span tree.Range) error {
	const width, gutter = 16, len("00000000")
	in, line := bufio.NewReader(l.Section(span)), make([]byte, width)
	for at := span.Start; at < span.End; at += width {
		n, err := io.ReadFull(in, line[:min(width, span.End-at)])
		if n > 0 {
			if _, err := fmt.Fprintf(out, "%08x%s", at, hex.Dump(line[:n])[gutter:]); err != nil {
				return err
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
