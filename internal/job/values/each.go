package values

import (
	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/job/runner"
)

const (
	// manyExports is the size from which a package gains from a second core.
	manyExports = 4096
	// readers is how many work on one package. Each has caches and a shared limit of its own.
	readers = 2
	// pieceSize is few enough exports that their output can wait for its turn.
	pieceSize = 128
	// heldBytes is how much is read before it is worked on.
	heldBytes = 16 << 20
)

// A Visit is the work on one part. It writes to task's Out, and tells damaged of faults.
type Visit func(task *runner.Task, p doc.Part, unreadable error, damaged func(error)) error

// Each is [doc.File.Each] for a task's file, which must have no pending changes. The exports
// of a large package are visited side by side, but results, faults and warnings keep their order.
func Each(task *runner.Task, f *doc.File, parts []doc.Part, damaged func(error), visit Visit) error {
	if len(parts) < manyExports || !f.Original.IsPackage() || !task.HasIdleCore() {
		return f.Each(task.Context, parts, func(p doc.Part, unreadable error) error { return visit(task, p, unreadable, damaged) })
	}
	b := batch{task: task, file: f, damaged: damaged, visit: visit, idle: make(chan *doc.File, readers)}
	for range readers {
		b.idle <- f.Fresh()
	}
	if err := f.Each(task.Context, parts, b.add); err != nil {
		return err
	}
	return b.flush()
}

// A batch is parts that have been read and wait to be visited.
type batch struct {
	task    *runner.Task
	file    *doc.File
	damaged func(error)
	visit   Visit
	idle    chan *doc.File // each is for one goroutine at a time

	parts      []doc.Part
	unreadable []error
	size       int64
}

func (b *batch) add(p doc.Part, unreadable error) error {
	b.parts, b.unreadable = append(b.parts, p), append(b.unreadable, unreadable)
	if b.size += p.Member.Size; b.size < heldBytes {
		return nil
	}
	return b.flush()
}

func (b *batch) flush() error {
	err := b.task.Split((len(b.parts)+pieceSize-1)/pieceSize, readers, b.report, b.visitPiece)
	b.parts, b.unreadable, b.size = nil, nil, 0
	return err
}

func (b *batch) report(p decompress.Problem) {
	if p.Warning {
		b.file.Warn(p.Err) // once, even if both readers have met it
	} else {
		b.damaged(p.Err)
	}
}

func (b *batch) visitPiece(piece *runner.Task) error {
	f := <-b.idle
	defer func() { b.idle <- f }()
	f.Warnings = piece.Warn
	damaged := func(err error) {
		if err != nil {
			piece.Fail(err)
		}
	}
	for i := piece.Index * pieceSize; i < min((piece.Index+1)*pieceSize, len(b.parts)); i++ {
		p := b.parts[i]
		p.File = f
		if err := piece.Context.Err(); err != nil {
			return err
		}
		if err := b.visit(piece, p, b.unreadable[i], damaged); err != nil {
			return err
		}
	}
	return nil
}
