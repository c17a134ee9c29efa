//go:build sweep

package hostile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/diff"
	"example.com/kdump/internal/job/merge"
	"example.com/kdump/internal/job/runner"
	"example.com/kdump/internal/write"
)

// exerciseJobs takes a damaged copy of a file through diff, merge and the writer. They may
// refuse it, but what they write must open.
func exerciseJobs(t *testing.T, sound, damaged []byte) {
	dir, err := os.MkdirTemp("", "jobs")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	base, mod, out := filepath.Join(dir, "base"), filepath.Join(dir, "mod"), filepath.Join(dir, "out")
	if os.WriteFile(base, sound, 0o666) != nil || os.WriteFile(mod, damaged, 0o666) != nil {
		t.Fatal("cannot write the files")
	}
	ctx, options := t.Context(), decompress.Options{Salvage: true, Workers: 1, Limits: decompress.Limits{Shared: 1 << 20}}
	report := func(p decompress.Problem) {
		if strings.Contains(p.Err.Error(), "a bug in kdump") { // a panic that the runner has caught
			t.Error(p.Err)
		}
	}
	_ = diff.Job{Options: options, Deep: true, Report: report}.Compare(ctx, inputs.Named(base), inputs.Named(mod), func(diff.Finding) {})

	archive, err := options.Open(mod)
	if err != nil || archive.MemberSize > 4<<20 {
		return
	}
	defer archive.Close()
	// One member gets another size, so that the writer lays all out anew.
	f := kinds.Open(archive, kinds.Opener{}.Options(mod, nil))
	if parts := f.Parts(); len(parts) > 0 && archive.HasMembers() {
		data, _ := parts[0].Bytes(ctx)
		parts[0].Store(append(data, 0))
	}
	if _, err := write.Save(ctx, f.Draft, out, write.Options{}); err != nil {
		return
	}
	job := merge.Job{
		Base: base, Mods: []string{mod, out}, Output: filepath.Join(dir, "merged"), Prefer: merge.First,
		Runner: runner.Runner{Options: options, Report: report}, Conflicting: func(merge.Conflict) {},
		Written: func(r merge.Result) {
			merged, err := options.Open(r.Output)
			if err != nil {
				t.Fatalf("merge wrote what does not open: %v", err)
			}
			merged.Close()
		},
	}
	_, _ = job.Run(ctx)
}
