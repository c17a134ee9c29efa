// Package parsed reads bytes that are in memory by a spec that is named at run
// time, and walks the values with their ranges. Package tree does the like for
// layers that are too large to hold.
package parsed

import (
	"fmt"
	"io"
	"reflect"
	"strconv"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

// An Input is bytes and how to read them. Ranges count from the start of Data, wherever reading starts.
type Input struct {
	Spec    string
	Args    schema.Args
	Data    []byte
	Start   int64
	Options stream.Options // for its limits
}

// Read parses the input, and all that its pointers lead to. With an error it returns what could be read.
func Read(in Input) (Value, error) {
	in.Options.Record = true
	return in.parse()
}

// Refs lists the values of all fields that are marked -kdump-ref, in the order of
// reading, and says where reading ended. It keeps no marks, and so is quicker than Read.
func Refs(in Input) (refs []stream.Ref, end int64, err error) {
	in.Options.Refs = &refs
	top, err := in.parse()
	return refs, top.End, err
}

// Skim is Read without marks, so only the top of the value can be used. It is the quickest.
func Skim(in Input) (Value, error) { return in.parse() }

func (in Input) parse() (Value, error) {
	top := Value{Type: schema.Lookup(in.Spec), Index: -1, Range: schema.Range{Start: in.Start, End: in.Start}}
	if top.Type == nil {
		return Value{}, fmt.Errorf("there is no spec %s", in.Spec)
	}
	s := stream.FromBytes(in.Data, in.Options)
	_, err := s.Seek(in.Start, io.SeekStart)
	if err == nil && top.Type.ParseWith != nil {
		top.Any, err = top.Type.ParseWith(s, in.Args)
	} else if err == nil {
		top.Any, err = top.Type.Parse(s)
	}
	if top.Any == nil {
		return Value{}, err
	}
	top.End, _ = stream.Pos(s) // our streams know it
	if err == nil {
		err = follow(s, top.Any)
	}
	return top, err
}

// follow loads the instances at and below a value that read at a position of their own.
func follow(s *kaitai.Stream, value any) error {
	t := schema.Of(value)
	if t == nil || reflect.ValueOf(value).IsNil() {
		return nil
	}
	for i := range t.Fields {
		field := &t.Fields[i]
		var err error
		if field.Load != nil && !field.Computed {
			err = followPointer(s, value, field)
		} else if field.Reaches {
			err = followBelow(s, value, field)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func followPointer(s *kaitai.Stream, owner any, field *schema.Field) error {
	var at stream.Frame
	at.Use(s)
	if err := at.Spend(); err != nil {
		return fault.At(err, field.ID, -1)
	}
	if err := field.Fetch(owner); err != nil || !field.Reaches {
		return err
	}
	if err := at.Descend(); err != nil {
		return fault.At(err, field.ID, -1)
	}
	defer at.Ascend()
	return followBelow(s, owner, field)
}

func followBelow(s *kaitai.Stream, owner any, field *schema.Field) error {
	if field.List == nil {
		return fault.At(follow(s, field.Value(owner)), field.ID, -1)
	}
	items := reflect.ValueOf(field.Value(owner))
	for i := range items.Len() {
		if err := follow(s, items.Index(i).Interface()); err != nil {
			return fault.At(err, field.ID+"."+strconv.Itoa(i), -1)
		}
	}
	return nil
}
