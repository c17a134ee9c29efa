package leviathan

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
)

func TestRandomCommands(t *testing.T) {
	c := newChecker(t, halfSize)
	for mode := range literalModes {
		for _, commandStrings := range []int{1, 8} {
			t.Run(fmt.Sprintf("mode%d/strings%d", mode, commandStrings), func(t *testing.T) {
				for seed := range 100 {
					scale, size := []int{0, 1, 2, 12, 128}[seed%5], 500+37*seed
					if seed < 3 {
						size = halfSize
					}
					stream, want := randomLZ(uint64(seed), mode, commandStrings, scale, size)
					if got, err := c.decode(t, stream, size); err != nil || !bytes.Equal(got, want) {
						t.Fatalf("seed %d: wrong output, error %v", seed, err)
					}
				}
			})
		}
	}
}

// nested returns an array of zeros in which arrays nest depth deep.
func nested(depth, size int) []byte {
	a := arrayOf(kindRLE, size, 0)
	for range depth - 1 {
		a = arrayOf(kindComposite, size, cat([]byte{2}, a, rawArray())...)
	}
	return a
}

func TestRareFraming(t *testing.T) {
	sevens := arrayOf(kindRLE, 100, '7')
	tests := []struct {
		name   string
		stream []byte
		want   string
	}{
		{"empty", nil, ""},
		{"checksum", cat([]byte{0x8C, 0x8C, 0, 0, 5, 1, 2, 3}, sevens), strings.Repeat("7", 100)},
		{"flag bits", cat([]byte{0x8C, 0x0C, 0xFC, 0, 5}, sevens), strings.Repeat("7", 100)},
		{"no restart flag", []byte{0x4C, 0x0C, 'h', 'i'}, "hi"},
		{"deepest nesting", blockOf(nested(maxDepth, 200)), strings.Repeat("\x00", 200)},
	}
	c := newChecker(t, 200)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got, err := c.decode(t, test.stream, len(test.want)); err != nil || string(got) != test.want {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestMaxExpansion(t *testing.T) {
	densest := []byte{0x8C, 0x0C, 0x07, 0xFF, 0xFF, 0}
	if err := Decode(make([]byte, blockSize), densest); err != nil {
		t.Fatal(err)
	}
	if want := (blockSize + len(densest) - 1) / len(densest); MaxExpansion != want {
		t.Errorf("MaxExpansion = %d, want %d", MaxExpansion, want)
	}
}

func TestOtherCodecs(t *testing.T) {
	fillBlock := func(codec byte) []byte { return []byte{0x8C, codec, 0x07, 0xFF, 0xFF, 0} }
	out := make([]byte, blockSize+1)
	for codec, name := range map[byte]string{5: "LZNA", 6: "Kraken", 10: "Mermaid or Selkie", 11: "BitKnit", 99: "99"} {
		for _, stream := range [][]byte{fillBlock(codec), cat(fillBlock(codecLeviathan), fillBlock(codec))} {
			if err := Decode(out, stream); !errors.Is(err, ErrUnsupported) || !strings.Contains(err.Error(), name) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}

func TestSpareCapacityIsUntouched(t *testing.T) {
	spare := bytes.Repeat([]byte{0xA5}, 2*overshoot)
	for _, v := range smallVectors(t) {
		buf := append(make([]byte, v.size), spare...)
		if err := Decode(buf[:v.size], v.stream); err != nil || !bytes.Equal(buf[v.size:], spare) {
			t.Errorf("%s: wrote past the output, or failed: %v", v.name, err)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	vectors := smallVectors(t)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for _, v := range vectors {
				out := make([]byte, v.size)
				if err := Decode(out, v.stream); err != nil || !v.matches(out) {
					t.Errorf("%s: wrong output, error %v", v.name, err)
				}
			}
		})
	}
	wg.Wait()
}

func BenchmarkDecode(b *testing.B) {
	for _, v := range smallVectors(b) {
		b.Run(v.name, func(b *testing.B) {
			out := make([]byte, v.size)
			b.SetBytes(int64(v.size))
			b.ReportAllocs()
			for b.Loop() {
				if err := Decode(out, v.stream); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
