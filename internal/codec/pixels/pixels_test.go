package pixels

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"image"
	"slices"
	"strconv"
	"testing"
)

// noise is the SHA-256 of "0", of "1", and so on.
func noise(size int64) (data []byte) {
	for i := 0; int64(len(data)) < size; i++ {
		sum := sha256.Sum256([]byte(strconv.Itoa(i)))
		data = append(data, sum[:]...)
	}
	return data[:size]
}

// The hashes are of what Pillow 9.4 decodes from the same blocks. They cover
// every BC7 mode with every partition, and blocks that the edges cut.
func TestBlocksAgreeWithPillow(t *testing.T) {
	const width, height = 510, 254
	for name, want := range map[string]string{
		"PF_DXT1": "5413bdfbf4ead02d710b18a291b8c8f54b8e06e62bf399b5a9f4032b1c38a157",
		"PF_DXT3": "5f8fb98e4119a4fbe84c3f9c39828d2462aa692e87240d813de521c1f2d2d73e",
		"PF_DXT5": "81b98e3203857ef023ac5311b49ac4a06700e07b7cdbe6abfa15c1fbd11a315e",
		"PF_BC5":  "f7cf08668030f39745f733b741c21d4bb49afe1229730a6f06b1f0ae90559c1e",
		"PF_BC7":  "ceb61713fe67aa8556dcdae62c782a6b4d27c030194976bcecedac4aa5babaa0",
	} {
		format := Formats[name]
		data, channels := noise(format.Size(width, height)), 4
		switch name {
		case "PF_BC5":
			channels = 2 // Pillow does not work out the third
		case "PF_BC7":
			for i := range len(data) / 16 {
				mode := i % 8
				data[16*i] = data[16*i]<<(mode+1) | 1<<mode
			}
		}
		sum := sha256.New()
		for pixel := range slices.Chunk(format.Decode(Mip{width, height, data}).(*image.NRGBA).Pix, 4) {
			sum.Write(pixel[:channels])
		}
		if got := fmt.Sprintf("%x", sum.Sum(nil)); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestChannels(t *testing.T) {
	// 0.6 and 0 leave 0.8 for the third, which is 229.5.
	twoLevels := []byte{0: 204, 8: 128, 15: 0}
	for _, c := range []struct {
		format     string
		data, want []byte
	}{
		{"PF_A8R8G8B8", []byte{1, 2, 3, 4}, []byte{3, 2, 1, 4}},
		{"PF_G8", []byte{7}, []byte{7, 7, 7, 255}},
		{"PF_V8U8", []byte{0, 0}, []byte{128, 128, 255, 255}},
		{"PF_V8U8", []byte{76, 0}, []byte{204, 128, 229, 255}},
		{"PF_V8U8", []byte{0x80, 0x7F}, []byte{0, 255, 128, 255}},
		{"PF_BC5", twoLevels, []byte{204, 128, 229, 255}},
		{"PF_NormalMap_HQ", twoLevels, []byte{128, 204, 229, 255}},
		{"PF_BC7", []byte{1: 0xFF, 15: 0xFF}, []byte{0, 0, 0, 0}},
	} {
		if got := Formats[c.format].Decode(Mip{1, 1, c.data}).(*image.NRGBA).Pix; !bytes.Equal(got, c.want) {
			t.Errorf("%s of %v: got %v, want %v", c.format, c.data, got, c.want)
		}
	}
}

func TestDDS(t *testing.T) {
	const dxt1, dx10 = 0x31545844, 0x30315844
	// The words that are not 0, by their offset, for a texture of 8x4 and two mips.
	common := map[int]uint32{0: 0x20534444, 4: 124, 12: 4, 16: 8, 28: 2, 76: 32, 108: 0x401008}
	for name, words := range map[string]map[int]uint32{
		"PF_DXT1":     {8: 0xA1007, 20: 16, 80: 4, 84: dxt1},
		"PF_BC7":      {8: 0xA1007, 20: 32, 80: 4, 84: dx10, 128: 98, 132: 3, 140: 1},
		"PF_A8R8G8B8": {8: 0x2100F, 20: 32, 80: 0x41, 88: 32, 92: 0xFF0000, 96: 0xFF00, 100: 0xFF, 104: 0xFF000000},
		"PF_G8":       {8: 0x2100F, 20: 8, 80: 0x20000, 88: 8, 92: 0xFF},
		"PF_V8U8":     {8: 0x2100F, 20: 16, 80: 0x80000, 88: 16, 92: 0xFF, 96: 0xFF00},
	} {
		want := make([]byte, 128)
		if words[84] == dx10 {
			want = make([]byte, 148)
		}
		for offset := 0; offset < len(want); offset += 4 {
			binary.LittleEndian.PutUint32(want[offset:], common[offset]|words[offset])
		}
		format := Formats[name]
		mips := []Mip{{8, 4, noise(format.Size(8, 4))}, {4, 2, noise(format.Size(4, 2))}}
		var got bytes.Buffer
		if err := format.WriteDDS(&got, mips); err != nil || !bytes.Equal(got.Bytes(), slices.Concat(want, mips[0].Data, mips[1].Data)) {
			t.Errorf("%s: got %x, %v", name, got.Bytes(), err)
		}
	}
}
