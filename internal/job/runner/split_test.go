package runner

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/files/inputs"
)

func TestPiecesKeepTheirOrderAndEndAtAnError(t *testing.T) {
	r, out := transcript(2)
	r.Each(context.Background(), make([]inputs.Input, 1), func(t *Task) error {
		// Each piece waits for the next one to end, so they end in reverse.
		ended := []chan struct{}{make(chan struct{}), make(chan struct{}), make(chan struct{}), make(chan struct{})}
		close(ended[3])
		return t.Split(3, 3, func(p decompress.Problem) { t.Warn(p.Err) }, func(piece *Task) error {
			defer close(ended[piece.Index])
			<-ended[piece.Index+1]
			fmt.Fprint(piece.Out, piece.Index)
			piece.Warn(errors.New("odd"))
			fmt.Fprint(piece.Out, ".")
			if piece.Index > 0 {
				return fmt.Errorf("bad %d", piece.Index)
			}
			return nil
		})
	})
	if want := "0(odd).1(odd).(bad 1)"; out.String() != want {
		t.Errorf("got %q, want %q", out, want)
	}
}
