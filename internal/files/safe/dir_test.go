package safe

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// write gives the content at once, or in two parts, which takes a temporary name.
func write(d *Dir, name string, inParts bool, failed error) error {
	f := d.Create(name, 3)
	parts := []string{"new"}
	if inParts {
		parts = []string{"n", "ew"}
	}
	for _, part := range parts {
		if _, err := f.Write([]byte(part)); err != nil {
			return f.Finish(err)
		}
	}
	return f.Finish(failed)
}

func TestWhatIsReplaced(t *testing.T) {
	errCut := errors.New("cut")
	for _, c := range []struct {
		name    string
		force   bool
		failed  error
		wantErr bool
		content string // of name afterwards
	}{
		{"a/b/fresh", false, nil, false, "new"},
		{"fresh", false, errCut, true, ""},
		{"old", false, nil, true, "old"},
		{"old", true, nil, false, "new"},
		{"old", true, errCut, true, "old"},
		{"input", true, nil, true, "old"},
		{"link", false, nil, true, "old"},
		{"link", true, nil, false, "new"},
		{"hardlink", true, nil, false, "new"},
		{"away/fresh", true, nil, true, ""},
	} {
		for _, inParts := range []bool{false, true} {
			top, outside := t.TempDir(), t.TempDir()
			victim := filepath.Join(outside, "victim")
			for _, path := range []string{filepath.Join(top, "old"), filepath.Join(top, "input"), victim} {
				os.WriteFile(path, []byte("old"), 0o666)
			}
			err := errors.Join(os.Symlink(victim, filepath.Join(top, "link")), os.Symlink(outside, filepath.Join(top, "away")),
				os.Link(victim, filepath.Join(top, "hardlink")))
			if err != nil {
				t.Skip(err)
			}
			input, _ := os.Stat(filepath.Join(top, "input"))
			d, err := Open(top, Options{Force: c.force, Keep: []fs.FileInfo{input}})
			if err != nil {
				t.Fatal(err)
			}
			err = write(d, c.name, inParts, c.failed)
			d.Close()
			content, _ := os.ReadFile(filepath.Join(top, c.name))
			spared, _ := os.ReadFile(victim)
			leftovers, _ := filepath.Glob(filepath.Join(top, ".kdump*"))
			if err != nil != c.wantErr || string(content) != c.content || string(spared) != "old" || len(leftovers) > 0 {
				t.Errorf("%+v, in parts %v: got %v, %q, %q outside, and %v", c, inParts, err, content, spared, leftovers)
			}
		}
	}
}
