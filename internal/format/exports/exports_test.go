package exports

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
)

func TestOrderHoldsAcrossBatches(t *testing.T) {
	p := pcctest.New("LE1")
	for i := range 3 {
		p.Object(0, "Large", "Object", bytes.Repeat([]byte{byte(i)}, 1<<20))
		for range batchSize >> 21 {
			p.Add(pcctest.Export{Name: "Twin", SharesData: true})
		}
		p.Add(pcctest.Export{Name: "Empty"})
	}
	archive := pcctest.Open(t, p.Bytes())
	wanted := slices.Clone(archive.Members())
	slices.Reverse(wanted)
	var visited []*decompress.Member
	err := Each(t.Context(), archive, decompress.Limits{Shared: 1 << 40}.WithDefaults(), wanted, func(m *decompress.Member, data []byte, err error) error {
		visited = append(visited, m)
		reader, _ := m.Open()
		want := make([]byte, m.Size)
		if _, readErr := io.ReadFull(reader, want); readErr != nil || !bytes.Equal(data, want) {
			t.Errorf("export %d differs: %v", m.Index, readErr)
		}
		return err
	})
	if err != nil || !slices.Equal(visited, wanted) {
		t.Errorf("visited %d of %d: %v", len(visited), len(wanted), err)
	}
}

func TestDamageReachesOnlyItsExports(t *testing.T) {
	file := samples.Read(t, "pcc/me1_contents.pcc")
	archive := pcctest.Open(t, file[:len(file)-1])
	var lost []int
	err := Each(t.Context(), archive, decompress.Limits{}.WithDefaults(), archive.Members(), func(m *decompress.Member, data []byte, err error) error {
		if errors.Is(err, decompress.ErrCorrupt) || int64(len(data)) != m.Size {
			lost = append(lost, m.Index)
		}
		return nil
	})
	if err != nil || !slices.Equal(lost, []int{archive.NumMembers}) {
		t.Errorf("lost %v: %v", lost, err)
	}
}
