package leviathan

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// generated returns bytes that repeat in several ways, more or less often as the seed has it.
func generated(seed uint64, size int) []byte {
	r := rand.New(rand.NewPCG(seed, 1))
	out, alphabet, longest := make([]byte, 0, size), 1<<r.IntN(9), 2<<r.IntN(12)
	for noise := r.IntN(5); len(out) < size; {
		length, distance := 1+r.IntN(longest), 1+r.IntN(1<<r.IntN(19))
		for i, kind := 0, r.IntN(4); i < length && len(out) < size; i++ {
			switch {
			case kind < noise || distance > len(out):
				out = append(out, byte(min(r.IntN(alphabet), r.IntN(alphabet))))
			case kind == 3 && i%4 == 0: // as a table of numbers that grow
				out = append(out, out[len(out)-distance]+1)
			default:
				out = append(out, out[len(out)-distance])
			}
		}
	}
	return out
}

// roundTrip also fails if a block is stored only because it did not come back.
func roundTrip(t testing.TB, s *survey, plain []byte) (stream []byte) {
	t.Helper()
	stream = Compress([]byte("kept"), plain)[len("kept"):]
	again := make([]byte, len(plain))
	if err := Decode(again, stream); err != nil || !bytes.Equal(again, plain) {
		t.Fatalf("%d bytes do not come back: %v", len(plain), err)
	}
	if blocks := (len(plain) + blockSize - 1) / blockSize; len(stream) > len(plain)+2*blocks {
		t.Fatalf("%d bytes become %d", len(plain), len(stream))
	}
	if len(plain) > 0 && len(plain) <= blockSize {
		s.stream(stream, len(plain))
	}
	if len(plain) > blockSize || len(plain) > 0 && stream[0]&0x40 != 0 {
		e := encoders.Get().(*encoder)
		defer encoders.Put(e)
		last := (len(plain) - 1) / blockSize * blockSize
		if e.block(plain[last:], last == 0); !e.comesBack(plain[last:], last == 0) {
			t.Fatalf("the last block of %d bytes is coded wrongly", len(plain))
		}
	}
	if len(s.broken) > 0 {
		t.Fatalf("%d bytes break the bounds %v", len(plain), slices.Collect(maps.Keys(s.broken)))
	}
	return stream
}

func TestCompressAroundEachBound(t *testing.T) {
	s := newSurvey(t)
	for _, bound := range []int{1, firstBytes, matchMargin, minCoded, minLZHalf, 3803, maxHuffman3, halfSize, halfSize + minCoded, halfSize + minLZHalf, blockSize, blockSize + minLZHalf} {
		for size := bound - 1; size <= bound+1; size++ {
			roundTrip(t, s, make([]byte, size))
			for seed := range uint64(min(60, 1+200_000/(size+1))) {
				roundTrip(t, s, generated(seed+uint64(size), size))
			}
		}
	}
}

func TestCompressGivesOneStream(t *testing.T) {
	plain := generated(5, 100_000)
	first := Compress(nil, plain)
	Compress(nil, generated(6, 200_000))
	if !bytes.Equal(Compress(nil, plain), first) {
		t.Error("the stream depends on what was compressed before")
	}
}

// Counts that grow as Fibonacci's numbers do would give codes far longer than allowed.
func TestCompressLimitsCodeLengths(t *testing.T) {
	var plain []byte
	for symbol, a, b := 0, 1, 1; symbol < 22; symbol, a, b = symbol+1, b, a+b {
		plain = append(plain, bytes.Repeat([]byte{byte(symbol * 11)}, a)...)
	}
	coded := new(huffmanEncoder).appendArray(nil, plain)
	again, d := make([]byte, len(plain)), decoder{budget: len(plain)}
	if _, _, err := d.array(again, coded, 0); err != nil || !bytes.Equal(again, plain) || len(coded) > len(plain)/2 {
		t.Errorf("%d bytes become %d: %v", len(plain), len(coded), err)
	}
}

func FuzzCompress(f *testing.F) {
	for seed := range uint64(4) {
		f.Add(generated(seed, 600), uint8(seed))
	}
	f.Fuzz(func(t *testing.T, plain []byte, repeats uint8) {
		roundTrip(t, newSurvey(t), bytes.Repeat(plain, 1+int(repeats)))
	})
}
