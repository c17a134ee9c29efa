package inputs

import (
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

func TestAnArchiveIsNotKeptOpenForInputsOnDemand(t *testing.T) {
	found := Search{Inside: true, OnDemand: true}.Find(t.Context(), []string{samples.Path("sfar/synthetic_lzma.sfar")}).Inputs
	if len(found) < 3 {
		t.Fatalf("found %d inputs, want the SFAR and several within", len(found))
	}
	file, err := found[1].OpenFile(t.Context(), decompress.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if file.Close(); found[1].holder.archive != nil {
		t.Error("the SFAR is still open")
	}
}
