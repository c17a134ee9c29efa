package merge_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/modtest"
	"example.com/kdump/internal/job/merge"
)

func TestPickSettlesEachConflictByItself(t *testing.T) {
	files, names := map[string]string{}, []string{}
	for i := range 20 {
		names = append(names, fmt.Sprint("m", i))
		files["mods/"+names[i]+"/mod.ini"] = modtest.ModINI(".")
		files["mods/"+names[i]+"/raw/a.bin"], files["mods/"+names[i]+"/raw/b.bin"] = "\x01a"+names[i], "\x01b"+names[i]
	}
	files["image/x64/raw/a.bin"], files["image/x64/raw/b.bin"], files["mods/ModsDB.ini"] = "\x01", "\x01", modtest.ModsDB(names...)
	game := modtest.Write(t, files)
	picks := map[string]string{"a.bin": filepath.Join(game, "mods", "m7")}
	var open []string
	job := merge.Job{
		Base: game, Output: filepath.Join(game, "mods", "all"),
		Pick:        func(c merge.Conflict) string { return picks[c.Name] },
		Written:     func(merge.Result) {},
		Conflicting: func(c merge.Conflict) { open = append(open, c.Name) },
	}
	job.Runner.Report = func(p decompress.Problem) { t.Error(p.Err) }
	if summary, err := job.Run(t.Context()); err != nil || summary.Written > 0 || !slices.Equal(open, []string{"b.bin"}) {
		t.Fatalf("got %+v and %v, with %q open", summary, err, open)
	}
	picks["b.bin"] = filepath.Join(game, "mods", "m12")
	if summary, err := job.Run(t.Context()); err != nil || summary.Mod == nil {
		t.Fatalf("got %+v and %v", summary, err)
	}
	for name, want := range map[string]string{"a.bin": "\x01am7", "b.bin": "\x01bm12"} {
		if got, err := os.ReadFile(filepath.Join(job.Output, "raw", name)); string(got) != want {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, want)
		}
	}
}
