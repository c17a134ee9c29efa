package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/files/inputs"
)

// transcript returns a runner that puts results and problems in one text.
func transcript(workers int) (Runner, *strings.Builder) {
	out := new(strings.Builder)
	report := func(p decompress.Problem) { fmt.Fprintf(out, "(%v)", p.Err) }
	return Runner{Options: decompress.Options{Workers: workers}, Results: out, Report: report}, out
}

func TestOutputKeepsTheOrderOfTheInputs(t *testing.T) {
	r, out := transcript(3)
	// Each task waits for the next one to end, so they end in reverse.
	ended := []chan struct{}{make(chan struct{}), make(chan struct{}), make(chan struct{}), make(chan struct{})}
	close(ended[3])
	succeeded := r.Each(context.Background(), make([]inputs.Input, 3), func(t *Task) error {
		defer close(ended[t.Index])
		<-ended[t.Index+1]
		fmt.Fprint(t.Out, t.Index)
		t.Warn(errors.New("odd"))
		t.Then(func() { out.WriteString("!") })
		fmt.Fprint(t.Out, ".")
		return nil
	})
	if want := "0(odd)!.1(odd)!.2(odd)!."; out.String() != want || succeeded != 3 {
		t.Errorf("%q and %d succeeded, want %q and 3", out, succeeded, want)
	}
}

func TestABadFileDoesNotStopTheRest(t *testing.T) {
	r, out := transcript(2)
	var done atomic.Int64
	r.Progress = func(n int64) { done.Add(n) }
	found := []inputs.Input{{Err: errors.New("gone")}, {Path: "panics", Size: 10}, {Path: "fails", Size: 200}, {Path: "fine", Size: 3000}}
	succeeded := r.Each(context.Background(), found, func(t *Task) error {
		t.Advance(1, 3)
		switch t.Path {
		case "panics":
			panic("oops")
		case "fails":
			return errors.New("damaged")
		}
		_, err := t.Out.WriteString(t.Path)
		return err
	})
	if want := "(gone)(panics: a bug in kdump: oops)(damaged)fine"; out.String() != want || succeeded != 1 || done.Load() != 3210 {
		t.Errorf("%q, %d succeeded and %d bytes done, want %q, 1 and 3210", out, succeeded, done.Load(), want)
	}
}

func TestCancellingStartsNoMoreTasks(t *testing.T) {
	r, out := transcript(1)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	started := 0
	succeeded := r.Each(ctx, make([]inputs.Input, 100), func(t *Task) error {
		started++
		cancel()
		return t.Context.Err()
	})
	if started != 1 || succeeded != 0 || out.Len() > 0 {
		t.Errorf("%d started, %d succeeded, and %q", started, succeeded, out)
	}
}
