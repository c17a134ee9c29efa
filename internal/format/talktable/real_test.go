package talktable_test

import (
	"io/fs"
	"path/filepath"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/format/talktable"
)

func TestRealTables(t *testing.T) {
	exact, ofTools := 0, 0
	for path := range pcctest.Expectations(t, ".tlk.jsonl.gz") {
		if filepath.Ext(path) == ".tlk" {
			talktable.CheckRealFile(t, path)
			continue
		}
		archive, err := decompress.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer archive.Close()
		for _, m := range archive.Members() {
			if m.Class != "BioTlkFile" {
				continue
			}
			data, err := fs.ReadFile(archive, m.Name)
			if err != nil {
				t.Fatal(err)
			}
			const head = 4 + 28 + 8 // the net index, m_nHashTableSize and None
			if talktable.CheckRealExport(t, data[head:]) {
				exact++
			} else if byTool, _ := filepath.Match("DLC_MOD_*", filepath.Base(path)); byTool {
				ofTools++
			} else {
				t.Errorf("%s: %s has other slots or strings", path, m.Name)
			}
		}
	}
	t.Logf("%d exports are exact, and %d more are by other tools", exact, ofTools)
	if exact == 0 {
		t.Error("no export was checked")
	}
	if !testing.Short() {
		talktable.CheckRealFile(t, samples.Corpus(t, "real/pcc/extra/tlk/BIOGame_INT.tlk"))
	}
}
