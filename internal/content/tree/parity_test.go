//go:build parity

// These tests need Node.js and the compiler, so "make check" runs them and "make test" does not.

package tree

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/kdump/internal/dev/samples"
)

func script(name string, args ...string) *exec.Cmd {
	args = append([]string{filepath.Join(samples.Root(), "cmd", "ksygen", "js", name)}, args...)
	node := exec.Command("node", append(args, filepath.Join(samples.Root(), "ksy"))...)
	node.Stderr = os.Stderr
	return node
}

func TestSpecsCompileForOtherLanguages(t *testing.T) {
	t.Parallel()
	for _, language := range []string{"python", "csharp", "java", "cpp_stl"} {
		out, err := script("compile.js", language).Output()
		var files map[string]map[string]string
		if err != nil || json.Unmarshal(out, &files) != nil || len(files["pac_image"]) == 0 {
			t.Errorf("%s: no parsers: %v", language, err)
		}
	}
}

func TestWebIDEParity(t *testing.T) {
	t.Parallel()
	node := script("parity.js")
	requests, _ := node.StdinPipe()
	replies, _ := node.StdoutPipe()
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	defer node.Wait()
	defer requests.Close()
	results := json.NewDecoder(replies)
	total := 0
	compare := func(t *testing.T, path, dumped string) (differences []string) {
		t.Helper()
		request := filepath.Join(t.TempDir(), "dump")
		write(t, request, []byte(dumped))
		for i, layer := range layersOf(t, open(t, path)) {
			write(t, fmt.Sprint(request, ".", i), layer)
		}
		fmt.Fprintln(requests, request)
		var result struct {
			Values      int
			Differences []string
		}
		if err := results.Decode(&result); err != nil || result.Values == 0 {
			t.Fatalf("%d values were compared: %v", result.Values, err)
		}
		total += result.Values
		return result.Differences
	}

	t.Run("a wrong value is noticed", func(t *testing.T) {
		path := samples.Path("pak/minimal.pak")
		if len(compare(t, path, mustDump(t, samples.Path("pak/names_stored.pak"), Options{Format: "json"}))) == 0 {
			t.Error("the dump of another file passes")
		}
	})
	for name, dir := range map[string]func(*testing.T) string{
		"testdata": func(*testing.T) string { return samples.Path("") },
		"corpus":   func(t *testing.T) string { return samples.Corpus(t, "") },
	} {
		t.Run(name, func(t *testing.T) {
			for _, path := range soundFiles(t, dir(t)) {
				t.Run(filepath.Base(path), func(t *testing.T) {
					// The ranges of a large file would take most of the time, and add nothing.
					info, _ := os.Stat(path)
					dumped := mustDump(t, path, Options{Format: "json", Ranges: info.Size() < 100_000})
					for _, difference := range compare(t, path, dumped) {
						t.Error(difference)
					}
				})
			}
		})
	}
	t.Log(total, "values compared")
}

func write(t *testing.T, path string, data []byte) {
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}
