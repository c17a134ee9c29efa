package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/kdump/internal/dev/samples"
)

// The stand-ins that ls and extract name are the extracted files that start with NTSI.
func TestStandInsAreNamed(t *testing.T) {
	archive, out := samples.Corpus(t, "real/pac/game_403_ev4105.pac"), t.TempDir()
	var listing, warnings strings.Builder
	if run(t.Context(), []string{"ls", "-l", archive}, &listing, &warnings) != exitOK ||
		run(t.Context(), []string{"extract", archive, "-o", out}, new(strings.Builder), &warnings) != exitOK {
		t.Fatal(&warnings)
	}
	entries, _ := os.ReadDir(out)
	standIns := 0
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(out, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		want := bytes.HasPrefix(data, []byte("NTSI"))
		listed := strings.Contains(listing.String(), " "+entry.Name()+"  (stand-in")
		warned := regexp.MustCompile(` ` + regexp.QuoteMeta(entry.Name()) + `[,\n]`).MatchString(warnings.String())
		if listed != want || warned != want {
			t.Errorf("%s: ls says %v and extract %v, want %v", entry.Name(), listed, warned, want)
		}
		if want {
			standIns++
		}
	}
	if standIns == 0 {
		t.Error("the sample has no stand-in")
	}
}
