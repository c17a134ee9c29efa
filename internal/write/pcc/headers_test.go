package pcc_test

import (
	"bytes"
	"errors"
	"reflect"
	"testing"

	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/write/draft"
)

// The expected package is built anew by the test's own code.
func TestExportsAreAddedAndRenamed(t *testing.T) {
	for _, game := range pcctest.Games {
		p := pcctest.New(game)
		group := p.Object(0, "Group", "Package", p.List())
		p.Object(group, "Lamp", "Light", p.List())
		p.Name("Room")
		p.Name("Torch")
		d := draft.New(pcctest.Open(t, p.Bytes()))
		p.Exports[0].Name = "Room"
		p.Object(group, "Torch", "Light", p.List(), []byte("tail"))

		renamed, err := d.Header(1)
		renamed.Name = d.Name("Room")
		added := draft.Header{Class: int32(p.Class("Light")), Outer: 1, Name: d.Name("Torch")}
		if err := errors.Join(err, d.SetHeaders(map[int32]draft.Header{1: renamed, 3: added})); err != nil {
			t.Fatal(err)
		}
		d.SetBytes(d.Member(3), p.Exports[2].Data)
		saved, _ := save(t, d)
		if got, _ := layerBytes(t, saved); !bytes.Equal(got, p.Bytes()) {
			t.Errorf("%s:\n got %x\nwant %x", game, got, p.Bytes())
		}
		for i, want := range saved.Members() {
			got, err := d.Find(want.Object)
			if err != nil || got != d.Members()[i] || got.Name != want.Name || got.Class != want.Class {
				t.Errorf("%s: %s is %+v in the draft: %v", game, want.Name, got, err)
			}
		}
		if m, err := d.Find("Group.Lamp"); err == nil {
			t.Errorf("%s: the old path still finds %s", game, m.Name)
		}
	}
}

func TestAllOfAHeaderIsWritten(t *testing.T) {
	p := pcctest.New("ME2")
	p.Object(0, "Lamp", "Light", p.List())
	d := draft.New(pcctest.Open(t, p.Bytes()))
	want := draft.Header{Class: -2, Super: -1, Outer: 1, Name: d.Name("Bulb_3"), Archetype: 1, ObjectFlags: 7 << 48, ExportFlags: 1,
		Components: []draft.Component{{Name: d.Name("Glow"), Export: 1}}, NetObjectCounts: []int32{9}, PackageGUID: [16]byte{5}, PackageFlags: 8}
	if err := d.SetHeaders(map[int32]draft.Header{2: want}); err != nil {
		t.Fatal(err)
	}
	saved, _ := save(t, d)
	if got, err := draft.New(saved).Header(2); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if entries, err := saved.Package.Tables.Exports(); err != nil || entries[1].Components[0].ExportIndex != 0 {
		t.Errorf("a component does not count the exports from 0: %v", err)
	}
}

func TestAFailedChangeLeavesNoTrace(t *testing.T) {
	p := pcctest.New("LE1")
	p.Object(0, "Lamp", "Light", p.List())
	d := draft.New(pcctest.Open(t, p.Bytes()))
	err := d.Atomically(func() error {
		h := draft.Header{Class: d.ImportNamed(-1, "Torch", "Core", "Class"), Name: d.Name("Other")}
		d.SetBytes(d.Member(1), nil)
		return errors.Join(d.SetHeaders(map[int32]draft.Header{1: h, 2: h}), errors.New("refused"))
	})
	if err == nil || !d.IsUnchanged() || d.Objects().Find("Other") != nil || d.Members()[0].Object != "Lamp" || int(d.Name("Else").Index) != d.Original.Package.NumNames() {
		t.Errorf("the draft has changed: %v", err)
	}
}
