package pixels

import (
	"context"
	"image"
	"runtime"

	"golang.org/x/sync/errgroup"

	"example.com/kdump/internal/base/fault"
)

// CanEncode reports whether Encode can write the format.
func (f *Format) CanEncode() bool { return f.encode != nil || f.layout != nil }

// Encode stores an image in the format. Its bytes do not depend on the number of
// workers, where 0 is one for each core. A format with one channel keeps the
// brightness, and BC1 makes a pixel clear if its alpha is under a half.
func (f *Format) Encode(ctx context.Context, img image.Image, workers int) (Mip, error) {
	width, height := img.Bounds().Dx(), img.Bounds().Dy()
	if !f.CanEncode() {
		return Mip{}, fault.Unsupported("there is no encoder for %s", f.Name)
	}
	if min(width, height) < 1 || max(width, height) > MaxSide {
		return Mip{}, fault.Unsupported("no texture is %dx%d", width, height)
	}
	data, rowSize := make([]byte, f.Size(width, height)), int(f.Size(width, 1))
	err := eachRow(ctx, f.blocks(height), workers, func() func(int) {
		strip := make([]deepPixel, f.side*width)
		return func(row int) {
			// Beyond the image, a block repeats the pixels that it has.
			rows := min(f.side, height-row*f.side)
			for y := range f.side {
				readRow(strip[y*width:][:width], img, row*f.side+y%rows)
			}
			f.encodeStrip(data[row*rowSize:][:rowSize], strip, width)
		}
	})
	if err != nil {
		return Mip{}, err
	}
	return Mip{width, height, data}, nil
}

// encodeStrip encodes one row of blocks.
func (f *Format) encodeStrip(dst []byte, strip []deepPixel, width int) {
	if f.layout != nil {
		for x, p := range strip {
			f.layout.encode(dst[x*f.blockSize:], p)
		}
		return
	}
	var b block
	for left := 0; left < width; left += 4 {
		for x := range 4 {
			column := strip[left+x%min(4, width-left):]
			for y := range 4 {
				b[4*y+x] = column[y*width].rounded()
			}
		}
		f.encode(dst[left/4*f.blockSize:][:f.blockSize], &b)
	}
}

// eachRow deals out rows to workers. Each calls newWorker once, which can give it buffers of its own.
func eachRow(ctx context.Context, rows, workers int, newWorker func() func(row int)) error {
	if workers < 1 {
		workers = runtime.GOMAXPROCS(0)
	}
	var group errgroup.Group
	for first := range min(workers, rows) {
		group.Go(func() error {
			work := newWorker()
			for row := first; row < rows && ctx.Err() == nil; row += workers {
				work(row)
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
