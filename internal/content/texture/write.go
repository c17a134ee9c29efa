package texture

import (
	"bufio"
	"context"
	"image/png"
	"io"
	"math"
	"path"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/files/safe"
)

// FileNames returns a distinct file name for each texture: its member name with
// the given extension in place of its class.
func FileNames(textures []*decompress.Member, extension string) map[*decompress.Member]string {
	stored := make([]membername.Stored, len(textures))
	for i, m := range textures {
		stored[i] = membername.Split(strings.TrimSuffix(m.Name, path.Ext(m.Name)) + extension)
	}
	names := make(map[*decompress.Member]string, len(textures))
	for i, name := range membername.Assign(stored) {
		names[textures[i]] = name
	}
	return names
}

// An Encoding writes a texture that has mips.
type Encoding func(*Texture, io.Writer) error

// DDS is the Encoding of all the mips, as they are.
func DDS(t *Texture, w io.Writer) error { return pixels.Formats[t.Format].WriteDDS(w, t.Mips) }

// PNG returns the Encoding of the largest mip, if it decodes to at most limit bytes.
func PNG(limit int64) Encoding {
	limit = min(limit, math.MaxInt)
	return func(t *Texture, w io.Writer) error {
		if size := t.decodedSize(); size > limit {
			return fault.OverLimit("tables", limit, "its pixels take %d bytes", size)
		}
		encoder := png.Encoder{CompressionLevel: png.BestSpeed}
		return encoder.Encode(w, pixels.Formats[t.Format].Decode(t.Mips[0]))
	}
}

// decodedSize returns the bytes that the largest mip takes as RGBA.
func (t *Texture) decodedSize() int64 {
	if len(t.Mips) == 0 {
		return 0
	}
	return 4 * int64(t.Mips[0].Width) * int64(t.Mips[0].Height)
}

// Save writes the file whole or not at all.
func (t *Texture) Save(ctx context.Context, dir *safe.Dir, name string, encode Encoding) error {
	file := dir.Create(name, -1)
	out := bufio.NewWriterSize(untilDone{ctx, file}, 64<<10)
	err := encode(t, out)
	if err == nil {
		err = out.Flush()
	}
	return file.Finish(err)
}

// untilDone lets an interruption end the encoding of a large image.
type untilDone struct {
	ctx context.Context
	io.Writer
}

func (w untilDone) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}
