package decompress_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

func rootImage(t *testing.T, path string) []byte {
	for layer := range open(t, path).Layers() {
		var image bytes.Buffer
		if layer.Name == "root" && layer.Copy(context.Background(), &image) == nil {
			return image.Bytes()
		}
	}
	t.Fatal("no root image")
	return nil
}

func TestProxyOfBareImageNamesItsSplit(t *testing.T) {
	archive := mustRead(t, rootImage(t, samples.Path("pac/frontiers_onesplit.pac")))
	matches, _ := fs.Glob(archive, "*.dds")
	_, err := fs.ReadFile(archive, matches[0])
	if !errors.Is(err, decompress.ErrUnsupported) || !strings.Contains(err.Error(), `needs split0 ("frontiers_onesplit.pac.000")`) {
		t.Error(err)
	}
}

func TestLoopInTree(t *testing.T) {
	image := rootImage(t, samples.Path("pac/frontiers_small.pac"))
	const secondNodesParent = 0x30 + 24 + 40 + 0x18
	image[secondNodesParent] = 1
	if _, err := read(image, decompress.Options{}); !errors.Is(err, decompress.ErrCorrupt) || !strings.Contains(err.Error(), "form a loop") {
		t.Error(err)
	}
}

func TestContentCRCs(t *testing.T) {
	// The sample's packer writes random ids, so they are made CRCs here.
	image := rootImage(t, samples.Path("pac/frontiers_small.pac"))
	order := binary.LittleEndian
	image[0x2B] = 1
	entries := image[48+order.Uint32(image[0x10:]):][:order.Uint32(image[0x18:])]
	var last []byte
	for ; len(entries) > 0; entries = entries[48:] {
		last = image[order.Uint32(entries[0x10:]):][:order.Uint32(entries[4:])]
		order.PutUint32(entries, crc32.ChecksumIEEE(last))
	}
	inContainer := func() *decompress.Archive {
		header := u32s([]byte("PACx403L"), int(order.Uint32(image[8:])), 32+len(image), 32, len(image), len(image), 8<<16)
		return mustRead(t, append(header, image...))
	}
	if problems := inContainer().Verify(context.Background()); len(problems) > 0 {
		t.Fatal(problems)
	}
	last[0] ^= 1
	archive := inContainer()
	for _, problems := range []decompress.Report{archive.Verify(context.Background()), archive.CopyAll(context.Background(), nil)} {
		if len(problems) != 1 || !problems[0].Warning || len(problems[0].Members) != 1 || problems[0].Members[0].Index != archive.NumMembers {
			t.Errorf("got %v, want a warning of the last member", problems)
		}
	}
}

func TestResourceTypeThatTheExtensionContradicts(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{"pac/forces_small.pac", "rfl\x00", "dds\x00", "a .dds is filed under ResReflection, not ResTexture"},
		{"pac201/synthetic_plain.pac", "dds:", "lua:", "a .lua is filed under ResTexture, not ResLuaData"},
		{"pac201/synthetic_plain.pac", ":ResTexture", ":ResPicture", ""},
	} {
		data := replaced(t, samples.Read(t, c.file), c.old, c.new)
		wantProblem(t, c.new, mustRead(t, data).Verify(context.Background()), true, c.want)
	}
}
