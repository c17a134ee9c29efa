package coalesced

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"unicode/utf16"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"
	"golang.org/x/text/encoding/charmap"

	"example.com/kdump/internal/fragment"
)

// The formats of ME2, LE1 and LE2 are nothing but counts and strings.

var le = binary.LittleEndian

func readME2(source *kaitai.Stream) (*Config, error) {
	parsed := fragment.NewCoalescedMe2()
	if err := parsed.Read(source, nil, parsed); err != nil {
		return nil, err
	}
	c := &Config{Format: ME2, tail: parsed.Tail}
	for _, f := range parsed.Files {
		file := parseText(cmp.Or(f.Content.Latin1, f.Content.Utf16))
		file.Path, file.isWide = cmp.Or(f.Path.Latin1, f.Path.Utf16), f.Content.LenText < 0
		c.Files = append(c.Files, file)
	}
	return c, nil
}

func (c *Config) writeME2() (data []byte, err error) {
	data = le.AppendUint32(nil, uint32(2*len(c.Files)))
	for _, f := range c.Files {
		if data, err = appendLatin1(data, f.Path); err == nil && f.isWide {
			data = appendWide(data, f.text())
		} else if err == nil {
			data, err = appendLatin1(data, f.text())
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name(), err)
		}
	}
	return data, nil
}

func readLE(source *kaitai.Stream) (*Config, error) {
	parsed := fragment.NewCoalescedLe()
	if err := parsed.Read(source, nil, parsed); err != nil {
		return nil, err
	}
	text := func(s *fragment.CoalescedLe_UnrealString) string { return cmp.Or(s.Utf16, s.Latin1) }
	c := &Config{Format: LE, tail: parsed.Tail}
	for _, f := range parsed.Files {
		file := &File{Path: text(f.Path)}
		for _, s := range f.Sections {
			section := &Section{Name: text(s.Name), Entries: make([]Entry, len(s.Entries))}
			for i, e := range s.Entries {
				section.Entries[i] = Entry{Key: text(e.Key), Action: Add, Value: text(e.Value)}
			}
			file.Sections = append(file.Sections, section)
		}
		c.Files = append(c.Files, file)
	}
	return c, nil
}

func (c *Config) writeLE() []byte {
	data := le.AppendUint32(nil, uint32(len(c.Files)))
	for _, f := range c.Files {
		data = le.AppendUint32(appendWide(data, f.Path), uint32(len(f.Sections)))
		for _, s := range f.Sections {
			data = le.AppendUint32(appendWide(data, s.Name), uint32(len(s.Entries)))
			for _, e := range s.Entries {
				data = appendWide(appendWide(data, e.Key), e.Value)
			}
		}
	}
	return data
}

func unitsOf(text string) []uint16 { return utf16.Encode([]rune(text)) }

func appendWide(data []byte, text string) []byte {
	if text == "" {
		return le.AppendUint32(data, 0)
	}
	units := append(unitsOf(text), 0)
	data = le.AppendUint32(data, uint32(-len(units)))
	for _, unit := range units {
		data = le.AppendUint16(data, unit)
	}
	return data
}

func appendLatin1(data []byte, text string) ([]byte, error) {
	stored, err := toLatin1(text)
	if text != "" {
		stored += "\x00"
	}
	return append(le.AppendUint32(data, uint32(len(stored))), stored...), err
}

func toLatin1(text string) (string, error) {
	isASCII := true
	for _, r := range text {
		if r > 0xFF {
			return "", fmt.Errorf("%q is not in Latin-1, which is all that this config can store there", r)
		}
		isASCII = isASCII && r < 0x80
	}
	if isASCII {
		return text, nil
	}
	return charmap.ISO8859_1.NewEncoder().String(text)
}
