package pac

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/pierrec/lz4/v4"

	"example.com/kdump/internal/write/feed"
)

// patchwork returns noise and repeats of it, in runs of up to longest bytes.
func patchwork(r *rand.Rand, size, longest int) []byte {
	var data []byte
	for len(data) < size {
		for range 1 + r.IntN(longest) {
			data = append(data, byte(r.Uint32()))
		}
		distance := 1 + r.IntN(len(data))>>r.IntN(16)
		for range r.IntN(longest) {
			data = append(data, data[len(data)-distance])
		}
	}
	return data[:size]
}

// checkBlock decodes with another implementation, and checks the rules for a
// block's end, on which the games' decoder relies.
func checkBlock(t *testing.T, block, want []byte) {
	t.Helper()
	got := make([]byte, len(want))
	if n, err := lz4.UncompressBlock(block, got); err != nil || !bytes.Equal(got[:n], want) {
		t.Fatalf("%d bytes do not decode: %v", len(want), err)
	}
	for at, plain := 0, 0; ; {
		literals, next := readLength(block, at+1, block[at]>>4)
		plain += literals
		if next+literals == len(block) {
			return
		}
		var match int
		match, at = readLength(block, next+literals+2, block[at]&0xF)
		if plain > len(want)-12 || plain+match+4 > len(want)-5 {
			t.Fatalf("a match of %d at %d is too near the end, at %d", match+4, plain, len(want))
		}
		plain += match + 4
	}
}

func TestKeptSpansCanBeOverwritten(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		size := 1 + r.IntN(chunkSize)>>r.IntN(14)
		if r.IntN(20) == 0 {
			size = chunkSize
		}
		plain := patchwork(r, size, 2<<r.IntN(11))
		var keep []span
		for from := r.IntN(2 * size); from < size; from += r.IntN(size) {
			to := min(from+1+r.IntN(300), size)
			keep, from = append(keep, span{int64(from), int64(to)}), to
		}
		e := encodeLZ4(&feed.Batch{Plain: plain}, keep, true)
		checkBlock(t, e.bytes, plain)
		for _, s := range keep {
			clear(plain[s.from:s.to])
		}
		for _, v := range e.verbatim {
			clear(e.bytes[v.at:][:v.to-v.from])
		}
		checkBlock(t, e.bytes, plain)
	}
}

func FuzzLZ4(f *testing.F) {
	f.Add(make([]byte, chunkSize))
	f.Add([]byte("abcdefabcdefabcdefabcdef"))
	f.Add(patchwork(rand.New(rand.NewPCG(3, 4)), 2000, 40))
	f.Fuzz(func(t *testing.T, plain []byte) {
		if len(plain) == 0 || len(plain) > chunkSize {
			t.Skip()
		}
		block := appendLZ4(nil, plain)
		checkBlock(t, block, plain)
		appendLZ4(nil, bytes.Repeat(plain, 2)[:min(2*len(plain), chunkSize)])
		if !bytes.Equal(appendLZ4(nil, plain), block) {
			t.Error("the block depends on what was compressed before")
		}
	})
}
