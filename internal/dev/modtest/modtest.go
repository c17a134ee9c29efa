// Package modtest lays out games and mods for tests and benchmarks.
package modtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/internal/files/mods"
)

// Write writes files below a new folder, and returns it.
func Write(t testing.TB, files map[string]string) string {
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// Mount returns a Mount.dlc.
func Mount(game string, priority int) string {
	return string(mods.Mount{Game: game, Priority: priority}.Bytes())
}

// ModINI returns the mod.ini of a Sonic mod with the given include folders.
func ModINI(includes ...string) string {
	text := fmt.Sprintf("[Main]\nIncludeDirCount=%d\n", len(includes))
	for i, folder := range includes {
		text += fmt.Sprintf("IncludeDir%d=\"%s\"\n", i, folder)
	}
	return text
}

// ModsDB returns the list of a Sonic game's enabled mods.
func ModsDB(folders ...string) string {
	var active, paths strings.Builder
	for i, folder := range folders {
		fmt.Fprintf(&active, "ActiveMod%d=\"id%d\"\n", i, i)
		fmt.Fprintf(&paths, "id%d=\"C:\\Games\\Sonic\\mods\\%s\\mod.ini\"\n", i, folder)
	}
	return fmt.Sprintf("[Main]\nActiveModCount=%d\n%s[Mods]\n%s", len(folders), &active, &paths)
}
