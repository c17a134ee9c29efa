package find

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/runner"
)

// save writes a package, and returns its path.
func save(t *testing.T, name string, p *pcctest.Package) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, p.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func run(ctx context.Context, t *testing.T, q Query, path string, show func([]Hit)) Summary {
	t.Helper()
	s, err := New(q)
	if err != nil {
		t.Fatal(err)
	}
	r := runner.Runner{Report: func(p decompress.Problem) { t.Error(p.Err) }}
	return s.Run(ctx, r, inputs.Search{}.Find(ctx, []string{path}).Inputs, kinds.Opener{}, show)
}

// stage is a level whose objects use each other in every way.
func stage() *pcctest.Package {
	p := pcctest.New("LE1")
	props := p.Object(0, "Props", "Package", p.List())
	wall := p.Object(props, "Wall", "Texture2D", p.List())
	p.Object(props, "Wall2", "Texture2D", p.List())
	sky := p.Import(p.Import(0, "Skies", "Package"), "Dusk", "Cube") // pcctest has Core declare it
	door := p.Add(pcctest.Export{Name: "Door", Super: p.Class("Actor"), Data: pcctest.Join(-1)})
	p.Add(pcctest.Export{Name: "Gate", Class: door, Data: pcctest.Join(-1, p.List(
		p.Tag("Skin", "ObjectProperty", wall),
		p.Tag("Width", "IntProperty", wall),
		p.Tag("Sign", "StrProperty", p.String(`Ärger "hier"`)),
		p.Tag("Title", "StringRefProperty", 70001),
		p.Tag("m_nStrRefID", "IntProperty", 70001),
		p.Tag("Cost", "IntProperty", 70001),
		p.Array("Views", 3,
			p.List(p.Tag("Sky", "ObjectProperty", 0)),
			p.List(p.Tag("Zoom", "FloatProperty", 1.5), p.Tag("Sky", "ObjectProperty", sky)),
			p.List(p.Tag("Sky", "ObjectProperty", 0))),
		p.Array("Unknown", 2, 0, wall),
	))})
	p.Object(0, "tlk", "BioTlkFile", p.List(), pcctest.TalkTable(
		pcctest.Line{ID: 70001, Text: pcctest.Text("Große Tür")}, pcctest.Line{ID: 7, Text: pcctest.Text("Seven")}))
	return p
}

