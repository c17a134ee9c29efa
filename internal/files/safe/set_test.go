package safe

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/kdump/internal/base/mishap"
)

type contents map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// enter makes a new folder with these files the working one.
func (c contents) enter(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range c {
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		must(t, os.WriteFile(name, []byte(text), 0o666))
	}
}

func found(t *testing.T, withOwn bool) contents {
	c := contents{}
	must(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && (withOwn || !IsOwn(entry.Name())) {
			data, _ := os.ReadFile(name)
			c[name] = string(data)
		}
		return err
	}))
	return c
}

// writeSet gives a main file and two beside it the text "newer".
func writeSet(ctx context.Context, main string) error {
	set, err := Begin(ctx, main)
	if err != nil {
		return err
	}
	defer set.Discard()
	_, err0 := set.Beside("a.000")
	_, err1 := set.Beside("a.001")
	if err := errors.Join(err0, err1); err != nil {
		return err
	}
	for _, f := range set.Files() {
		if _, err := f.WriteAt([]byte("newer"), 0); err != nil {
			return err
		}
	}
	return set.Commit(ctx)
}

var newer = contents{"d/a": "newer", "d/a.000": "newer", "d/a.001": "newer", table: tableOf(5)}

// killedAfter lets work do n renames and removals, and then nothing more.
func killedAfter(n int, work func()) (killed bool) {
	defer mishap.Install(func(op mishap.Op) error {
		if op == mishap.Rename || op == mishap.Remove {
			n--
		}
		if n < 0 {
			return errors.New("killed")
		}
		return nil
	})()
	work()
	return n < 0
}

func TestKillAtEveryStep(t *testing.T) {
	for _, old := range []contents{{"d/a": "old", "d/a.000": "old 0", table: tableOf(3)}, {"d/a.000": "stale"}} {
		if testing.Short() && old["d/a"] == "" {
			continue
		}
		sawNone := false
		for step, killed := 0, true; killed; step++ {
			old.enter(t)
			newer := maps.Clone(newer)
			if old[table] == "" {
				delete(newer, table)
			}
			killed = killedAfter(step, func() { writeSet(t.Context(), "d/a") })
			isWhole := func() bool { return maps.Equal(found(t, false), old) || maps.Equal(found(t, false), newer) }
			if !isWhole() {
				sawNone = true
				if exists("d/a") || Interrupted("d/a") == nil {
					t.Fatalf("step %d: a reader is not kept from %v", step, found(t, false))
				}
			}
			// Recovery is killed too, later each time.
			for again := 1; killedAfter(again, func() { Recover(t.Context(), ".") }); {
				again++
			}
			if !isWhole() || Interrupted("d/a") != nil {
				t.Fatalf("step %d: recovered to %v", step, found(t, true))
			}
			must(t, writeSet(t.Context(), "d/a"))
			for name := range found(t, true) {
				if newer[name] == "" && !strings.HasSuffix(name, ".tmp") && name != stemOf(table)+".lock" { // the next process sweeps those
					t.Fatalf("step %d: %s is left", step, name)
				}
			}
		}
		if !sawNone {
			t.Error("no kill came in the middle of the swap")
		}
	}
}

func TestRecoverySparesAFilePutThereSince(t *testing.T) {
	contents{"d/a": "old", "d/a.000": "old 0"}.enter(t)
	killedAfter(3, func() { writeSet(t.Context(), "d/a") })
	must(t, os.WriteFile("d/a", []byte("from a backup"), 0o666))
	before := found(t, false)
	if _, err := Recover(t.Context(), "d/a"); err == nil || !strings.Contains(err.Error(), "was replaced since") {
		t.Errorf("error %v", err)
	}
	if after := found(t, false); !maps.Equal(after, before) {
		t.Errorf("%v became %v", before, after)
	}
}

