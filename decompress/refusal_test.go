package decompress_test

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/dev/samples"
)

func verify(data []byte, limits decompress.Limits) error {
	archive, err := read(data, decompress.Options{Limits: limits})
	if err != nil {
		return err
	}
	return archive.Verify(context.Background()).Err()
}

func TestRefusalsNameTheCause(t *testing.T) {
	kraken := samples.Read(t, "pcc/le1_small.pcc")
	kraken[bytes.Index(kraken, []byte{0x8C, 0x0C})+1] = 0x06
	wrongPAK := func(name string) string { return string(samples.Read(t, "pak-wrong/"+name+".pak")) }
	for _, c := range []struct {
		data string
		kind error
		want string
	}{
		{"", decompress.ErrUnknownFormat, "the file is empty"},
		{"\x89PNG\r\n\x1a\n", decompress.ErrUnknownFormat, "89 50 4E 47"},
		{"", fault.ErrFailedDownload, "empty"},
		{strings.Repeat("\x00", 5000), fault.ErrFailedDownload, "all zeros"},
		{strings.Repeat("\x00", 5000) + "x", decompress.ErrUnknownFormat, "starts with 00"},
		{"version https://git-lfs.github.com/spec/v1\n", fault.ErrFailedDownload, "Git LFS pointer"},
		{"PK\x03\x04\x14\x00", decompress.ErrUnknownFormat, "a zip archive; unpack it first"},
		{"7z\xbc\xaf\x27\x1c\x00\x04", decompress.ErrUnknownFormat, "a 7z archive; unpack it first"},
		{"Rar!\x1a\x07\x01\x00", decompress.ErrUnknownFormat, "a RAR archive; unpack it first"},
		{"a guid, 16 bytes\xc1\x83\x2a\x9e", decompress.ErrUnknownFormat, "texture cache (.tfc)"},
		{"0006,the first row of a table", decompress.ErrUnknownFormat, "unknown format"},
		{"PACx403B", decompress.ErrUnsupported, "big-endian"},
		{"PACx202L", decompress.ErrUnsupported, `version "202"`},
		{"PACx201L" + strings.Repeat("\x00", 8), decompress.ErrCorrupt, "HedgeArcPack leaves 0 when it fails"},
		{"SFAR" + strings.Repeat("\x00", 24) + "lzma", decompress.ErrUnsupported, "console DLC archive (Wii U or PS3)"},
		{"SFAR" + strings.Repeat("\x00", 24) + "lzx ", decompress.ErrUnsupported, "console DLC archive (Xbox 360)"},
		{"RAFS" + strings.Repeat("\x01", 28), decompress.ErrUnsupported, "SFAR version 0x1010101"},
		{"PACx403L\x00", decompress.ErrCorrupt, "file: archive_id at 0x8: needs 4 bytes, but only 1 are left"},
		{"\x9e\x2a\x83\xc1\x00\x5c\x01\x87", decompress.ErrUnsupported, "console package (ME1, Xbox 360)"},
		{"\xc1\x83\x2a\x9e\x00\x00\x01\x00", decompress.ErrUnsupported, "fully compressed console package (PS3)"},
		{"\xc1\x83\x2a\x9e\xf9\xff\xff\xff", decompress.ErrUnsupported, "Unreal Engine 4 or 5"},
		{"\xc1\x83\x2a\x9e\x64\x03\x00\x00", decompress.ErrUnsupported, "UDK"},
		{"\xc1\x83\x2a\x9e\x40\x02\x15\x00", decompress.ErrUnsupported, "another Unreal game, version 576/21"},
		{string(pcc{game: me3, method: 8}.bytes()), decompress.ErrUnsupported, "LZMA"},
		{string(kraken), decompress.ErrUnsupported, "Kraken"},
		{wrongPAK("no_trailer"), decompress.ErrCorrupt, "no CRC0 trailer; the file may be cut short"},
		{wrongPAK("bad_crc"), decompress.ErrCorrupt, "0xBDDAE7B9 is stored, 0xBDDAE7B8 computed"},
		{wrongPAK("relative_offsets"), decompress.ErrCorrupt, "block 0's offset is 0, inside the header"},
		{wrongPAK("magic_6000"), decompress.ErrCorrupt, `"0006" reversed`},
		{wrongPAK("standard_crc32c"), decompress.ErrCorrupt, "standard CRC-32C"},
		{wrongPAK("v5_compressed"), decompress.ErrUnsupported, "unknown codec of pak version 0005"},
	} {
		if err := verify([]byte(c.data), decompress.Limits{}); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.12q: got %v, want %v: %s", c.data, err, c.kind, c.want)
		}
	}
}

