package view

import (
	"cmp"
	"fmt"
	"io"
	"path"

	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/tree"
)

// mostCopied keeps a paste from stalling the program that gets it.
const mostCopied = 1 << 20

// selectedRange returns the bytes from "start" up to "end" of a layer.
func (r *request) selectedRange(layer *tree.Layer) (tree.Range, error) {
	span := tree.Range{Start: r.number("start"), End: r.number("end")}
	return span, checkRange(layer, span)
}

func checkRange(layer *tree.Layer, span tree.Range) error {
	if span.Start >= span.End || span.End > layer.Size {
		return fmt.Errorf("0x%X to 0x%X is no range of %s, which ends at 0x%X", span.Start, span.End, layer.Name, layer.Size)
	}
	return nil
}

type copyRecord struct {
	Text string `json:"text"`
}

// copyRange spells a range for the clipboard: in hex or, if "as" is "text", as UTF-8.
func (s *Server) copyRange(r *request, layer *tree.Layer) (any, error) {
	span, err := r.selectedRange(layer)
	if err != nil {
		return nil, err
	}
	if span.Size() > mostCopied {
		return nil, fmt.Errorf("only %d MiB can be copied at once; save these bytes instead", mostCopied>>20)
	}
	data, err := io.ReadAll(layer.Section(span))
	if r.Get("as") == "text" {
		return copyRecord{safetext.Lines(string(data))}, err
	}
	return copyRecord{fmt.Sprintf("% X", data)}, err
}

// saveRange sends a range as a file. With "check" it only reads it, since a browser does not show why a download fails.
func (s *Server) saveRange(r *request, layer *tree.Layer) (any, error) {
	span, err := r.selectedRange(layer)
	if err != nil {
		return nil, err
	}
	send := func(w io.Writer) error {
		_, err := io.Copy(w, &layerReader{request: r, section: layer.Section(span)})
		return err
	}
	if r.Has("check") {
		return struct{}{}, send(io.Discard)
	}
	r.attach(fmt.Sprintf("%s.%s.%X-%X.bin", path.Base(cmp.Or(r.memberName(), r.name)), layer.Name, span.Start, span.End), send)
	return nil, nil
}
