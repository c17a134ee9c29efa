package templates

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// btNames are the types that mean the same whatever a .bt file defines them as.
var btNames = map[string]string{
	"byte": "int8", "sint8": "int8", "short": "int16", "sint16": "int16", "int": "int32", "sint32": "int32", "sint64": "int64",
	"ubyte": "uint8", "ushort": "uint16", "uint": "uint32", "float": "float32", "double": "float64",
	"cstring": "string", "StringPtr": "string", "csetobjectid": "object_reference",
}

func btScalar(name string) *Type { return scalars[cmp.Or(btNames[name], name)] }

// A btReader reads the regular part of 010 Editor's language that generated
// templates use: enums, and structs whose fields have explicit offsets.
type btReader struct {
	*scanner
	template *Template
	types    map[string]*Type
	// unresolved are the dynamic arrays whose element is defined after them.
	unresolved map[string][]*Type
	numFields  int
}

func readBT(text string) (*Template, error) {
	r := &btReader{scanner: newScanner(text), template: &Template{format: formatBT, Structs: map[string]*Type{}},
		types: map[string]*Type{}, unresolved: map[string][]*Type{}}
	for r.token != "" {
		if err := r.statement(); err != nil {
			return nil, fmt.Errorf("line %d: %w", r.line(), err)
		}
	}
	for name := range r.unresolved {
		return nil, fmt.Errorf("an array has elements of the type %s, which is not defined", name)
	}
	if r.template.Root == nil {
		return nil, errors.New("it is no template: expected JSON that starts with {, or a .bt file with a struct declared after FSeek(BASE_OFFSET_VALUE);")
	}
	return r.template, nil
}

func (r *btReader) statement() error {
	switch {
	case r.take("enum", "<"):
		return r.enum()
	case r.take("typedef", "struct", "{"):
		return r.typedef()
	case r.take("BASE_OFFSET_VALUE", "=", "0x50"):
		r.template.HasHeader = true
	case r.take("FSeek", "(", "BASE_OFFSET_VALUE", ")", ";"), r.take("FSeek", "(", "0x40", ")", ";"):
		r.template.Root = cmp.Or(r.template.Structs[r.token], r.template.Root)
	default:
		r.next()
	}
	return nil
}

func (r *btReader) typeNamed(name string) *Type { return cmp.Or(btScalar(name), r.types[name]) }

func (r *btReader) define(name string, t *Type) {
	r.types[name] = t
	for _, array := range r.unresolved[name] {
		array.Element = t
	}
	delete(r.unresolved, name)
}

func (r *btReader) enum() error {
	base := r.typeNamed(r.next())
	if err := r.expect(">"); err != nil {
		return err
	}
	t, err := NewEnum(r.next(), base)
	if err = cmp.Or(err, r.expect("{")); err != nil {
		return err
	}
	for value := int64(0); !r.take("}"); value++ {
		name, err := r.word("the name of a value")
		if err != nil {
			return err
		}
		if r.take("=") {
			isNegative := r.take("-")
			size, err := strconv.ParseUint(r.token, 0, 64)
			if err != nil {
				return r.unexpected("a number")
			}
			if r.next(); isNegative {
				size = -size
			}
			value = int64(size)
		}
		t.AddName(name, value)
		r.take(",")
	}
	r.define(t.Name, t)
	return nil
}

// typedef reads a struct from after its opening brace. Its name comes last, and decides how to take its body.
func (r *btReader) typedef() error {
	body := *r.scanner
	element := r.skipBody()
	name, err := r.word("the name of a struct")
	switch {
	case err != nil || btScalar(name) != nil:
		return err
	case element != "":
		array := dynamicArray(r.typeNamed(element))
		if array.Element == nil {
			r.unresolved[element] = append(r.unresolved[element], array)
		}
		r.define(name, array)
		return nil
	}
	*r.scanner = body
	t, err := r.structBody(name)
	if err == nil {
		r.define(name, t)
		r.template.Structs[name] = t
	}
	return err
}

// skipBody returns the element's type if the body is that of a dynamic array.
func (r *btReader) skipBody() (element string) {
	for depth := 1; depth > 0 && r.token != ""; {
		switch token := r.next(); {
		case token == "{":
			depth++
		case token == "}":
			depth--
		case r.take("data", "[", "size", "]"):
			element = token
		}
	}
	return element
}

func (r *btReader) structBody(name string) (*Type, error) {
	var fields []Field
	var offset, end int64
	for !r.take("}") {
		switch {
		case r.take("local"):
			r.skipPast(";")
		case r.take("FSeek", "(", "p", "+"):
			var err error
			if offset, err = r.size(); err != nil {
				return nil, err
			}
			if err := r.expect(")", ";"); err != nil {
				return nil, err
			}
		default:
			f, isHidden, err := r.field()
			if err != nil {
				return nil, err
			}
			f.Offset = int(offset)
			if offset += int64(f.Type.Size); offset > maxStructSize {
				return nil, fmt.Errorf("%s is over the limit of 1 GiB", name)
			}
			if !isHidden {
				fields, end = append(fields, f), max(end, offset)
			}
		}
	}
	return NewStruct(name, max(offset, end), fields...)
}

func (r *btReader) field() (f Field, isHidden bool, err error) {
	if r.numFields++; r.numFields > maxFields {
		return f, false, errTooManyFields
	}
	if f.Type = r.typeNamed(r.token); f.Type == nil {
		return f, false, r.unexpected("a field of a type that is defined above")
	}
	r.next()
	if f.Name, err = r.word("the name of a field"); err != nil {
		return f, false, err
	}
	if r.take("[") {
		count, err := r.size()
		if err = cmp.Or(err, r.expect("]")); err != nil {
			return f, false, err
		}
		if f.Type, err = fixedArray(f.Type, count); err != nil {
			return f, false, err
		}
	}
	if r.take("<") {
		for r.token != "" && r.token != ";" {
			switch {
			case r.take("hidden", "=", "true"):
				isHidden = true
			case r.take("comment", "="):
				f.Description = strings.TrimSuffix(strings.TrimPrefix(r.next(), `"`), `"`)
			default:
				r.next()
			}
		}
	}
	return f, isHidden, r.expect(";")
}

var errTooManyFields = fmt.Errorf("it has more than %d fields", maxFields)

// btEnding matches how a generated file ends: the last field and the size of its last struct, and its root.
var btEnding = regexp.MustCompile(`^FSeek\(p \+ (\w+)\);[^\n]+\s+FSeek\(p \+ (\w+)\);\s+\} (\w+);[^{}]+\nFSeek\(\w+\);\s+(\w+) \w+;\s*$`)

// rootSizes tells from the end of a .bt file alone where the last field of its
// root starts, and its size. That spares reading the files that cannot fit.
func rootSizes(tail string) (lastField, size int64, ok bool) {
	const seek = "FSeek(p + "
	start := strings.LastIndex(tail[:max(strings.LastIndex(tail, seek), 0)], seek)
	m := btEnding.FindStringSubmatch(tail[max(start, 0):])
	if m == nil || m[3] != m[4] {
		return 0, 0, false
	}
	lastField, err1 := strconv.ParseInt(m[1], 0, 32)
	size, err2 := strconv.ParseInt(m[2], 0, 32)
	return lastField, size, err1 == nil && err2 == nil
}
