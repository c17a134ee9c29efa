package main

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/kdump/internal/parse/schema"
)

// member says how to recognise a member of the spec's format. It returns nil for
// the specs of archives, and for those that only describe a part of something.
func (s *spec) member() *schema.Member {
	top := s.types[0]
	if s.isPublic() || len(top.Params) > 0 || strings.HasPrefix(s.name, "common/") {
		return nil
	}
	m := &schema.Member{Magic: top.magicAt(0), Frame: top.Frame, FrameField: top.FrameField}
	patterns := top.Names
	for _, extension := range append(top.Meta.Extension.Content, &top.Meta.Extension) {
		if top.Names == nil && extension.Kind == yaml.ScalarNode {
			patterns = append(patterns, "*."+extension.Value)
		}
	}
	for _, pattern := range patterns {
		m.Names = append(m.Names, strings.ToLower(pattern))
	}
	for _, f := range top.fields {
		if offset := literal(f.Pos); offset >= 0 && f.IO.IsZero() {
			m.Magic = append(m.Magic, f.magicAt(offset)...)
		}
	}
	if m.Names == nil && m.Magic == nil {
		return nil
	}
	return m
}

// magicAt returns the contents that lie at fixed offsets in a value that starts at offset.
func (t *specType) magicAt(offset int64) (magic []schema.Magic) {
	for i, f := range t.Seq {
		before := seqSize(t.Seq[:i])
		if before < 0 {
			break
		}
		magic = append(magic, f.magicAt(offset+before)...)
	}
	return magic
}

func (f *specField) magicAt(offset int64) []schema.Magic {
	types := f.userTypes()
	switch {
	case !f.If.IsZero() || f.Repeat != "" || !f.Process.IsZero():
	case !f.Contents.IsZero():
		return []schema.Magic{{Offset: offset, Bytes: f.contents()}}
	case f.Type.Kind == yaml.ScalarNode && len(types) == 1 && !f.containsItself():
		return types[0].magicAt(offset)
	}
	return nil
}

// contents returns the fixed bytes of a field, which a spec gives as a string or a list of strings and numbers.
func (f *specField) contents() (fixed string) {
	if f.Contents.Kind == yaml.ScalarNode {
		return f.Contents.Value
	}
	for _, part := range f.Contents.Content {
		if number := literal(*part); number >= 0 {
			fixed += string([]byte{byte(number)})
		} else {
			fixed += part.Value
		}
	}
	return fixed
}
