package decompress_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

func TestVerifyTalkTable(t *testing.T) {
	sound := samples.Read(t, "tlk/sample_INT.tlk")
	changed := func(offset int, to ...byte) []byte {
		data := slices.Clone(sound)
		copy(data[offset:], to)
		return data
	}
	verify := func(data []byte) error {
		archive, err := decompress.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return err
		}
		return archive.Verify(t.Context()).Err()
	}
	for _, data := range [][]byte{sound, append(slices.Clone(sound), 0)} {
		if err := verify(data); err != nil {
			t.Error(err)
		}
	}
	for _, c := range []struct {
		data    []byte
		kind    error
		message string
	}{
		{changed(0, 0, 'k', 'l', 'T'), decompress.ErrUnsupported, "big-endian console talk table"},
		{changed(4, 4), decompress.ErrUnsupported, "version: found 4"},
		{changed(15, 0x7F), decompress.ErrCorrupt, "num_male_entries at 0xC"},
		{changed(35, 0x7F), decompress.ErrCorrupt, "male_entries.0 (id 100)"},
	} {
		if err := verify(c.data); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.message) {
			t.Errorf("got %v, want %q", err, c.message)
		}
	}
	for size := 4; size < len(sound); size++ {
		if err := verify(sound[:size]); !errors.Is(err, decompress.ErrCorrupt) {
			t.Errorf("cut to %d bytes: %v", size, err)
		}
	}
}
