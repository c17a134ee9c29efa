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
	pieceSize = 64
	// heldBytes is how much is read before it is worked on.
	heldBytes = 16 << 20
)

// A visitor does the work on one part. It writes to task's Out, and tells damaged of faults.
type visitor func(task *runner.Task, p doc.Part, unreadable error, damaged func(error)) error

func eachInTurn(task *runner.Task, f *doc.File, parts []doc.Part, damaged func(error), visit visitor) error {
	return f.Each(task.Context, parts, func(p doc.Part, unreadable error) error { return visit(task, p, unreadable, damaged) })
}

// eachSideBySide is eachInTurn on two cores, if the file is a large package. It must
// have no pending changes. Results, faults and warnings keep their order.
func eachSideBySide(task *runner.Task, f *doc.File, parts []doc.Part, damaged func(error), visit visitor) error {
	if len(parts) < manyExports || !f.Original.IsPackage() || !task.HasIdleCore() {
		return eachInTurn(task, f, parts, damaged, visit)
	}
	b := batch{task: task, file: f, damaged: damaged, visit: visit}
	for i := range b.readers {
		b.readers[i] = f.Fresh()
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
	visit   visitor
	readers [readers]*doc.File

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

// flush deals the pieces to the readers in turn. Each takes its own in order, so
// that what it warns of and where it meets a limit do not depend on timing.
func (b *batch) flush() error {
	ended := make([]chan struct{}, (len(b.parts)+pieceSize-1)/pieceSize)
	for i := range ended {
		ended[i] = make(chan struct{})
	}
	err := b.task.Split(len(ended), 3*readers, b.report, func(piece *runner.Task) error {
		defer close(ended[piece.Index])
		if piece.Index >= readers {
			<-ended[piece.Index-readers]
		}
		return b.visitPiece(piece, b.readers[piece.Index%readers])
	})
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

func (b *batch) visitPiece(piece *runner.Task, f *doc.File) error {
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
