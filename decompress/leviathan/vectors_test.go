package leviathan

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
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

func (v vector) matches(out []byte) bool {
	sum := sha256.Sum256(out)
	return hex.EncodeToString(sum[:]) == v.sha256
}

func TestVectors(t *testing.T) {
	for _, v := range loadVectors(t) {
		t.Run(v.name, func(t *testing.T) {
			out := make([]byte, v.size)
			if err := Decode(out, v.stream); err != nil {
				t.Fatal(err)
			}
			if !v.matches(out) {
				t.Error("the output has the wrong hash")
			}
		})
	}
}
