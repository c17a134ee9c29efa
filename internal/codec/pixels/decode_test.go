package pixels

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"reflect"
	"slices"
	"strconv"
	"testing"
)

func named(name string) *Format { return cmp.Or(Formats[name], Named(name)) }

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
		"BC4":     "cd66ccd7b8d8f3ccc891a945058833717c793f16a0e08ebca5f7b7c62be47533",
		"PF_BC7":  "ceb61713fe67aa8556dcdae62c782a6b4d27c030194976bcecedac4aa5babaa0",
	} {
		format := named(name)
		data, channels := noise(format.Size(width, height)), 4
		switch name {
		case "BC4":
			channels = 1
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
		{"PF_R8G8B8", []byte{1, 2, 3}, []byte{3, 2, 1, 255}},
		{"BGRX8", []byte{1, 2, 3, 4}, []byte{3, 2, 1, 255}},
		{"A8", []byte{9}, []byte{0, 0, 0, 9}},
		{"RG8", []byte{1, 2}, []byte{1, 2, 0, 255}},
		{"B5G6R5", []byte{0x1F, 0x04}, []byte{0, 130, 255, 255}},
		{"BC4", twoLevels[:8], []byte{204, 204, 204, 255}},
		{"BC4_SNORM", []byte{0: 0x81, 7: 0}, []byte{1, 1, 1, 255}},
		// X is the first of six blends from 70 to -70, which is 50. Y is the second of four from -50 to 50.
		{"BC5_SNORM", []byte{70, 256 - 70, 2, 8: 256 - 50, 50, 3, 15: 0}, []byte{178, 118, 244, 255}},
		{"PF_BC7", []byte{1: 0xFF, 15: 0xFF}, []byte{0, 0, 0, 0}},
	} {
		if got := named(c.format).Decode(Mip{1, 1, c.data}).(*image.NRGBA).Pix; !bytes.Equal(got, c.want) {
			t.Errorf("%s of %v: got %v, want %v", c.format, c.data, got, c.want)
		}
	}
}

func TestDeepChannels(t *testing.T) {
	for _, c := range []struct {
		format string
		data   []byte
		want   color.NRGBA64
	}{
		// 1023, 1, 512 and 1, from the lowest bits.
		{"PF_A2B10G10R10", []byte{0xFF, 0x07, 0x00, 0x60}, color.NRGBA64{0xFFFF, 64, 32800, 0x5555}},
		{"PF_A16B16G16R16_UNORM", []byte{1, 2, 3, 4, 5, 6, 0, 0}, color.NRGBA64{0x201, 0x403, 0x605, 0}},
		// 0.5, -1, 2 and 0.25. Half of 255 is 0x7F.80.
		{"RGBA16F", []byte{0, 0x38, 0, 0xBC, 0, 0x40, 0, 0x34}, color.NRGBA64{0x7F80, 0, 0xFFFF, 0x3FC0}},
		{"R32F", []byte{0, 0, 0, 0x3F}, color.NRGBA64{0x7F80, 0x7F80, 0x7F80, 0xFFFF}},
		// 1, 0.5 and 0.25, with the exponents 15, 14 and 13.
		{"RG11B10F", binary.LittleEndian.AppendUint32(nil, 15<<6|14<<17|13<<27), color.NRGBA64{0xFFFF, 0x7F80, 0x3FC0, 0xFFFF}},
	} {
		if got := named(c.format).Decode(Mip{1, 1, c.data}).At(0, 0); got != c.want {
			t.Errorf("%s: got %x, want %x", c.format, got, c.want)
		}
	}
}

func TestPalette(t *testing.T) {
	format := Named("P8").WithPalette([]byte{4: 1, 2, 3, 4, 1020: 5, 6, 7, 8})
	if got := format.Decode(Mip{2, 1, []byte{255, 1}}).(*image.NRGBA).Pix; !bytes.Equal(got, []byte{5, 6, 7, 8, 1, 2, 3, 4}) {
		t.Errorf("got %v", got)
	}
}

// hashOfHalves takes a BC6H mip as three little-endian floats a pixel.
func hashOfHalves(f *Format, mip Mip) string {
	all := make([][3]uint16, mip.Width*mip.Height)
	f.eachHalfPixel(mip, func(i int, halves [3]uint16) { all[i] = halves })
	data, _ := binary.Append(nil, binary.LittleEndian, all)
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// The hashes are of what Mesa 22.3 decodes from the same blocks, which have every mode.
func TestBC6HAgreesWithMesa(t *testing.T) {
	for name, want := range map[string]string{
		"BC6H":        "0f3555a6193c13641853fd7e4568eb3406befaffcd42d9e86ffe94ea4659facb",
		"BC6H_SIGNED": "a0c868d8a2c19d53e582b24a35f078fbf40d4101ca5faf823375ec627a84a6f9",
	} {
		if got := hashOfHalves(Named(name), Mip{256, 256, noise(256 * 256)}); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func FuzzFormats(f *testing.F) {
	formats := append(slices.Clone(table), yFirst)
	for i := range formats {
		f.Add(uint8(i), uint8(i), uint8(4), noise(200))
	}
	f.Fuzz(func(t *testing.T, number, width, height uint8, data []byte) {
		format := formats[int(number)%len(formats)]
		mip := Mip{Width: int(width%9) + 1, Height: int(height%9) + 1}
		mip.Data = make([]byte, format.Size(mip.Width, mip.Height))
		copy(mip.Data, data)
		img := format.Decode(mip)
		if img.Bounds() != image.Rect(0, 0, mip.Width, mip.Height) {
			t.Fatalf("%s: %dx%d became %v", format.Name, mip.Width, mip.Height, img.Bounds())
		}
		if !format.CanEncode() {
			return
		}
		again := encode(t, format, img)
		if len(again.Data) != len(mip.Data) {
			t.Fatalf("%s: %d bytes became %d", format.Name, len(mip.Data), len(again.Data))
		}
		if format.side == 1 && !format.Float && !reflect.DeepEqual(format.Decode(again), img) {
			t.Errorf("%s: %x became %x", format.Name, mip.Data, again.Data)
		}
	})
}
