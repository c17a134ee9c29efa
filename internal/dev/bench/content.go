package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Two thirds of the members go to a PAC's splits, and the rest to its root.
var extensions = []string{"dds", "dds", "model", "material", "rfl", "anm.pxd"}

// writeMembers fills the folder "in" with count files of about total bytes, the
// same on every run. It returns their size, and the name of a small one.
func (b *bench) writeMembers(count int, total int64) (size int64, small string) {
	dir := filepath.Join(b.dir, "in")
	check(os.RemoveAll(dir))
	check(os.Mkdir(dir, 0o777))
	random := rand.New(rand.NewPCG(1, 1))
	// Sizes are log-normal: most members are small, and a few take megabytes.
	weights, sum := make([]float64, count), 0.0
	for i := range weights {
		weights[i] = math.Exp(1.5 * random.NormFloat64())
		sum += weights[i]
	}
	var content []byte
	for i, weight := range weights {
		name := fmt.Sprintf("w%d_asset_%06d.%s", i%7, i, extensions[i%len(extensions)])
		content = halfRedundant(content[:0], int(weight/sum*float64(total)), random)
		check(os.WriteFile(filepath.Join(dir, name), content, 0o666))
		if size += int64(len(content)); small == "" && i > count/2 && len(content) < 4096 {
			small = name
		}
	}
	return size, small
}

// halfRedundant alternates random bytes with short repeats, so that LZ4 and
// Brotli both give about 2:1.
func halfRedundant(out []byte, size int, random *rand.Rand) []byte {
	for len(out) < size {
		for range 1 + random.IntN(3) {
			out = binary.LittleEndian.AppendUint64(out, random.Uint64())
		}
		from := len(out) - 1 - random.IntN(min(len(out), 2048))
		out = append(out, out[from:min(from+8+random.IntN(48), len(out))]...)
	}
	return out[:size]
}
