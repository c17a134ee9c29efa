package main

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/klauspost/compress/zstd"

	"example.com/kdump/decompress/leviathan"
)

// compression measures the Leviathan encoder on what real blocks hold. It fails
// unless ooz-wasm gets the same back from every stream.
func (b *bench) compression(real []block) {
	var plains [][]byte
	var ours []block
	var ourSize, realSize float64
	for _, theirs := range real {
		plain := make([]byte, theirs.size)
		check(theirs.codec.Decode(plain, theirs.stored))
		stream := leviathan.Compress(nil, plain)
		plains, ours = append(plains, plain), append(ours, block{theirs.codec, stream, theirs.size})
		ourSize, realSize = ourSize+float64(len(stream)), realSize+float64(len(theirs.stored))
	}
	if !bytes.Equal(must(b.oozCommand(ours, "--print").Output()), bytes.Join(plains, nil)) {
		check(errors.New("ooz-wasm decodes our Leviathan streams to other bytes"))
	}
	megabytes := func(size float64) string { return fmt.Sprintf("%.2f MB", size/1e6) }
	row("those blocks, compressed again; ooz-wasm decodes all", megabytes(ourSize), "Oodle's own", megabytes(realSize), times(ourSize/realSize)+" its size")

	better := must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithEncoderConcurrency(1)))
	var buffer []byte
	each := func(compress func(dst, src []byte) []byte) side {
		return timed(func() {
			for _, plain := range plains {
				buffer = compress(buffer[:0], plain)
			}
		})
	}
	decodeOurs, size := decoderOf(ours)
	decodeTheirs, _ := decoderOf(real)
	t := b.compare(each(leviathan.Compress), each(func(dst, src []byte) []byte { return better.EncodeAll(src, dst) }), timed(decodeOurs), timed(decodeTheirs))
	row("compressing them, one core", speed(size, t[0]), "zstd, `SpeedBetterCompression`", speed(size, t[1]), times(t[1]/t[0])+" its speed")
	row("decoding our streams", speed(size, t[2]), "decoding Oodle's", speed(size, t[3]), times(t[3]/t[2])+" its speed")
}
