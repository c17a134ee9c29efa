package rows

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"example.com/kdump/internal/base/records"
)

// An xmlReader walks a document, and keeps no more of it than the element in hand.
type xmlReader struct {
	decoder *xml.Decoder
	add     func(Row) error
}

func readXML(data []byte, add func(Row) error) (format Format, err error) {
	r := xmlReader{xml.NewDecoder(bytes.NewReader(data)), add}
	// The bytes are UTF-8 by now, whatever the declaration says.
	r.decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	roots := 0
	err = r.children(func(root xml.StartElement) error {
		roots++
		switch {
		case roots > 1:
			return records.Errorf(r.line(), "has a second document; put each into a file of its own")
		case is(root, "cnvrsText"):
			format = SheetXML
			return r.sheets()
		case is(root, "tlkFile"):
			format = TalkXML
			return r.talkTable(root)
		}
		return r.unexpected(root, "<cnvrsText> or <tlkFile>")
	})
	if broken, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return format, records.Errorf(broken.Line, "is not XML: %s", broken.Msg)
	}
	if _, hasLine := errors.AsType[*records.Error](err); err != nil && !hasLine {
		return format, &records.Error{Line: r.line(), Err: err}
	}
	if err == nil && roots == 0 {
		err = records.Errorf(r.line(), "has no <cnvrsText> or <tlkFile>")
	}
	return format, err
}

func (r xmlReader) line() int {
	line, _ := r.decoder.InputPos()
	return line
}

// content visits what the open element holds, up to its end. element must read each child to its end.
func (r xmlReader) content(text func(string) error, element func(xml.StartElement) error) error {
	for {
		token, err := r.decoder.Token()
		switch token := token.(type) {
		case xml.EndElement:
			return nil
		case xml.CharData:
			err = text(string(token))
		case xml.StartElement:
			err = element(token)
		}
		if err == io.EOF { // within an element, the decoder gives a syntax error
			return nil
		} else if err != nil {
			return err
		}
	}
}

// children is content for an element that has no text of its own.
func (r xmlReader) children(element func(xml.StartElement) error) error {
	return r.content(func(text string) error {
		if strings.TrimSpace(text) != "" {
			return records.Errorf(r.line(), "the text %.40q is in no entry", strings.TrimSpace(text))
		}
		return nil
	}, element)
}

// text is content for an element that has only text.
func (r xmlReader) text() (string, error) {
	var all strings.Builder
	err := r.content(func(text string) error {
		_, err := all.WriteString(text)
		return err
	}, func(e xml.StartElement) error { return r.unexpected(e, "text, in which < is written &lt;") })
	return all.String(), err
}

func (r xmlReader) unexpected(e xml.StartElement, expected string) error {
	return records.Errorf(r.line(), "found <%.40s>, expected %s", e.Name.Local, expected)
}

// is ignores case, in which the tools differ.
func is(e xml.StartElement, name string) bool { return strings.EqualFold(e.Name.Local, name) }

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if strings.EqualFold(a.Name.Local, name) {
			return a.Value
		}
	}
	return ""
}