func copyAll(data []byte, limits decompress.Limits) error {
	archive, err := read(data, decompress.Options{Limits: limits})
	if err != nil {
		return err
	}
	return archive.CopyAll(context.Background(), nil).Err()
}

func TestLimits(t *testing.T) {
	chain := pcc{game: me3, names: []string{"A"}}
	for i := range 400 {
		chain.exports = append(chain.exports, export{outer: i})
	}
	longPaths := pcc{game: me3, names: []string{strings.Repeat("n", 1<<20)}, exports: make([]export, 300)}
	numberedPaths := pcc{game: me3, names: []string{"a"}}
	for i := range 90_000 {
		numberedPaths.exports = append(numberedPaths.exports, export{outer: min(i, 298), number: 2_000_000_000})
	}
	escapedPaths := pcc{game: me3, names: []string{strings.Repeat("?", 1<<20)}, exports: make([]export, 100)}
	lateCount := pcc{game: me3, names: slices.Repeat([]string{strings.Repeat("n", 1<<20)}, 30), exports: []export{{data: strings.Repeat("x", 3<<20)}}}.bytes()
	const numExports = 37
	u32s(lateCount[:numExports], 2_000_001)
	// Each block claims 16 MiB from 8 bytes.
	bomb := u32s([]byte("0006"), 0, 0, 0, 1<<24, 1<<27)
	for i := range 9 {
		bomb = u32s(bomb, 60+8*i)
	}
	bomb = append(bomb, make([]byte, 64)...)
	sharing := pak{blockSize: 1 << 16, stream: make([]byte, 1<<20), entries: slices.Repeat([]pakEntry{{"a", 0, 1 << 20}}, 1100)}
	straddling := pak{blockSize: 4 << 20, stream: make([]byte, 8<<20), entries: slices.Repeat([]pakEntry{{"a", 4<<20 - 1, 2}}, 3000)}
	manyBlocks := append(u32s([]byte("0006"), 0, 0, 0, 1, 3_000_000), make([]byte, 12_000_004)...)
	for _, c := range []struct {
		limit  string
		data   []byte
		raised decompress.Limits
	}{
		{"depth", chain.bytes(), decompress.Limits{Depth: 400}},
		{"depth", pak{blockSize: 1, entries: []pakEntry{{name: strings.Repeat("a/", 400)}}}.bytes(), decompress.Limits{Depth: 400}},
		{"count", lateCount, decompress.Limits{}},
		{"depth", samples.SFAR(strings.Repeat("a/", 400), nil), decompress.Limits{Depth: 400}},
		{"tables", longPaths.bytes(), decompress.Limits{}},
		{"tables", numberedPaths.bytes(), decompress.Limits{}},
		{"tables", escapedPaths.bytes(), decompress.Limits{}},
		{"tables", pac201{members: 300, key: strings.Repeat("x", 1<<20) + ":ResRawData"}.bytes(), decompress.Limits{}},
		{"tables", pac201{members: 300, key: "a:ResRawData", pointsTo: strings.Repeat("x", 1<<20)}.bytes(), decompress.Limits{}},
		{"count", sfarOfOneRun(1000, 3000, 1), decompress.Limits{}},
		{"expansion", sfarOfOneRun(600, 3000, 1), decompress.Limits{}},
		{"shared", sfarOfOneRun(100, 1000, 0), decompress.Limits{}},
		{"tables", u32s([]byte("0006"), 0, 4, 1<<30, 0), decompress.Limits{}},
		{"expansion", bomb, decompress.Limits{Expansion: 1 << 30}},
		{"shared", sharing.bytes(), decompress.Limits{Shared: 2 << 30}},
		{"shared", straddling.bytes(), decompress.Limits{}},
		{"count", manyBlocks, decompress.Limits{Count: 4_000_000}},
		{"block", pak{blockSize: 17 << 20, stream: make([]byte, 17<<20), entries: []pakEntry{{"a", 0, 1}}}.bytes(), decompress.Limits{Block: 32 << 20}},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := copyAll(c.data, decompress.Limits{})
		runtime.ReadMemStats(&after)
		if fault, _ := errors.AsType[*decompress.Error](err); !errors.Is(err, decompress.ErrLimit) || fault.Limit != c.limit {
			t.Errorf("got %v, want the %s limit", err, c.limit)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 50<<20 {
			t.Errorf("%s: the refusal took %d MiB", c.limit, used>>20)
		}
		if c.raised != (decompress.Limits{}) {
			if err := copyAll(c.data, c.raised); errors.Is(err, decompress.ErrLimit) {
				t.Errorf("%s: once it is raised: %v", c.limit, err)
			}
		}
	}
}
