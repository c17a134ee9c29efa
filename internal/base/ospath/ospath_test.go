package ospath

import (
	"io/fs"
	"runtime"
	"testing"
)

func TestIsFile(t *testing.T) {
	for mode, want := range map[fs.FileMode]bool{
		0o644: true, fs.ModeIrregular: true, fs.ModeIrregular | fs.ModeDir: false,
		fs.ModeSymlink: false, fs.ModeNamedPipe: false, fs.ModeDevice | fs.ModeCharDevice: false,
	} {
		if IsFile(mode) != want {
			t.Errorf("IsFile(%v) is not %v", mode, want)
		}
	}
}

func TestFolder(t *testing.T) {
	drive := "D:"
	if runtime.GOOS == "windows" {
		drive = "D:."
	}
	for path, want := range map[string]string{"D:": drive, `D:\`: `D:\`, "D:x": "D:x", "ab": "ab", "": ""} {
		if got := Folder(path); got != want {
			t.Errorf("Folder(%q) = %q, want %q", path, got, want)
		}
	}
}
