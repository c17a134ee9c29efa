// These tests run on the parsers of the specs one folder up. See TestFeatures.
package fragment

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

var cases = []struct{ spec, data, want string }{
	{"numbers", "\x01\xfe\xff\x01\x02\xa3\x00\x00\xc0\x3f\x01\x09", "{small=1@0 signed=-2@1 big_endian=258@3 high_bits=5@5 low_bits=3@5 real=1.5@6 colour=1@10 _unnamed7=9@11}"},
	{"numbers", "\x01\xfe", "signed at 0x1: needs 2 bytes, but only 1 are left; the data may be cut short"},
	{"numbers", "\x01\xfe\xff\x01", "big_endian at 0x3: the data ends here; it may be cut short"},
	{"texts", "\x01\x00\x00\x00\x00\x00\x00\x00\x07hi\x00\xe9tA\x00\x3b\x04xyz", "{len_data=1@0 data=[7]@8 terminated=hi@9 latin1=ét@12 utf16=Aл@14 rest=[]@18}"},
	{"texts", "\x00\x00\x00\x00\x00\x00\x00\x40", "data at 0x8: needs 4611686018427387904 bytes, but only 0 are left; the data may be cut short"},
	{"texts", "\xff\xff\xff\xff\xff\xff\xff\xff", "data at 0x8: its size, -1, is negative"},
	{"texts", "\x00\x00\x00\x00\x00\x00\x00\x00abc", "terminated at 0x8: no NUL ends the string before the data does"},
	{"checks", "K\x02\x01\x08\x09", "{magic=[75]@0 num_digits=2@1 ofs_data=1@2 digits=[8@3 9@4]}"},
	{"checks", "J", "magic at 0x0: found 4A, expected 4B"},
	{"checks", "K\x04", "num_digits at 0x1: found 4, expected at most 3"},
	{"checks", "K\x00\x1f", "ofs_data at 0x2: found 0x1F, expected an offset within the file, below 0x3"},
	{"checks", "K\x02\x01\x08\x0a", "digits.1 at 0x4: found 10, expected at most 9"},
	{"counted", "\x02\x00\x00\x00\x01\x02\x03\x04a\x00bc\x00\x09",
		"{count=2@0 pairs=[{first=1@4 second=2@5}@4 {first=3@6 second=4@7}@6] words=[{text=a@8}@8 {text=bc@10}@10] end=9@13 echoes=[{first=1@4}@14 {first=3@6}@14]}"},
	{"counted", "\x02\x00\x00\x00\x01\x02\x03", "pairs.1.second at 0x7: needs 1 bytes, but only 0 are left; the data may be cut short"},
	{"counted", "\x05\x00\x00\x00abcdefghij", "pairs at 0x4: has 5 items, over the count limit of 4"},
	{"uncounted", "\x07\x00\x01\x02\x03\x04", "{until_zero=[7@0 0@1] sums=[{step=1@2 total=1}@2 {step=2@3 total=3}@3 {step=3@4 total=6}@4 {step=4@5 total=10}@5]}"},
	{"uncounted", "\x00\x01\x02\x03\x04\x05", "sums at 0x1: has at least 5 items, over the count limit of 4"},
	{"uncounted", "\x01\x02\x03\x04\x00", "until_zero at 0x0: has at least 5 items, over the count limit of 4"},
	{"nested", "\x02\x01\x00\x00\x00\x09abcd\x01\x00\x02\x00\x03",
		"{kind=2@0 len_box=1@1 box={items=[9@5]}@5 cells=[{items=[97@6 98@7]}@6 {items=[99@8 100@9]}@8] choices=[{value=1@10}@10 {value=2@12}@12] extra={value=3@14}@14}"},
	{"pointers", "\x02\x03\x05\x00\x07", "{ofs_target=2@0 box={ofs_outside=3@1 outside=[0@3 7@4]}@1 target=5@2 doubled=10}"},
	{"pointers", "\x09\x00", "target at 0x9: lies past the end of the data, at 0x2; the data may be cut short"},
	{"either_order", "\x00\x09\x01\x00\x02\x00", "{is_big=0@0 body={inner={value=9@1}@1 words=[1@2 2@4] again=[1@2 2@4]}@1}"},
	{"either_order", "\x01\x09\x00\x01\x00\x02", "{is_big=1@0 body={inner={value=9@1}@1 words=[1@2 2@4] again=[1@2 2@4]}@1}"},
}

