package leviathan

import (
	"bytes"
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/kdump/internal/dev/samples"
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
