//go:build parity

// These tests need Node.js and the compiler, so "make check" runs them and "make test" does not.

package tree_test

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v3"

	"example.com/kdump/internal/content/tree"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/render"
)

func inProject(path string) string { return filepath.Join(samples.Root(), filepath.FromSlash(path)) }

// compile returns the files of each spec's parser.
func compile(t *testing.T, language string) (files map[string]map[string]string) {
	node := exec.Command("node", inProject("cmd/ksygen/js/compile.js"), language, inProject("ksy"))
	node.Stderr = os.Stderr
	out, err := node.Output()
	if err != nil || json.Unmarshal(out, &files) != nil || len(files["pac_image"]) == 0 {
		t.Fatalf("%s: no parsers: %v", language, err)
	}
	return files
}

func TestSpecsCompileForOtherLanguages(t *testing.T) {
	t.Parallel()
	for _, language := range []string{"python", "csharp", "java", "cpp_stl"} {
		compile(t, language)
	}
}

func TestWebIDEParity(t *testing.T) {
	t.Parallel()
	eachSoundFile(t, startPeer(t, "node", inProject("cmd/ksygen/js/parity.js"), inProject("ksy")).check)
}

// KDUMP_PYTHON names a Python that has kaitaistruct 0.11. If it is set, the test does not skip.
func TestPythonParity(t *testing.T) {
	t.Parallel()
	python := cmp.Or(os.Getenv("KDUMP_PYTHON"), "python3")
	if err := exec.Command(python, "-c", "import kaitaistruct; assert kaitaistruct.API_VERSION >= (0, 11)").Run(); err != nil {
		stop := t.Skipf
		if os.Getenv("KDUMP_PYTHON") != "" {
			stop = t.Fatalf
		}
		stop("%s has no kaitaistruct 0.11 (%v); set KDUMP_PYTHON to one that has", python, err)
	}
	dir := t.TempDir()
	for id, files := range compile(t, "python") {
		write(t, filepath.Join(dir, id+".py"), []byte(files[id+".py"]))
		write(t, filepath.Join(dir, id+".json"), specAsJSON(t, id))
	}
	peer := startPeer(t, python, "-B", inProject("cmd/ksygen/python/parity.py"), dir)
	for _, path := range soundFiles(t, samples.Path("")) {
		t.Run(filepath.Base(path), func(t *testing.T) { peer.check(t, path) })
	}
}

// specAsJSON gives the parts of a spec that say what fields there are.
func specAsJSON(t *testing.T, id string) []byte {
	type field struct {
		ID      string `json:"id,omitempty"`
		Payload bool   `json:"-kdump-payload" yaml:"-kdump-payload"`
		Omit    bool   `json:"-kdump-omit" yaml:"-kdump-omit"`
		ShownIf string `json:"-kdump-shown-if,omitempty" yaml:"-kdump-shown-if"`
	}
	type specType struct {
		Meta struct {
			ID       string `json:"id"`
			Encoding string `json:"-kdump-encoding,omitempty" yaml:"-kdump-encoding"`
		} `json:"meta"`
		Seq       []field              `json:"seq,omitempty"`
		Instances map[string]field     `json:"instances,omitempty"`
		Types     map[string]*specType `json:"types,omitempty"`
	}
	var spec specType
	text, err := os.ReadFile(inProject("ksy/" + id + ".ksy"))
	if err = cmp.Or(err, yaml.Unmarshal(text, &spec)); err != nil {
		t.Fatal(err)
	}
	text, _ = json.Marshal(spec)
	return text
}

// A peer is a script that parses layers in another language, and compares them with a dump.
type peer struct {
	requests io.Writer
	results  *json.Decoder
}

func startPeer(t *testing.T, program string, args ...string) peer {
	script := exec.Command(program, args...)
	script.Stderr = os.Stderr
	requests, _ := script.StdinPipe()
	replies, _ := script.StdoutPipe()
	if err := script.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		requests.Close()
		script.Wait()
	})
	p := peer{requests, json.NewDecoder(replies)}
	if len(p.compare(t, open(t, samples.Path("pak/minimal.pak")), open(t, samples.Path("pak/names_stored.pak")), false)) == 0 {
		t.Fatal("the dump of another file passes")
	}
	return p
}

func (p peer) check(t *testing.T, path string) {
	// The ranges of a large file would take most of the time, and add nothing.
	info, _ := os.Stat(path)
	file := open(t, path)
	for _, difference := range p.compare(t, file, file, info.Size() < 100_000) {
		t.Error(difference)
	}
}

func (p peer) compare(t *testing.T, parsed, dumped *tree.Tree, withRanges bool) (differences []string) {
	var dump bytes.Buffer
	out := bufio.NewWriter(&dump)
	if err := render.Dump(t.Context(), out, dumped, "sample", render.DumpOptions{Format: "json", Ranges: withRanges}); err != nil {
		t.Fatal(err)
	}
	out.Flush()
	request := filepath.Join(t.TempDir(), "dump")
	write(t, request, dump.Bytes())
	for i, l := range layersOf(t, parsed) {
		write(t, fmt.Sprint(request, ".", i), bytesOf(t, l))
	}
	fmt.Fprintln(p.requests, request)
	var result struct {
		Values      int
		Differences []string
	}
	if err := p.results.Decode(&result); err != nil || result.Values == 0 {
		t.Fatalf("%d values were compared: %v %s", result.Values, err, result.Differences)
	}
	return result.Differences
}

func write(t *testing.T, path string, data []byte) {
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}
