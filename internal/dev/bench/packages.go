package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/kdump/gen"
	"example.com/kdump/internal/codec"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/parse/stream"
)

type block struct {
	codec  *codec.Codec
	stored []byte
	size   int
}

// packages measures the work on real packages, copied to the tmpfs.
func (b *bench) packages() {
	if _, err := os.Stat(b.corpus); err != nil {
		log.Print("bench: no real packages; give their folder with -corpus")
		return
	}
	check(os.Mkdir(filepath.Join(b.dir, "packages"), 0o777))
	var all, oodle []block
	found := inputs.Search{}.Find(context.Background(), []string{b.corpus}).Inputs
	for i, in := range found {
		if in.Format == "pcc" {
			data := must(os.ReadFile(in.Path))
			check(os.WriteFile(filepath.Join(b.dir, "packages", fmt.Sprint(i)), data, 0o666))
			all = append(all, blocksOf(data)...)
		}
	}
	for _, block := range all {
		if block.codec == codec.Oodle {
			oodle = append(oodle, block)
		}
	}

	decode, size := decoderOf(oodle)
	ooz, stop := b.startOoz(oodle)
	defer stop()
	t := b.compare(timed(decode), ooz)
	ours := fmt.Sprintf("%s, %.0f allocations", speed(size, t[0]), testing.AllocsPerRun(1, decode))
	row(fmt.Sprintf("Leviathan, one core, %d real blocks", len(oodle)), ours, "ooz-wasm", speed(size, t[1]), times(t[1]/t[0])+" its speed")

	b.compression(oodle)

	decode, size = decoderOf(all)
	t = b.compare(b.command("kdump verify packages"), timed(decode))
	row("verify all real packages", speed(size, t[0]), "the codecs alone, one core", speed(size, t[1]), times(t[1]/t[0])+" its speed")

	if engine, err := os.ReadFile(filepath.Join(b.corpus, "LE3", "Engine.pcc")); err == nil {
		check(os.WriteFile(filepath.Join(b.dir, "Engine.pcc"), engine, 0o666))
		t = b.compare(b.command("kdump props --json Engine.pcc"), b.command("kdump verify Engine.pcc"))
		row("`props --json` of LE3's `Engine.pcc`", ms(t[0]), "its `verify`", ms(t[1]), times(t[0]/t[1])+" its time")
	}
}

func blocksOf(data []byte) (blocks []block) {
	summary := gen.NewPccPackage()
	check(summary.Read(stream.FromBytes(data, stream.Options{}), nil, summary))
	c := map[gen.PccPackage_Compression]*codec.Codec{
		gen.PccPackage_Compression__Zlib: codec.Zlib, gen.PccPackage_Compression__Lzo: codec.LZO, gen.PccPackage_Compression__Oodle: codec.Oodle,
	}[summary.Compression]
	for _, entry := range summary.Chunks {
		chunk := must(entry.Chunk())
		rest := chunk.Data
		for _, sizes := range chunk.Blocks {
			blocks, rest = append(blocks, block{c, rest[:sizes.LenPacked], int(sizes.LenPlain)}), rest[sizes.LenPacked:]
		}
	}
	return blocks
}

// decoderOf returns a function that decodes the blocks into one buffer, and their plain size.
func decoderOf(blocks []block) (decode func(), size int64) {
	largest := 0
	for _, block := range blocks {
		size, largest = size+int64(block.size), max(largest, block.size)
	}
	plain := make([]byte, largest)
	return func() {
		for _, block := range blocks {
			check(block.codec.Decode(plain[:block.size], block.stored))
		}
	}, size
}

func (b *bench) oozCommand(blocks []block, arguments ...string) *exec.Cmd {
	var file []byte
	for _, block := range blocks {
		file = binary.LittleEndian.AppendUint32(file, uint32(len(block.stored)))
		file = append(binary.LittleEndian.AppendUint32(file, uint32(block.size)), block.stored...)
	}
	path := filepath.Join(b.dir, "oodle.blocks")
	check(os.WriteFile(path, file, 0o666))
	node := exec.Command("node", append([]string{filepath.Join("internal", "dev", "bench", "js", "ooz.js"), path}, arguments...)...)
	node.Stderr = os.Stderr
	return node
}

// startOoz keeps one Node.js running, and warms it up, so that only decoding counts.
func (b *bench) startOoz(blocks []block) (pass side, stop func()) {
	node := b.oozCommand(blocks)
	requests, replies := must(node.StdinPipe()), must(node.StdoutPipe())
	check(node.Start())
	pass = func() (seconds float64) {
		must(fmt.Fprintln(requests))
		must(fmt.Fscanln(replies, &seconds))
		return seconds
	}
	for range 3 {
		pass()
	}
	return pass, func() {
		requests.Close()
		node.Wait()
	}
}
