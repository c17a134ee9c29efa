package values

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/runner"
)

func TestALargePackageGivesTheSameOnTwoCores(t *testing.T) {
	const last = manyExports - 200
	p := pcctest.New("LE3")
	for i := range manyExports {
		p.Object(0, "Thing", "Actor", p.List(p.Tag("Count", "IntProperty", i)))
	}
	archive := pcctest.Open(t, p.Bytes())
	var want strings.Builder
	for i := range last {
		if fmt.Fprintln(&want, i); i == 0 {
			want.WriteString("(odd)")
		} else if i%1000 == 0 {
			want.WriteString("(damaged)")
		}
	}
	want.WriteString("(enough)")

	for _, workers := range []int{1, 2} {
		var out strings.Builder
		r := runner.Runner{Options: decompress.Options{Workers: workers}, Results: &out, Report: func(p decompress.Problem) {
			text := p.Err.Error()
			fmt.Fprintf(&out, "(%s)", text[strings.LastIndexByte(text, ' ')+1:])
		}}
		r.Each(context.Background(), make([]inputs.Input, 1), func(task *runner.Task) error {
			f := kinds.Open(archive, doc.Options{Warnings: task.Warn})
			return eachSideBySide(task, f, f.Parts(), task.Fail, func(task *runner.Task, p doc.Part, _ error, damaged func(error)) error {
				i := p.Member.Index - 1
				d, err := p.Open(task.Context)
				if err != nil {
					return err
				} else if i == last {
					return errors.New("enough")
				}
				io.WriteString(task.Out, d.Get("Count").Text()+"\n")
				if p.File.Warn(errors.New("odd")); i > 0 && i%1000 == 0 {
					damaged(errors.New("damaged"))
				}
				return nil
			})
		})
		if got := out.String(); got != want.String() {
			t.Errorf("%d workers gave %d bytes that end in %q, want %d", workers, len(got), got[max(0, len(got)-40):], want.Len())
		}
	}
}
