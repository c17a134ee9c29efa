package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"image"
	"image/png"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/inputs"
)

// A rival is another program's encoder. Its shell line turns each PNG in a folder into a DDS in "out".
type rival struct {
	name, program, line string
	format              string
}

const clusterFit = "mogrify -path out -format dds -define dds:cluster-fit=true -define dds:mipmaps=0 -define dds:compression="

var (
	magickBC1 = rival{"ImageMagick BC1, cluster fit", "mogrify", clusterFit + "dxt1 %s/*.png", "BC1"}
	magickBC3 = rival{"ImageMagick BC3, cluster fit", "mogrify", clusterFit + "dxt5 -alpha on %s/*.png", "BC3"}
	nvidiaBC5 = rival{"`nvcompress -fast`", "nvcompress",
		`cd %s; for f in *.png; do nvcompress -fast -nocuda -nomips -bc5 $f ../out/${f%%png}dds || exit; done`, "BC5"}
)

// encoders measures the quality and speed of the block encoders on real pictures.
// Both sides read PNG files and write DDS files.
func (b *bench) encoders() {
	if _, err := os.Stat(b.corpus); err != nil {
		log.Print("bench: no real pictures; give the folder of real packages with -corpus")
		return
	}
	b.writePictures()
	rivals := map[rival]encoding{}
	for _, c := range []struct {
		format, folder string
		channels       int
		rival          rival
	}{
		{"BC1", "opaque", 3, magickBC1},
		{"BC3", "colour", 4, magickBC3},
		{"BC7", "colour", 4, magickBC3},
		{"BC5", "normal", 2, nvidiaBC5},
	} {
		format, paths := pixels.Named(c.format), must(filepath.Glob(filepath.Join(b.dir, c.folder, "*.png")))
		if len(paths) == 0 {
			log.Printf("bench: the corpus has no pictures for %s", c.format)
			continue
		}
		b.shell("rm -rf out && mkdir out")
		seconds := b.compare(timed(func() { b.encodeFiles(paths, format) }))[0]
		ours := encoding{seconds, b.psnr(paths, format, c.channels)}
		work := fmt.Sprintf("Encode %d pictures as %s", len(paths), c.format)
		if _, err := exec.LookPath(c.rival.program); err != nil {
			row(work, ours.String(), c.rival.name, c.rival.program+" is not installed", "")
			continue
		}
		// A rival runs only once, since it can take a minute.
		theirs, hasRun := rivals[c.rival]
		if !hasRun {
			b.shell("rm out/*")
			theirs.seconds = timed(func() { b.shell(fmt.Sprintf(c.rival.line, c.folder)) })()
			theirs.psnr = b.psnr(paths, pixels.Named(c.rival.format), c.channels)
			rivals[c.rival] = theirs
		}
		row(work, ours.String(), c.rival.name, theirs.String(),
			fmt.Sprintf("%+.2f dB, at %s its speed", ours.psnr-theirs.psnr, times(theirs.seconds/ours.seconds)))
	}
}

// An encoding is how one side did on all the pictures.
type encoding struct{ seconds, psnr float64 }

func (e encoding) String() string { return fmt.Sprintf("%.2f dB, %s", e.psnr, ms(e.seconds)) }

// writePictures fills the folders "normal", "colour" and "opaque" (the same without alpha) with
// the corpus's larger textures. Halving them removes the traces of their earlier compression.
func (b *bench) writePictures() {
	const leastSide = 256
	b.shell("mkdir normal colour opaque")
	seen := map[[sha256.Size]byte]bool{}
	b.eachTexture(func(t *texture.Texture) {
		format := cmp.Or(pixels.Formats[t.Format], pixels.Named(t.Format))
		if format == nil || format.Float || min(t.Width, t.Height) < leastSide {
			return
		}
		half := toBytes(must(pixels.Filter{}.Halve(context.Background(), must(t.Image(0, 0, 0)), 0)))
		sum := sha256.Sum256(half.Pix)
		if seen[sum] {
			return
		}
		seen[sum] = true
		save := func(folder string) {
			var file bytes.Buffer
			check(texture.WritePNG(&file, half))
			check(os.WriteFile(filepath.Join(b.dir, folder, fmt.Sprint(len(seen), ".png")), file.Bytes(), 0o666))
		}
		if format.TwoChannels {
			save("normal")
			return
		}
		save("colour")
		texture.DropAlpha(half)
		save("opaque")
	})
}

// eachTexture visits the textures of the real packages, and of the PAC archives beside their folder.
func (b *bench) eachTexture(visit func(*texture.Texture)) {
	ctx := context.Background()
	found := inputs.Search{}.Find(context.Background(), []string{filepath.Join(b.corpus, "..", "pac"), b.corpus}).Inputs
	for _, in := range found {
		archive, err := inputs.Open(ctx, in.Path, decompress.Options{})
		if err != nil {
			continue // the corpus also has caches, and samples of what must be refused
		}
		check(texture.Each(ctx, archive, texture.Members(archive), texture.Options{Need: texture.FirstMip}, func(t *texture.Texture) error {
			visit(t)
			return nil
		}))
		check(archive.Close())
	}
}

func toBytes(img image.Image) *image.NRGBA {
	format := pixels.Named("RGBA8")
	return format.Decode(must(format.Encode(context.Background(), img, 0))).(*image.NRGBA)
}

func readPNG(path string) image.Image {
	return must(png.Decode(bytes.NewReader(must(os.ReadFile(path)))))
}

func (b *bench) ddsOf(pngPath string) string {
	return filepath.Join(b.dir, "out", strings.TrimSuffix(filepath.Base(pngPath), "png")+"dds")
}

func (b *bench) encodeFiles(paths []string, format *pixels.Format) {
	for _, path := range paths {
		var file bytes.Buffer
		check(format.WriteDDS(&file, []pixels.Mip{must(format.Encode(context.Background(), readPNG(path), 0))}))
		check(os.WriteFile(b.ddsOf(path), file.Bytes(), 0o666))
	}
}

// psnr compares the first channels of the pictures with their DDS files, over all pixels together.
func (b *bench) psnr(paths []string, format *pixels.Format, channels int) float64 {
	var squares, count float64
	for _, path := range paths {
		want, file := toBytes(readPNG(path)), must(os.ReadFile(b.ddsOf(path)))
		width, height := want.Rect.Dx(), want.Rect.Dy()
		blocks := file[int64(len(file))-format.Size(width, height):] // the file has one mip, at its end
		got := format.Decode(pixels.Mip{Width: width, Height: height, Data: blocks}).(*image.NRGBA)
		for i, level := range want.Pix {
			if i%4 < channels {
				miss := float64(level) - float64(got.Pix[i])
				squares, count = squares+miss*miss, count+1
			}
		}
	}
	return 10 * math.Log10(255*255*count/squares)
}
