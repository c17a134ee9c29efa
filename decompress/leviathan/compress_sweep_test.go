//go:build sweep

package leviathan

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"example.com/kdump/internal/dev/samples"
)

// eachRealBlock finds the chunks of the Legendary Edition's packages by their magic and block size.
func eachRealBlock(t *testing.T, visit func(stream []byte, size int)) {
	paths, _ := filepath.Glob(samples.Corpus(t, "real/pcc/LE?/*.pcc"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		number := func(at int) int { return int(binary.LittleEndian.Uint32(data[at:])) }
		for isChunk := true; ; {
			if _, data, isChunk = bytes.Cut(data, []byte("\xC1\x83\x2A\x9E\x00\x00\x04\x00")); !isChunk {
				break
			}
			count := (number(4) + blockSize - 1) / blockSize
			at := 8 + 8*count
			for i := range count {
				visit(data[at:at+number(8+8*i)], number(12+8*i))
				at += number(8 + 8*i)
			}
			data = data[at:]
		}
	}
}

func TestOurStreamsAreLikeRealOnes(t *testing.T) {
	real, ours := newSurvey(t), newSurvey(t)
	realSize, ourSize := 0, 0
	eachRealBlock(t, func(stream []byte, size int) {
		realSize += len(stream)
		ourSize += len(roundTrip(t, ours, real.stream(stream, size)))
	})
	for seed := range uint64(200) {
		roundTrip(t, ours, generated(seed, 1+int(seed*seed%9000)))
	}
	for bound := range real.broken {
		t.Errorf("in real streams it is not so that %s", bound)
	}
	for form := range ours.forms {
		if !real.forms[form] && form != "stored half" { // which only packages beyond the corpus show
			t.Errorf("no real stream has: %s", form)
		}
	}
	if realSize == 0 || 100*ourSize > 112*realSize {
		t.Fail()
	}
	t.Logf("Oodle's %d bytes become %d", realSize, ourSize)
}
