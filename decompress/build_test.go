package decompress_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
)

// The builders here write files field by field, sharing nothing with the readers or with pack.

func u32s(out []byte, values ...int) []byte {
	for _, v := range values {
		out = binary.LittleEndian.AppendUint32(out, uint32(v))
	}
	return out
}

func read(data []byte, options decompress.Options) (*decompress.Archive, error) {
	return options.NewReader(bytes.NewReader(data), int64(len(data)))
}

func mustRead(t testing.TB, data []byte) *decompress.Archive {
	t.Helper()
	archive, err := read(data, decompress.Options{Salvage: true})
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// pak is an archive of stored blocks.
type pak struct {
	blockSize int
	stream    []byte
	entries   []pakEntry
}

type pakEntry struct {
	name         string
	offset, size int
}

func (p pak) bytes() []byte {
	crc := func(data []byte) int {
		return int(^crc32.Update(0xFFFFFFFF, crc32.MakeTable(crc32.Castagnoli), data))
	}
	out := u32s([]byte("0006"), len(p.entries))
	var names []byte
	for _, e := range p.entries {
		out = u32s(out, crc([]byte(e.name)), len(names), e.offset, e.size)
		names = append(append(names, e.name...), 0)
	}
	out = u32s(append(u32s(out, len(names), len(names)), names...), p.blockSize, len(p.stream))
	count := len(p.stream) / p.blockSize
	for i, first := 0, len(out)+4*(count+1); i <= count; i++ {
		out = u32s(out, first+i*p.blockSize)
	}
	out = append(out, p.stream...)
	return u32s(append(out, "CRC0"...), crc(out), len(out))
}

const (
	me1 = 1008<<16 | 491
	me2 = 130<<16 | 512
	me3 = 194<<16 | 684

	zlibMethod = 1
	lzoMethod  = 2
)

// pcc is a package without imports. If it has a method, it has one chunk of 64-byte blocks.
type pcc struct {
	game, method int
	names        []string
	exports      []export
}

type export struct {
	class, outer, name, number int
	data                       string
}

func (p pcc) summary(nameOffset, exportOffset, dataOffset int, chunk ...int) []byte {
	flags := 8
	if chunk != nil {
		flags |= 0x2000000
	}
	out := u32s(append(u32s([]byte{0xC1, 0x83, 0x2A, 0x9E}, p.game, dataOffset, 5), "None\x00"...), flags)
	if p.game == me3 {
		out = u32s(out, 0)
	}
	out = u32s(out, len(p.names), nameOffset, len(p.exports), exportOffset, 0, exportOffset, dataOffset)
	// Guid table, guid, generations, versions and BioWare's numbers are all zero.
	out = append(out, make([]byte, map[int]int{me1: 28 + 28, me2: 28 + 24, me3: 16 + 28 + 8}[p.game])...)
	if chunk == nil {
		out = u32s(out, 0, 0)
	} else {
		out = u32s(u32s(out, p.method, 1), chunk...)
	}
	return append(out, make([]byte, map[int]int{me1: 8, me2: 12, me3: 8}[p.game])...)
}

func (p pcc) bytes() []byte {
	start, old := len(p.summary(0, 0, 0)), 4
	if p.game == me3 {
		old = 0
	}
	var body, data []byte
	for _, name := range p.names {
		body = append(append(u32s(body, len(name)+1), name...), make([]byte, 1+map[int]int{me1: 8, me2: 4}[p.game])...)
	}
	exportOffset := start + len(body)
	dataOffset := exportOffset + len(p.exports)*(68+old)
	for _, e := range p.exports {
		body = u32s(body, e.class, 0, e.outer, e.name, e.number, 0, 0, 0, len(e.data), dataOffset+len(data))
		body, data = append(body, make([]byte, 28+old)...), append(data, e.data...)
	}
	body = append(body, data...)
	if p.method == 0 {
		return append(p.summary(start, exportOffset, dataOffset), body...)
	}
	var table, packed []byte
	for block := range slices.Chunk(body, 64) {
		stored := p.compress(block)
		table, packed = u32s(table, len(stored), len(block)), append(packed, stored...)
	}
	chunk := slices.Concat(u32s([]byte{0xC1, 0x83, 0x2A, 0x9E}, 64, len(packed), len(body)), table, packed)
	return append(p.summary(start, exportOffset, dataOffset, start, len(body), start+16, len(chunk)), chunk...)
}

func (p pcc) compress(block []byte) []byte {
	if p.method == lzoMethod { // one run of literals, then the end marker
		return slices.Concat([]byte{byte(17 + len(block))}, block, []byte{0x11, 0, 0})
	}
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	w.Write(block)
	w.Close()
	return out.Bytes()
}

// pac201 has one type, whose members all have one entry. That holds a pointer to
// a string, unless pointsTo is empty.
type pac201 struct {
	members       int
	key, pointsTo string
}

func (p pac201) bytes() []byte {
	const files = 48 + 16
	entry := files + 8 + 8*p.members
	table := entry + 20
	texts := "stem\x00" + p.key + "\x00" + p.pointsTo + "\x00"
	body := u32s(nil, 1, 56, table+5, files, p.members, files+8)
	for range p.members {
		body = u32s(body, table, entry)
	}
	body = append(u32s(body, 4, 0, 0, 0, table+5+len(p.key)+1), texts...)
	var step uint32
	if p.pointsTo != "" {
		step = 3<<30 | uint32(entry+16)/4
	}
	body = binary.BigEndian.AppendUint32(body, step)
	header := append(u32s([]byte("PACx201L"), 48+len(body), 1), "DATA"...)
	return append(u32s(header, 32+len(body), 20, entry-48, 0, len(texts), 4, 1), body...)
}

// sfarOfOneRun has members that all use the same block sizes, and whose offsets are
// stride apart. The blocks are not LZMA.
func sfarOfOneRun(members, blocks, stride int) []byte {
	const storedSize = 9
	sizes := 32 + 30*members
	data := sizes + 2*blocks
	out := append(u32s([]byte("RAFS"), 0x10000, data, 32, members, sizes, 0x10000), "amzl"...)
	for i := range members {
		out = append(u32s(out, i, 0, 0, 0, 0, blocks<<16), 0)
		out = append(u32s(out, data+i*stride), 0)
	}
	out = append(out, bytes.Repeat([]byte{storedSize, 0}, blocks)...)
	return append(out, make([]byte, storedSize*blocks+members*stride)...)
}

// replaced returns data with the first old, which it must have, replaced.
func replaced(t testing.TB, data []byte, old, new string) []byte {
	t.Helper()
	if !bytes.Contains(data, []byte(old)) {
		t.Fatalf("the sample has no %q", old)
	}
	return bytes.Replace(data, []byte(old), []byte(new), 1)
}

// wantProblem wants a report that has just one problem with the given words or,
// if there are none, an empty one.
func wantProblem(t testing.TB, what string, report decompress.Report, warning bool, words string) {
	t.Helper()
	if words == "" && len(report) == 0 {
		return
	}
	if words == "" || len(report) != 1 || report[0].Warning != warning || !strings.Contains(report[0].Err.Error(), words) {
		t.Errorf("%s: got %v, want %q", what, report, words)
	}
}
