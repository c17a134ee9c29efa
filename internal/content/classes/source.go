package classes

import (
	"strings"
	"sync"

	"example.com/kdump/internal/format/exports"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/write/draft"
)

// A source reads the definitions of one package as they are asked for. That of a
// class package serves the whole run, so it is safe for concurrent use.
type source struct {
	*draft.Objects
	draft *draft.Draft

	mu          sync.Mutex
	definitions map[int32]*definition
	members     map[int32]*members
	pages       map[int64][]byte
	within      map[int32][]int32          // the exports of each outer
	named       map[int32]map[string]int32 // the same, by lower-case name
}

// A definition is what an export says of a class, struct, enum or field.
type definition struct {
	class                 string
	isSound               bool
	super, next, children int32
	isBinary              bool
	values                []string

	count                 int
	isNative, isTransient bool
	target, metaClass     int32
}

// members are the fields that a class or struct itself declares.
type members struct {
	inOrder []int32
	byName  map[string]int32 // in lower case
	// areAll is false if they were pieced together from damaged definitions.
	areAll bool
}

func newSource(d *draft.Draft) *source {
	return &source{Objects: d.Objects(), draft: d,
		definitions: map[int32]*definition{}, members: map[int32]*members{}, pages: map[int64][]byte{}}
}

func (s *source) isExport(ref int32) bool { return ref > 0 && int(ref) <= s.NumExports() }

func (s *source) lowerName(ref int32) string {
	name, _ := s.ObjectName(ref)
	return strings.ToLower(name)
}

func isField(class string) bool { return strings.HasSuffix(class, "Property") }

// definition takes an export. If that cannot be read, it has only what the export table says.
func (s *source) definition(ref int32) *definition {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.definitions[ref] == nil {
		d := s.parse(ref)
		s.definitions[ref] = &d
	}
	return s.definitions[ref]
}

func (s *source) parse(ref int32) definition {
	class, _ := s.ClassName(ref)
	d := definition{class: class}
	var member *fragment.PccDefinition_Member
	// The instances are tests of bits, which cannot fail.
	switch parsed := layout.Definition(s, class, s.head(ref)).(type) {
	case *fragment.PccDefinition_Member:
		member = parsed
	case *fragment.PccDefinition_Scope:
		member, d.children = parsed.Member, parsed.Children
	case *fragment.PccDefinition_ScriptStruct:
		member, d.children = parsed.Scope.Member, parsed.Scope.Children
		d.isBinary, _ = parsed.IsBinary()
	case *fragment.PccDefinition_Field:
		member, d.count, d.target, d.metaClass = parsed.Member, int(min(parsed.ArrayDim, 1<<30)), parsed.Target, parsed.SecondTarget
		d.isNative, _ = parsed.IsNative()
		d.isTransient, _ = parsed.IsTransient()
	case *fragment.PccDefinition_Enumeration:
		member = parsed.Member
		for _, value := range parsed.Values {
			name, _ := s.Name(value.Index, value.Number)
			d.values = append(d.values, name)
		}
	default:
		entry, _ := s.Entry(ref)
		d.super, d.count = entry.Super, 1
		if class == "ArrayProperty" && len(s.exportsIn(ref)) > 0 {
			d.target = s.exportsIn(ref)[0]
		}
		return d
	}
	d.isSound, d.super, d.next = true, member.Super, member.Next
	return d
}

const (
	headSize = 4 << 10 // holds the longest enum, and the start of any other definition
	pageSize = 64 << 10
)

// head returns the start of an export's data, or nil. It keeps what it has read,
// so that definitions which are scattered do not have a block decoded anew for each.
func (s *source) head(ref int32) []byte {
	if content := s.draft.Pending(int(ref)); content != nil {
		head := make([]byte, min(content.Size(), headSize))
		n, _ := content.ReadAt(head, 0)
		return head[:n]
	}
	entry, _ := s.Entry(ref)
	offset, size := entry.Offset, entry.Size
	start := offset - offset%pageSize
	page, known := s.pages[start]
	if !known && int64(len(s.pages))*pageSize < s.draft.Original.Options().Limits.Tables {
		page = make([]byte, pageSize+headSize)
		n, _ := exports.Plain(s.draft.Original).ReadAt(page, start) // damage only leaves a type unknown
		page = page[:n]
		s.pages[start] = page
	}
	if end := offset - start + min(size, headSize); end <= int64(len(page)) {
		return page[offset-start : end]
	}
	return nil
}

// membersOf takes an export that is a class or a struct.
func (s *source) membersOf(owner int32) *members {
	scope := s.definition(owner)
	s.mu.Lock()
	defer s.mu.Unlock()
	if m := s.members[owner]; m != nil {
		return m
	}
	chain, isWhole := s.chain(owner, scope)
	if !isWhole {
		chain = s.exportsIn(owner)
	}
	m := &members{byName: map[string]int32{}, areAll: isWhole}
	for _, ref := range chain {
		if class, _ := s.ClassName(ref); isField(class) {
			m.inOrder, m.byName[s.lowerName(ref)] = append(m.inOrder, ref), ref
		}
	}
	s.members[owner] = m
	return m
}

// chain follows the members of a scope. Each must lie within it, which also keeps
// many scopes from sharing one long chain.
func (s *source) chain(owner int32, scope *definition) (refs []int32, isWhole bool) {
	seen := map[int32]bool{}
	for ref := scope.children; ref != 0; {
		if entry, _ := s.Entry(ref); !s.isExport(ref) || entry.Outer != owner || seen[ref] {
			return nil, false
		}
		member := s.parse(ref)
		if !member.isSound {
			return nil, false
		}
		refs, seen[ref], ref = append(refs, ref), true, member.next
	}
	return refs, scope.isSound
}

func (s *source) exportsIn(outer int32) []int32 {
	if s.within == nil {
		s.within, s.named = map[int32][]int32{}, map[int32]map[string]int32{}
		for ref := int32(1); s.isExport(ref); ref++ {
			entry, _ := s.Entry(ref)
			s.within[entry.Outer] = append(s.within[entry.Outer], ref)
		}
	}
	return s.within[outer]
}

// find returns the export whose path has the given lower-case names, or 0.
func (s *source) find(path []string) (ref int32) {
	for _, name := range path {
		ref = s.findIn(ref, name)
		if ref == 0 {
			break
		}
	}
	return ref
}

func (s *source) findIn(outer int32, lowerName string) int32 {
	s.mu.Lock()
	defer s.mu.Unlock()
	inner := s.exportsIn(outer)
	if s.named[outer] == nil {
		s.named[outer] = make(map[string]int32, len(inner))
		for _, export := range inner {
			s.named[outer][s.lowerName(export)] = export
		}
	}
	return s.named[outer][lowerName]
}