func TestJournalCannotRemoveAFileElsewhere(t *testing.T) {
	contents{"d/other": "", "victim": "12345"}.enter(t)
	plantJournal(t, "d/a", entry{"a", false, 5}, entry{"../victim", false, 5})
	if _, err := Recover(t.Context(), "d/a"); err == nil || !exists("victim") {
		t.Errorf("error %v, with %v", err, found(t, false))
	}
}

func TestOneSetAtATime(t *testing.T) {
	contents{table: tableOf(0)}.enter(t)
	first, err := Begin(t.Context(), "d/a")
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := Begin(ctx, "d/A"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second set began beside the first: %v", err)
	}
	done := make(chan error)
	go func() { done <- writeSet(t.Context(), "d/a") }()
	first.Discard()
	must(t, <-done)
	if got := found(t, true); !maps.Equal(got, newer) {
		t.Errorf("found %v", got)
	}
}

func TestAnotherProgramsChangeIsKept(t *testing.T) {
	contents{"a": "old"}.enter(t)
	set, err := Begin(t.Context(), "a")
	must(t, err)
	must(t, os.WriteFile("a", []byte("theirs"), 0o666))
	err = set.Commit(t.Context())
	set.Discard()
	if got := found(t, true); !errors.Is(err, ErrChanged) || !maps.Equal(got, contents{"a": "theirs"}) {
		t.Errorf("error %v, with %v", err, got)
	}
}

func TestLinkIsFollowedOnce(t *testing.T) {
	for _, old := range []contents{{"d/a": "old"}, {}} {
		old[table], old["foreign"], old["d/x"] = tableOf(0), "foreign", ""
		old.enter(t)
		os.Symlink("d/a", "link")
		os.Symlink("../foreign", "d/a.000")
		if !exists("link") {
			t.Skip("no symbolic links")
		}
		must(t, writeSet(t.Context(), "link"))
		want := maps.Clone(newer)
		want["foreign"], want["d/x"] = "foreign", ""
		if got := found(t, true); !maps.Equal(got, want) {
			t.Errorf("found %v", got)
		}
	}
}

func TestSweepSparesLivingRuns(t *testing.T) {
	ended := exec.Command(os.Args[0], "-test.run=^$")
	must(t, ended.Run())
	const random = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	name := func(pid int) string { return fmt.Sprintf(".kdump-%d-%s-1.tmp", pid, random) }
	spared := contents{tempName(): "", ".kdump-notes.tmp": "", "a": ""}
	if parent := os.Getppid(); parent != 0 { // as it is under Wine
		spared[name(parent)] = ""
	}
	all := contents{name(ended.Process.Pid): "", name(os.Getpid()): "", ".kdump-" + random + ".tmp": "", stemOf("a") + ".lock": ""}
	maps.Copy(all, spared)
	all.enter(t)
	dir, err := Open(".", Options{})
	must(t, err)
	dir.Close()
	if got := found(t, true); !maps.Equal(got, spared) {
		t.Errorf("found %v, want %v", got, spared)
	}
}

// Abandon blocks all later writing, so it needs a process of its own.
func TestAbandonLeavesOnlyWholeFiles(t *testing.T) {
	if folder := os.Getenv("KDUMP_ABANDON_IN"); folder != "" {
		dir, err := Open(folder, Options{})
		must(t, err)
		dir.Create("whole", 3).Write([]byte("all"))
		dir.Create("half", 6).Write([]byte("som"))
		_, err = Begin(t.Context(), filepath.Join(folder, "set"))
		must(t, err)
		Abandon()
		return
	}
	self, err := os.Executable()
	must(t, err)
	contents{}.enter(t)
	child := exec.Command(self, "-test.run=^TestAbandon")
	child.Env = append(os.Environ(), "KDUMP_ABANDON_IN=.")
	must(t, child.Run())
	if got := found(t, true); !maps.Equal(got, contents{"whole": "all"}) {
		t.Errorf("found %v", got)
	}
}
