//go:build parity

package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/internal/dev/samples"
)

// unitSpec has poor style, recursion, bit fields, both byte orders, the common specs and a magic that is not first.
const unitSpec = `
meta:
  id: sample_unit
  file-extension: unit
  endian: be
  imports: [/common/vlq_base128_le, /common/vlq_base128_be, /common/dos_datetime, /common/bytes_with_io]
seq:
  - {id: health, type: u2}
  - {id: magic, contents: UNIT}
  - {id: can_fly, type: b1}
  - {id: rank, type: b7}
  - {id: speed, type: f4le}
  - {id: born, type: dos_datetime}
  - {id: price, type: vlq_base128_be}
  - {id: count, type: vlq_base128_le}
  - {id: parts, type: part, repeat: expr, repeat-expr: count.value}
  - {id: tail, type: bytes_with_io}
types:
  part:
    seq:
      - {id: weight, type: s1}
      - {id: has_inner, type: u1}
      - {id: inner, type: part, if: has_inner != 0}
`

const unit = "\x00\x64UNIT\x03\x00\x00\xc0\x3f\x00\x00\x21\x00\x81\x02\x01\x05\x01\xff\x00"

// TestDropIn does what the author of a spec does, in a copy of the project.
func TestDropIn(t *testing.T) {
	t.Chdir(samples.Root())
	project, work := copyProject(t), t.TempDir()
	put := func(dir, name, content string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil || os.WriteFile(path, []byte(content), 0o666) != nil {
			t.Fatal("cannot write", path, err)
		}
	}
	run := func(dir string, command ...string) (string, error) {
		process := exec.Command(command[0], command[1:]...)
		process.Dir = dir
		output, err := process.CombinedOutput()
		return string(output), err
	}

	put(project, "ksy/sample_unit.ksy", unitSpec+"      - {id: extra, size: weight * has_inner}\n")
	err := generate(filepath.Join(project, "ksy"), project, false)
	if err == nil || !strings.Contains(err.Error(), "sample_unit.ksy: sample_unit.part.extra: put .as<s8> on each operand") {
		t.Fatalf("a missing cast gives: %v", err)
	}
	if _, err := os.Stat(filepath.Join(project, "internal/fragment/sample_unit.go")); err == nil {
		t.Error("a parser that does not build was left")
	}

	put(project, "ksy/sample_unit.ksy", unitSpec)
	if err := generate(filepath.Join(project, "ksy"), project, false); err != nil {
		t.Fatal(err)
	}
	binary := filepath.Join(work, "kdump.exe")
	if output, err := run(project, "go", "build", "-trimpath", "-o", binary, "./cmd/kdump"); err != nil {
		t.Fatal(output)
	}
	put(work, "members/orc.unit", unit)
	for _, step := range []struct{ command, want string }{
		{"pack members --format pak -o base.pak", ""},
		{"dump members/orc.unit --field file.rank", "0x06..0x07  file.rank: 3"},
		{"props --rows base.pak", "orc.unit:parts[0].inner.weight=-1"},
		{"props --rows base.pak", "orc.unit:price.value=130"},
		{"edit base.pak -o a.pak --set orc.unit:health=258 --set orc.unit:can_fly=true", ""},
		{"edit base.pak -o b.pak --set orc.unit:rank=64 --set orc.unit:speed=2", ""},
		{"diff --deep base.pak b.pak", "speed"},
		{"edit base.pak -o c.pak --set orc.unit:parts[0].has_inner=0", "the layout of other values depends on it"},
		{"merge base.pak a.pak b.pak -o both.pak", ""},
		{"cat both.pak orc.unit", "\x01\x02UNIT\xc0\x00\x00\x00\x40" + unit[11:]},
	} {
		output, err := run(work, append([]string{binary}, strings.Fields(step.command)...)...)
		if !strings.Contains(output, step.want) || step.want == "" && err != nil {
			t.Fatalf("%s: %v\n%s", step.command, err, output)
		}
	}
}

// copyProject copies what building needs.
func copyProject(t *testing.T) string {
	project := t.TempDir()
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch name := entry.Name(); {
		case err != nil:
			return err
		case entry.IsDir() && (name == ".git" || name == "node_modules" || name == "testdata" || path == "dist"):
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(project, path), 0o777)
		case name == ".git" || !entry.Type().IsRegular():
			return nil
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(project, path), content, 0o666)
	})
	if err != nil {
		t.Fatal(err)
	}
	return project
}
