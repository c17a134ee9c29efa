package exportdata_test

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/dev/pcctest"
)

func TestListing(t *testing.T) {
	var got []string
	for line := range memberOf(t, colony(t), "Lamp.Toggle").Get("#data.code").Parts() {
		got = append(got, line.Text())
	}
	want := []string{"if (!(Count > 3)) goto L_Glow", "Count = 0", "L_Glow: Glow('Blue', Texture2D'Art.Stone')", "return", "end"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesAreComparedByText(t *testing.T) {
	file := pcctest.Colony().Bytes()
	renamed := fileOf(pcctest.Open(t, bytes.Replace(file, []byte("Blue\x00"), []byte("Moss\x00"), 1)))
	got := changesOf(memberOf(t, colony(t), "Lamp.Toggle"), memberOf(t, renamed, "Lamp.Toggle"))
	if !strings.HasPrefix(got, "code[2]: L_Glow: Glow('Blue',") || !strings.Contains(got, "> L_Glow: Glow('Moss',") {
		t.Errorf("got %q", got)
	}
}

func TestDataWithoutLayoutIsOneValue(t *testing.T) {
	p := pcctest.New("LE2")
	p.Object(0, "Odd", "Mystery", p.List(), []byte("abc"))
	p.Object(0, "Long", "ObjectRedirector", p.List(), 1, []byte("x"))
	p.Object(0, "Heir", "SFXPawn_Varren", p.List(), 1, p.Name("Bite"), 1)
	f := fileOf(pcctest.Open(t, p.Bytes()))
	for member, want := range map[string]string{"Odd": "3 bytes, checksum 891568578", "Long": "5 bytes", "Heir": ""} {
		data := memberOf(t, f, member).Get("#data")
		if !strings.HasPrefix(data.Text(), want) || doc.AboutOf(data).IsUntyped != (want != "") {
			t.Errorf("%s has %q, want %q", member, data.Text(), want)
		}
	}
}

func TestLimits(t *testing.T) {
	for limit, fill := range map[string]func(p *pcctest.Package){
		"count": func(p *pcctest.Package) { p.Object(0, "A", "WwiseEvent", p.List(), 101, make([]int32, 101)) },
		"count, of all lists together": func(p *pcctest.Package) {
			shapes := pcctest.Join(100, make([]byte, 100*8))
			p.Object(0, "A", "RB_BodySetup", p.List(), 100, bytes.Repeat(shapes, 100))
		},
		"": func(p *pcctest.Package) { p.Object(0, "A", "AnimSequence", p.List(), 1<<20, make([]byte, 1<<20)) },
		"shared": func(p *pcctest.Package) {
			p.Object(0, "A", "Enum", p.List(), 0, 0, 50, bytes.Repeat(p.Name(strings.Repeat("x", 2000)), 50))
		},
	} {
		p := pcctest.New("LE3")
		fill(p)
		file := p.Bytes()
		a, err := decompress.Options{Limits: decompress.Limits{Count: 100, Shared: 50_000}}.NewReader(bytes.NewReader(file), int64(len(file)))
		if err == nil {
			_, err = fileOf(a).Parts()[0].Open(t.Context())
		}
		if name, _, _ := strings.Cut(limit, ","); pcctest.LimitOf(err) != name {
			t.Errorf("got %v, want the limit %s", err, limit)
		}
	}
}

func TestDeepCodeIsOneLine(t *testing.T) {
	p := pcctest.New("LE3")
	code := append(bytes.Repeat([]byte{0x2D}, 100_000), 0x27, 0x53)
	p.Object(0, "F", "Function", p.List(), 0, 0, 0, len(code), len(code), code, uint16(0), 0)
	lines := slices.Collect(memberOf(t, fileOf(pcctest.Open(t, p.Bytes())), "F").Get("#data.code").Parts())
	if len(lines) != 1 || len(lines[0].Text()) > 300 || !strings.Contains(lines[0].Text(), "depth limit") {
		t.Errorf("got %d lines, the first %.400q", len(lines), lines[0].Text())
	}
}

// FuzzData gives each export of the sample other bytes.
func FuzzData(f *testing.F) {
	sample := pcctest.Colony()
	for i, e := range sample.Exports {
		f.Add(uint8(i), e.Data)
	}
	a := pcctest.Open(f, sample.Bytes())
	f.Fuzz(func(t *testing.T, export uint8, data []byte) {
		file := fileOf(a)
		part := file.Parts()[int(export)%a.NumMembers]
		part.Store(data)
		d, err := part.Open(context.Background())
		if !pcctest.IsFault(err) {
			t.Fatal(err)
		}
		for path, n := range doc.Leaves(d) {
			doc.AboutOf(n)
			// An edit may be refused, but what it stores must still have a layout.
			if file.Apply(t.Context(), []doc.Edit{{Op: doc.OpUnset, Address: doc.Address{Member: part.Name(), Path: path}}}) == nil {
				if data := documentOf(t, part).Get("#data"); data != nil && doc.AboutOf(data).IsUntyped {
					t.Fatalf("removing %s leaves data without a layout", path)
				}
			}
		}
		if changes := d.Diff(d); len(changes) > 0 {
			t.Fatalf("it differs from itself: %v", changes)
		}
	})
}