// Every case must give the same whether its lists are read at once or item by item.
func TestCases(t *testing.T) {
	for _, c := range cases {
		for _, lazy := range []bool{false, true} {
			got, err := parse(c.spec, strings.NewReader(c.data), len(c.data), stream.Options{Record: true, Lazy: lazy, MaxItems: 4})
			if err != nil {
				got = err.Error()
			}
			if got != c.want {
				t.Errorf("%s, lazy %t:\n got %s\nwant %s", c.spec, lazy, got, c.want)
			}
		}
	}
}

func parse(spec string, r io.ReaderAt, size int, options stream.Options) (string, error) {
	value, err := schema.Lookup(spec).Parse(stream.New(r, int64(size), options))
	if err != nil {
		return "", err
	}
	return describe(value)
}

// describe gives each field as ID=VALUE@START.
func describe(value any) (string, error) {
	t := schema.Of(value)
	if t == nil {
		return fmt.Sprint(value), nil
	}
	var parts []string
	for i, field := range t.Fields {
		if field.Load != nil {
			if err := field.Load(value); err != nil {
				return "", err
			}
		}
		text, err := describeField(value, t, i)
		if err != nil {
			return "", err
		}
		parts = append(parts, field.ID+"="+text)
	}
	return "{" + strings.Join(parts, " ") + "}", nil
}

func describeField(owner any, t *schema.Type, i int) (string, error) {
	field, marks := t.Fields[i], t.Marks(owner)
	if field.List == nil {
		text, err := describe(field.Value(owner))
		if !field.Computed {
			text += fmt.Sprint("@", marks.Fields[i].Start)
		}
		return text, err
	}
	var parts []string
	add := func(item any, span schema.Range) {
		text, _ := describe(item)
		parts = append(parts, fmt.Sprint(text, "@", span.Start))
	}
	for n, span := range marks.Items[i] {
		add(reflect.ValueOf(field.Value(owner)).Index(n).Interface(), span)
	}
	var err error
	if items := stream.ItemsOf(marks, i); items != nil {
		for n := 0; n < items.Len(); n++ {
			item, _ := items.Item(n)
			add(item, items.Range(n, n+1))
		}
		err = items.Err()
	}
	return fmt.Sprint(parts), err
}

func TestUsersOwnStreamsWork(t *testing.T) {
	parsed := NewUncounted()
	if err := parsed.Read(kaitai.NewStream(strings.NewReader("\x00\x01\x02")), nil, parsed); err != nil || len(parsed.Sums) != 2 {
		t.Error(len(parsed.Sums), err)
	}
}

func TestALargeSubstreamIsNotLoaded(t *testing.T) {
	const size = 32 << 20
	data := append([]byte("\x01\x00\x00\x00\x02"), make([]byte, size)...)
	allocated := allocationOf(func() {
		if _, err := parse("nested", bytes.NewReader(data), len(data), stream.Options{Lazy: true, MaxItems: 4}); !errors.Is(err, fault.ErrLimit) {
			t.Error(err)
		}
	})
	if allocated > size/10 {
		t.Errorf("%d bytes were allocated", allocated)
	}
}

func TestTooManyItemsAreRefusedBeforeTheyTakeMemory(t *testing.T) {
	const limit = 200_000
	data := make([]byte, 2*limit)
	for _, lazy := range []bool{false, true} {
		allocated := allocationOf(func() {
			if _, err := parse("uncounted", bytes.NewReader(data), len(data), stream.Options{MaxItems: limit, Lazy: lazy}); !errors.Is(err, fault.ErrLimit) {
				t.Error(err)
			}
		})
		if each := uint64(reflect.TypeFor[Uncounted_Sum]().Size()); allocated > limit*each {
			t.Errorf("lazy %t: %d bytes were allocated", lazy, allocated)
		}
	}
}

func allocationOf(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}
