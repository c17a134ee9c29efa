//go:build parity

// This test needs Node.js and the compiler, so "make check" runs it and "make test" does not.

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/kdump/internal/dev/samples"
)

// TestFeatures generates the specs of testdata, and runs testdata/features on their parsers.
func TestFeatures(t *testing.T) {
	t.Chdir(samples.Root())
	out := t.TempDir()
	if err := generate("cmd/ksygen/testdata", out, false); err != nil {
		t.Fatal(err)
	}
	// An overlay puts the parsers beside their tests without writing to the project.
	const features = "./cmd/ksygen/testdata/features"
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	parsers, _ := filepath.Glob(filepath.Join(out, "internal", "fragment", "*.go"))
	for _, path := range parsers {
		overlay.Replace[filepath.Join(samples.Root(), features, filepath.Base(path))] = path
	}
	text, _ := json.Marshal(overlay)
	overlayPath := filepath.Join(out, "overlay.json")
	if err := os.WriteFile(overlayPath, text, 0o666); err != nil {
		t.Fatal(err)
	}
	// The Makefile turns inlining off, and what the parsers allocate depends on it.
	if output, err := exec.Command("go", "test", "-count=1", "-vet=all", "-gcflags=all=", "-overlay", overlayPath, features).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
