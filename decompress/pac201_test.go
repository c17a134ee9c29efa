package decompress_test

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

func TestRootsWithoutTheirSplits(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(samples.Corpus(t, "next/pac-201/missing-splits"), "*.pac201"))
	if len(paths) == 0 {
		t.Skip("the corpus has none")
	}
	for _, path := range paths {
		if _, err := decompress.Open(path); err == nil || !strings.Contains(err.Error(), `.pac.00" is missing`) {
			t.Errorf("%s: %v", path, err)
		}
		archive, err := decompress.Options{Salvage: true}.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer archive.Close()
		for _, row := range samples.Table(t, path+".tsv") {
			if content, err := fs.ReadFile(archive, row["name"]); fmt.Sprintf("%x", sha256.Sum256(content)) != row["sha256"] {
				t.Errorf("%s: %s is wrong: %v", path, row["name"], err)
			}
		}
	}
}

func TestMergedMemberWithAStrayPointer(t *testing.T) {
	data := samples.Read(t, "pac201/synthetic_merged.pac")
	const firstPointerOfTiny = 0x2A4
	binary.LittleEndian.PutUint32(data[firstPointerOfTiny:], 0x40)
	report := mustRead(t, data).Verify(context.Background())
	wantProblem(t, "a pointer into the dictionaries", report, false, `"tiny.effect": the pointer at 0x2A4 leads to 0x40`)
	if len(report) == 1 && len(report[0].Members) != 1 {
		t.Errorf("%d members are lost, want one", len(report[0].Members))
	}
}