func TestQueries(t *testing.T) {
	path := save(t, "Stage.pcc", stage())
	uses := func(what string) Query { return Query{Pattern: what, Uses: true} }
	in := func(kind Kind, pattern string) Query { return Query{Pattern: pattern, In: []Kind{kind}} }
	skin := []string{"props|Gate.Door|Skin|Props.Wall"}
	for _, c := range []struct {
		query Query
		want  []string
		raw   int
	}{
		{in(Names, "props/wall2"), []string{"names|Props/Wall2.Texture2D||Props/Wall2.Texture2D"}, 0},
		{in(Names, "props.wall2"), []string{"names|Props/Wall2.Texture2D||Props.Wall2"}, 0},
		{in(Names, "door.class"), []string{"names|Door.Class||Door.Class"}, 0},
		{in(Names, "skies.dusk"), []string{"names||import -5|Skies.Dusk"}, 0},
		{in(Names, "absent"), nil, 0},
		{in(Text, "TÜR"), []string{"text|tlk.BioTlkFile|70001|Große Tür"}, 0},
		{in(Text, "7"), []string{"text|tlk.BioTlkFile|7|Seven"}, 0},
		{Query{Pattern: "TÜR", CaseSensitive: true}, nil, 0},
		{Query{Pattern: "^se.en$", Regex: true}, []string{"text|tlk.BioTlkFile|7|Seven"}, 0},
		{in(Props, `ärger "hier`), []string{`props|Gate.Door|Sign|"Ärger \"hier\""`}, 2},
		{in(Props, "zoom"), []string{"props|Gate.Door|Views[1].Zoom|1.5"}, 2},
		{in(Props, "tür"), []string{`props|Gate.Door|Title|70001 "Große Tür"`}, 2},
		{Query{Pattern: "wall", Globs: inputs.Globs{"*2.texture2d"}}, []string{"names|Props/Wall2.Texture2D||Props/Wall2.Texture2D"}, 0},
		{Query{Pattern: "wall", FirstOnly: true}, []string{"names|Props/Wall.Texture2D||Props/Wall.Texture2D"}, 0},

		{uses("props.wall"), skin, 1},
		{uses("Wall"), skin, 1},
		{uses("Stage.Props.Wall"), skin, 1},
		{uses("Props/Wall.Texture2D"), skin, 1},
		{uses("Props.Wall (2)"), skin, 1},
		{uses("Props.Wal"), nil, 0},
		{uses("Props.Wall2"), nil, 0},
		{Query{Pattern: "Wall", Uses: true, ListRaw: true}, append(skin, "raw|Gate.Door|Unknown[1]|raw, with 2 at byte 0"), 1},
		{uses("Props"), []string{"header|Props/Wall.Texture2D|#header.outer|Props", "header|Props/Wall2.Texture2D|#header.outer|Props"}, 0},
		{uses("Door"), []string{"header|Gate.Door|#header.class|Door"}, 0},
		{uses("Engine.Actor"), []string{"imports||import -6|Engine.Actor", "header|Door.Class|#header.super|Engine.Actor"}, 0},
		{uses("Skies.Dusk"), []string{"imports||import -5|Skies.Dusk", "props|Gate.Door|Views[1].Sky|Skies.Dusk"}, 0},
		{uses("Skies"), []string{"imports||import -4|Skies", "imports||import -5 (Skies.Dusk) outer|Skies"}, 0},
		{uses("Core.Cube"), []string{"imports||import -5 (Skies.Dusk) class|Core.Cube"}, 0},
		{uses("Engine.Cube"), nil, 0},
		{uses("70001"), []string{`props|Gate.Door|Title|70001 "Große Tür"`, "props|Gate.Door|m_nStrRefID|70001"}, 0},
		{uses("70002"), nil, 0},
	} {
		var got []string
		summary := run(t.Context(), t, c.query, path, func(hits []Hit) {
			for _, h := range hits {
				got = append(got, strings.Join([]string{string(h.In), h.Member, h.Where, h.Value}, "|"))
			}
		})
		if !slices.Equal(got, c.want) || summary.Hits != len(c.want) || summary.RawArrays != c.raw {
			t.Errorf("%+v:\ngot  %q, %+v\nwant %q and %d raw arrays", c.query, got, summary, c.want, c.raw)
		}
	}
}

func TestWrongQueries(t *testing.T) {
	for want, q := range map[string]Query{
		"is empty":                  {},
		"not both":                  {Pattern: "00", Regex: true, Hex: true},
		"two digits":                {Pattern: "4 4 4", Hex: true},
		"searches bytes":            {Pattern: "00", Hex: true, In: []Kind{Text}},
		"cannot search in":          {Pattern: "a", In: []Kind{"pixels"}},
		"missing closing":           {Pattern: "(", Regex: true},
		"at every offset":           {Pattern: "a*", Regex: true, In: []Kind{Bytes}},
		"too large":                 {Pattern: strings.Repeat("[ab]{1000}", 6), Regex: true},
		"is not UTF-8":              {Pattern: "\xff"},
		"only in a search for uses": {Pattern: "a", ListRaw: true},
		"a whole path or id":        {Pattern: "a", Uses: true, Regex: true},
		"is no string id":           {Pattern: "-4", Uses: true},
	} {
		if _, err := New(q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", q, err, want)
		}
	}
}

// More hits than may wait in memory all come, once and in order, unless the search is ended.
func TestCrowdedHits(t *testing.T) {
	const members, each = 3, maxHeld / 250
	p := pcctest.New("ME3")
	for _, name := range []string{"A", "B", "C"} {
		p.Add(pcctest.Export{Name: name, Data: []byte(strings.Repeat("x\x01", each))})
	}
	path, query := save(t, "a.pcc", p), Query{Pattern: "x", In: []Kind{Bytes}}
	seen := 0
	run(t.Context(), t, query, path, func(hits []Hit) {
		for _, h := range hits {
			if h.Member != string(rune('A'+seen/each))+".Class" || h.Number != int64(seen%each*2) {
				t.Fatalf("hit %d is %+v", seen, h)
			}
			seen++
		}
	})
	if seen != members*each {
		t.Errorf("got %d hits, want %d", seen, members*each)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if got := run(ctx, t, query, path, func([]Hit) { cancel() }).Hits; got >= each {
		t.Errorf("%d hits came after the search was ended", got)
	}
}
