package leviathan

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A vector is a stream of generated content, listed in testdata/vectors.tsv.
type vector struct {
	name   string
	stream []byte
	size   int
	sha256 string
}

func loadVectors(tb testing.TB) []vector {
	tb.Helper()
	index, err := os.ReadFile(filepath.Join("testdata", "vectors.tsv"))
	if err != nil {
		tb.Fatal(err)
	}
	var vectors []vector
	for _, line := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		v := vector{name: strings.TrimSuffix(fields[0], ".lev"), sha256: fields[2]}
		if v.size, err = strconv.Atoi(fields[1]); err != nil {
			tb.Fatal(err)
		}
		if v.stream, err = os.ReadFile(filepath.Join("testdata", fields[0])); err != nil {
			tb.Fatal(err)
		}
		vectors = append(vectors, v)
	}
	return vectors
}

// smallLimit leaves out the vectors that are too slow to decode many times.
const smallLimit = 1 << 20

func smallVectors(tb testing.TB) []vector {
	return slices.DeleteFunc(loadVectors(tb), func(v vector) bool { return v.size >= smallLimit })
}

// commandVectors returns streams, without hashes, whose arrays are all raw, so
// that damage to them reaches the command loops.
func commandVectors() (vectors []vector) {
	const size = 2000
	for mode := range literalModes {
		for scale, strings := range []int{1, 8, 1} {
			stream, _ := randomLZ(uint64(scale), mode, strings, scale, size)
			vectors = append(vectors, vector{name: fmt.Sprintf("raw_mode%d_scale%d", mode, scale), stream: stream, size: size})
		}
	}
	return vectors
}

func (v vector) matches(out []byte) bool {
	sum := sha256.Sum256(out)
	return hex.EncodeToString(sum[:]) == v.sha256
}

func TestVectors(t *testing.T) {
	for _, v := range loadVectors(t) {
		t.Run(v.name, func(t *testing.T) {
			out, err := newChecker(t, v.size+len(v.stream)).decode(t, v.stream, v.size)
			if err != nil {
				t.Fatal(err)
			}
			if !v.matches(out) {
				t.Error("the output has the wrong hash")
			}
		})
	}
}
