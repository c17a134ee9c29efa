package decompress_test

import (
	"bytes"
	"context"
	"io/fs"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

func TestPackagesOpenInPlace(t *testing.T) {
	for name, c := range map[string]struct {
		path func(testing.TB, string) string
		want int
	}{
		"sfar/synthetic_lzma.sfar":      {func(_ testing.TB, name string) string { return samples.Path(name) }, 2},
		"next/sfar/game_testpatch.sfar": {samples.Corpus, 246},
	} {
		t.Run(name, func(t *testing.T) {
			archive, packages := open(t, c.path(t, name)), 0
			for _, m := range archive.Members() {
				if !strings.HasSuffix(m.Name, ".pcc") {
					continue
				}
				content, _ := m.Open()
				inner, err := decompress.NewReader(content, m.Size)
				if err != nil || !inner.IsPackage() || len(inner.Verify(context.Background())) > 0 {
					t.Fatalf("%s: %v", m.Name, err)
				}
				packages++
			}
			if !archive.HoldsArchives() || packages != c.want {
				t.Errorf("%d packages, want %d", packages, c.want)
			}
		})
	}
}

func TestDamagedBlockLosesOneMember(t *testing.T) {
	sound := samples.Read(t, "sfar/synthetic_lzma.sfar")
	properties := []byte{0x5D, 0, 0, 1, 0}
	whole, lostNames := mustRead(t, sound), 0
	for at := range sound {
		if !bytes.HasPrefix(sound[at:], properties) {
			continue
		}
		data := bytes.Clone(sound)
		data[at+len(properties)] = 0xFF // a stream starts with 0
		archive := mustRead(t, data)
		report := archive.Verify(context.Background())
		wantProblem(t, "a damaged block", report, false, "LZMA block is malformed")
		if len(report) == 1 && len(report[0].Members) == 1 {
			continue
		}
		lostNames++
		for i, m := range archive.Members() {
			got, _ := fs.ReadFile(archive, m.Name)
			want, _ := fs.ReadFile(whole, whole.Members()[i].Name)
			if m.StoredName != "" || !bytes.Equal(got, want) {
				t.Errorf("without the name list, %s is wrong", m.Name)
			}
		}
	}
	if lostNames != 1 {
		t.Errorf("%d blocks harm no single member, want only that of the name list", lostNames)
	}
}
