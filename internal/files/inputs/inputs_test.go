package inputs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestAFolderIsListedOnce(t *testing.T) {
	dir := t.TempDir()
	a, b := filepath.Join(dir, "a.pac"), filepath.Join(dir, "b.pac")
	write(t, a, samples.Read(t, "pac/forces_onesplit.pac"))
	write(t, b, samples.Read(t, "pac/forces_onesplit.pac"))
	found := Search{}.Find(t.Context(), []string{dir, a, b})
	write(t, filepath.Join(dir, "later"), nil)
	for _, in := range found.Inputs {
		file, err := in.OpenFile(t.Context(), decompress.Options{})
		if err != nil {
			t.Fatal(err)
		}
		entries, err := fs.ReadDir(file.Options().Folder, ".")
		file.Close()
		if err != nil || len(entries) != 2 {
			t.Errorf("%s looks for its splits in a new listing: %v, %v", in.Path, entries, err)
		}
	}
	if len(found.Inputs) != 4 {
		t.Errorf("found %d inputs, want 4", len(found.Inputs))
	}
}

func TestFilesThatShareBytesInsideAreLimited(t *testing.T) {
	data := samples.SFAR("a.pcc", samples.Read(t, "pcc/le1_small.pcc"))
	const firstEntry, secondEntry = 32, 62
	copy(data[secondEntry:], data[firstEntry:secondEntry])
	path := filepath.Join(t.TempDir(), "a.sfar")
	write(t, path, data)
	for limit, want := range map[int64]error{1: decompress.ErrLimit, 1000: nil} {
		found := Search{Inside: true, Options: decompress.Options{Limits: decompress.Limits{Shared: limit}}}.Find(t.Context(), []string{path}).Inputs
		if err := found[len(found)-1].Err; !errors.Is(err, want) {
			t.Errorf("with a limit of %d: got %v, want %v", limit, err, want)
		}
	}
}

func TestAnArchiveIsOpenOnlyWhileItsMembersNeedIt(t *testing.T) {
	found := Search{Inside: true}.Find(t.Context(), []string{samples.Path("sfar/synthetic_lzma.sfar")}).Inputs
	if len(found) != 3 {
		t.Fatalf("found %v, want the archive and its two packages", found)
	}
	h := found[1].holder
	if h.archive != nil {
		t.Error("it is open before its members' turn")
	}
	for i, step := range []struct {
		in       Input
		wantOpen bool
	}{{found[1], true}, {found[2], false}, {found[1], false}} {
		archive, err := step.in.Open(t.Context(), decompress.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if err := archive.Verify(t.Context()).Err(); err != nil {
			t.Error(err)
		}
		archive.Close()
		archive.Close()
		if isOpen := h.archive != nil; isOpen != step.wantOpen {
			t.Errorf("after use %d it is open: %v", i, isOpen)
		}
	}
}

func TestNamedPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if runtime.GOOS == "windows" || exec.Command("mkfifo", path).Run() != nil {
		t.Skip("no mkfifo")
	}
	// Without a writer, only cancelling ends the wait.
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Open(ctx, path, decompress.Options{}); !errors.Is(err, context.Canceled) {
		t.Fatalf("%v, want it cancelled", err)
	}
	write(t, path, samples.Read(t, "pak/android000.png"))
	for range 2 {
		archive, err := Open(t.Context(), path, decompress.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if err := archive.Verify(t.Context()).Err(); err != nil || archive.NumMembers != 40 {
			t.Errorf("%d members, want 40: %v", archive.NumMembers, err)
		}
		archive.Close()
	}
}

func TestConfinedFollowsNoLinkOut(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	write(t, filepath.Join(dir, "a.pac"), samples.Read(t, "pac/forces_onesplit.pac"))
	write(t, filepath.Join(elsewhere, "a.pac.000"), samples.Read(t, "pac/forces_onesplit.pac.000"))
	write(t, filepath.Join(elsewhere, "b.pak"), samples.Read(t, "pak/minimal.pak"))
	for _, name := range []string{"a.pac.000", "b.pak"} {
		if err := os.Symlink(filepath.Join(elsewhere, name), filepath.Join(dir, name)); err != nil {
			t.Skip("no symbolic links:", err)
		}
	}
	for confined, want := range map[bool]struct{ inputs, warnings int }{false: {2, 0}, true: {1, 2}} {
		found := Search{Confined: confined}.Find(t.Context(), []string{dir})
		if len(found.Inputs) != want.inputs || len(found.Warnings) != want.warnings {
			t.Fatalf("confined %v: %v and %v", confined, found.Inputs, found.Warnings)
		}
		archive, err := found.Inputs[0].Open(t.Context(), decompress.Options{})
		if err == nil {
			archive.Close()
		}
		if lacksSplit := err != nil; lacksSplit != confined {
			t.Errorf("confined %v: %v", confined, err)
		}
	}
}

func TestGlobs(t *testing.T) {
	for _, c := range []struct {
		glob, name string
		want       bool
	}{
		{"*.DDS", "ui/logo.dds", true},
		{"ui/*", "ui/deep/logo.dds", false},
		{`UI\*`, "ui/logo.dds", true},
		{`ui\**\*.dds`, "ui/deep/logo.dds", true},
		{`\[old\]*`, "[old] logo.dds", true},
		{"[old] logo.dds", "[old] logo.dds", true},
		{"caf?.txt", "cafe\u0301.txt", true},
	} {
		if got := (Globs{c.glob}).Matcher()(c.name); got != c.want {
			t.Errorf("%q on %q: %v", c.glob, c.name, got)
		}
	}
}
