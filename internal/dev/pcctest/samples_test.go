package pcctest

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"example.com/kdump/internal/dev/samples"
)

var update = flag.Bool("update", false, "write the files in testdata/ anew")

func TestCommittedSamplesAreCurrent(t *testing.T) {
	me1, _ := Sample("ME1")
	me3, cache := Sample("ME3")
	for name, want := range map[string][]byte{
		"pcc/me1_contents.pcc": me1.Bytes(), "pcc/me3_contents.pcc": me3.Bytes(),
		"pcc/Textures_Sample.tfc": cache, "tlk/sample_INT.tlk": SampleTalkFile(),
		"pcc-data/le2_colony.pcc": Colony().Bytes(),
	} {
		if *update {
			if err := os.WriteFile(samples.Path(name), want, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if !bytes.Equal(samples.Read(t, name), want) {
			t.Errorf("%s is not what this package builds; run the test with -update", name)
		}
	}
}

func TestSamplesAreSound(t *testing.T) {
	for _, game := range Games {
		p, _ := Sample(game)
		archive := Open(t, p.Bytes())
		if report := archive.Verify(t.Context()); len(report) > 0 || archive.Game != game || archive.NumMembers != len(p.Exports) {
			t.Errorf("%s: opens as %s with %d exports: %v", game, archive.Game, archive.NumMembers, report)
		}
	}
}
