package textures

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"path"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/job/runner"
)

// pipelineMemory bounds the pixels of the textures in work, however many cores
// there are. A larger texture is worked on alone.
const pipelineMemory = 64 << 20

// A saver writes the textures of one archive side by side, and reports them in order.
type saver struct {
	*Export
	task        *runner.Task
	dir         *safe.Dir
	folder      string // within dir
	stems       map[*decompress.Member]string
	report      *report
	done, total int

	queue  []pending
	memory int64
}

type pending struct {
	texture *texture.Texture
	saved   chan []outcome
}

// An outcome is what became of one file.
type outcome struct {
	File
	isInvisible bool
	err         error
}

func (s *saver) saveAll(a *decompress.Archive, members []*decompress.Member) error {
	options := texture.Options{Game: cmp.Or(s.Game, s.Finder.Around(s.task.Path))}
	if s.PNG {
		options.Need = texture.FirstMip
	}
	err := texture.Each(s.task.Context, a, members, options, func(t *texture.Texture) error {
		s.memory += s.cost(t)
		for len(s.queue) > 0 && (len(s.queue) >= s.task.Options.Workers || s.memory > pipelineMemory) {
			s.finishOldest()
		}
		saved := make(chan []outcome, 1)
		s.queue = append(s.queue, pending{t, saved})
		if !t.HasPixels() || a.IsPackage() && s.isCopy(t) {
			saved <- nil
		} else {
			go func() { saved <- s.save(t) }()
		}
		return nil
	})
	for len(s.queue) > 0 {
		s.finishOldest()
	}
	return err
}

func (s *saver) cost(t *texture.Texture) int64 {
	if s.PNG {
		return t.PixelSize() + t.ImageSize()
	}
	return t.PixelSize()
}

// isCopy reports whether an earlier input had the texture. Cooking copies one
// into every package that uses it.
func (s *saver) isCopy(t *texture.Texture) bool {
	if !s.many {
		return false
	}
	identity := t.Identity()
	first, known := s.firstHad[identity]
	if !known {
		s.firstHad[identity] = s.task.Index
	}
	if known && first != s.task.Index {
		s.Copies++
		return true
	}
	return false
}

func (s *saver) finishOldest() {
	oldest := s.queue[0]
	s.queue[0], s.queue = pending{}, s.queue[1:]
	outcomes := <-oldest.saved
	s.memory -= s.cost(oldest.texture)
	s.done++
	s.task.Advance(int64(s.done), int64(s.total))
	s.report.addTexture(oldest.texture)
	for _, o := range outcomes {
		s.report.addFile(oldest.texture, o)
		if o.err == nil {
			s.Files++
			s.Written(s.task, o.File)
		}
	}
}

func (s *saver) save(t *texture.Texture) (outcomes []outcome) {
	file := File{
		Index: t.Index, Object: t.Object, Format: t.Format, Width: t.Width, Height: t.Height, Mips: 1,
		MissingCache: t.MissingCache, Archive: s.task.Path, Member: t.Name,
	}
	if t.Parts() > 1 {
		file.PartKind = t.PartKind()
	}
	if !s.PNG {
		file.Mips = t.Mips
		if t.Parts() > 1 {
			file.Depth, file.Layers = t.Depth, t.Layers
		}
		o := outcome{File: file}
		o.Path, o.err = s.write(s.stems[t.Member], t.WriteDDS)
		return []outcome{o}
	}
	for part := range t.Parts() {
		o := outcome{File: file}
		if t.Parts() > 1 {
			o.Part = &part
		}
		var undecodable error
		o.Path, o.err = s.write(t.PartStem(s.stems[t.Member], part), func(w io.Writer) error {
			img, err := t.Part(part)
			if err != nil {
				undecodable = err
				return err
			}
			if s.Opaque {
				texture.DropAlpha(img)
			}
			o.isInvisible = !s.Opaque && texture.IsNearlyInvisible(img)
			return texture.WritePNG(w, img)
		})
		outcomes = append(outcomes, o)
		if undecodable != nil || s.task.Context.Err() != nil {
			break // the other parts would fail alike
		}
	}
	return outcomes
}

// write makes a file whole or not at all, and returns its path.
func (s *saver) write(stem string, content func(io.Writer) error) (string, error) {
	name := path.Join(s.folder, stem+s.extension())
	file := s.dir.Create(name, -1)
	out := bufio.NewWriterSize(untilDone{s.task.Context, file}, 64<<10)
	err := content(out)
	if err == nil {
		err = out.Flush()
	}
	return s.dir.Path(name), file.Finish(err)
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
