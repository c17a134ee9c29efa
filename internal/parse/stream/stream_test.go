package stream_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/parse/stream"
)

// streams gives data as each kind of stream that a generated parser may meet.
func streams(data []byte) map[string]*kaitai.Stream {
	return map[string]*kaitai.Stream{
		"paged":        stream.New(bytes.NewReader(data), int64(len(data)), stream.Options{}),
		"in memory":    stream.FromBytes(data, stream.Options{}),
		"a user's own": kaitai.NewStream(bytes.NewReader(data)),
	}
}

func TestStringsAcrossPages(t *testing.T) {
	long := strings.Repeat("n", 40_000)
	for kind, s := range streams([]byte("a\x00" + long + "\x00b\x00")) {
		table := gen.NewPakNames()
		if err := table.Read(s, nil, table); err != nil || len(table.Names) != 3 || table.Names[1].Text != long || table.Names[2].Text != "b" {
			t.Errorf("%s: %d names, %v", kind, len(table.Names), err)
		}
	}
}

func TestFailedInstanceFailsAgainAndSeeksBack(t *testing.T) {
	image := samples.Read(t, "pac/forces_small.pac")
	for kind, s := range streams(image[:len(image)-1]) {
		parsed := gen.NewPacImage()
		if err := parsed.Read(s, nil, parsed); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			_, err := parsed.OffsetTable()
			if pos, _ := s.Pos(); !errors.Is(err, fault.ErrCorrupt) || !strings.HasPrefix(err.Error(), "offset_table") || pos != 48 {
				t.Errorf("%s: got %v at %d", kind, err, pos)
			}
		}
	}
}

func TestValidationSaysWhatWasExpected(t *testing.T) {
	parsed := gen.NewPakArchive()
	err := parsed.Read(stream.FromBytes([]byte("0007"), stream.Options{}), nil, parsed)
	if _, ok := errors.AsType[kaitai.ValidationNotAnyOfError](err); !ok || err.Error() != `version at 0x0: found "0007", expected one of "0005", "0006"` {
		t.Error(err)
	}
}

func TestBudgetStopsAnEndlessString(t *testing.T) {
	data := bytes.Repeat([]byte("n"), 1<<20)
	var name gen.PakNames_Name
	if err := name.Read(stream.New(bytes.NewReader(data), int64(len(data)), stream.Options{Budget: 1000}), nil, nil); !errors.Is(err, fault.ErrLimit) {
		t.Error(err)
	}
}

type failingReader struct{ err error }

func (r failingReader) ReadAt([]byte, int64) (int, error) { return 0, r.err }

func TestAFailedReadIsNotDamage(t *testing.T) {
	for _, cause := range []error{errors.New("unplugged"), io.ErrUnexpectedEOF, fmt.Errorf("the server hung up: %w", io.EOF)} {
		source := func() *kaitai.Stream { return stream.New(failingReader{cause}, 100, stream.Options{}) }
		for _, err := range []error{
			new(gen.PakArchive).Read(source(), nil, nil),
			new(gen.PakNames).Read(source(), nil, nil),
			new(gen.PccStruct_Vector).Read(source(), nil, nil),
		} {
			if !errors.Is(err, cause) || errors.Is(err, fault.ErrCorrupt) {
				t.Errorf("%v became: %v", cause, err)
			}
		}
	}
}

func TestPayloadsAreReadWhenAskedFor(t *testing.T) {
	data := samples.Read(t, "pak/minimal.pak")
	for payloads, want := range map[bool]string{false: "", true: "a.txt\x00"} {
		parsed := gen.NewPakArchive()
		err := parsed.Read(stream.New(bytes.NewReader(data), int64(len(data)), stream.Options{Payloads: payloads}), nil, parsed)
		if got, _ := parsed.NameData(); err != nil || string(got) != want {
			t.Errorf("got %q, not %q: %v", got, want, err)
		}
	}
}
