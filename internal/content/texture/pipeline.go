package texture

import (
	"context"

	"example.com/kdump/decompress"
)

// pipelineMemory bounds the pixels of the textures in work, however many cores
// there are. A larger texture is worked on alone.
const pipelineMemory = 64 << 20

// SaveAll reads textures as Each does, and calls save for those that have mips,
// on up to workers goroutines. It calls done for every texture, in order and on
// the caller's goroutine, with what save returned.
func SaveAll(ctx context.Context, a *decompress.Archive, members []*decompress.Member, o Options, workers int,
	save func(*Texture) error, done func(*Texture, error)) error {
	type job struct {
		texture *Texture
		saved   chan error
	}
	var queue []job
	var memory int64
	finishOldest := func() {
		oldest := queue[0]
		queue[0], queue = job{}, queue[1:]
		done(oldest.texture, <-oldest.saved)
		memory -= oldest.texture.decodedSize()
	}
	err := Each(ctx, a, members, o, func(t *Texture) error {
		for memory += t.decodedSize(); len(queue) > 0 && (len(queue) >= workers || memory > pipelineMemory); {
			finishOldest()
		}
		saved := make(chan error, 1)
		if queue = append(queue, job{t, saved}); len(t.Mips) == 0 {
			saved <- nil
		} else {
			go func() { saved <- save(t) }()
		}
		return nil
	})
	for len(queue) > 0 {
		finishOldest()
	}
	return err
}
