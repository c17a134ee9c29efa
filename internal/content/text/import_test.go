package text

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
)

// importInto applies a file to one archive, and returns the changes, or the refusals, as lines.
func importInto(t *testing.T, a *decompress.Archive, name, content string) string {
	t.Helper()
	f := fileOf(a)
	batches, err := readImport(t.Context(), name, strings.NewReader(strings.TrimPrefix(content, "\uFEFF")), decompress.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range batches {
		edits, err := b.Edits(t.Context(), f)
		if err := cmp.Or(err, f.Apply(t.Context(), edits)); err != nil {
			return strings.Replace(err.Error(), ": "+f.Path()+" has", ": a has", 1)
		}
	}
	changes := changesOf(t, f)
	if f.IsUnchanged() != (len(changes) == 0) {
		t.Errorf("%d changes to the entries, and %d to the draft", len(changes), f.Changed())
	}
	return strings.Join(changes, "\n")
}

func TestImport(t *testing.T) {
	pac := sampleSheets(t)
	tlk := pcctest.Open(t, pcctest.TalkFile([]pcctest.Line{said(1, "a\r\nb\x1b"), {ID: 2, Text: []uint16{0xD800}}, {ID: 3}, said(314966, "")}, nil))
	pcc := pcctest.Open(t, packageWith(pcctest.TalkTable(said(1, "first")), pcctest.TalkTable(said(2, "second"))))
	twice := pcctest.Open(t, pcctest.TalkFile([]pcctest.Line{said(1, "a"), said(1, "b")}, nil))
	const sheetXML = `<cnvrsText><sheet name="ru"><text name="menu_title">Меню</text></sheet></cnvrsText>`
	for _, c := range []struct {
		archive             *decompress.Archive
		name, content, want string
	}{
		{pac, "f", "file,member,key,text\nrenamed.pac,EDGES.cnvrs-text,four,'007\n,edges,new,\"{u:0041}\r\n\"", "added new:  > A\n\nchanged four: abcd > 007"},
		{pac, "f", "key,text\nfour,{u:0061}bcd\nempty\n", ""},
		{pac, "f", "language,key,text\nja,menu_title,x\n", "changed menu_title: メインメニュー > x"},
		{pac, "f", "key,text\nmenu_title,x\n", "f: line 2: a has 5 tables that this may be for"},
		{pac, "f", "member,key,text\nedges,four,x\nnope,a,b\nnope,c,d\n", `f: line 3: a has no member "nope" with text`},
		{pac, "f", "member,key,text\nedges,four,x\nEdges,four,x\n", `f: line 3: "four" is repeated from line 2`},
		{pac, "f", "member,key,text\nedges,four,x\ndialogue_en,shout,{var:x\n", `f: line 3: dialogue_en.cnvrs-text:shout: the { of "{var:x" is not closed`},
		{pac, "f", "member,key,text\nedges,four\n", `f: line 2: "four" ends before its text`},
		{pac, "f", "member,key,text\nedges,clé,x\n", `f: line 2: edges.cnvrs-text:clé: is new, and a key must be plain ASCII`},
		{pac, "dialogue_en.cnvrs-text.xml", `<cnvrsText><sheet><textEntry name="new" font="body"><text>Hi</text><parameters><parameter key="Speaker" value="amy"/></parameters></textEntry></sheet></cnvrsText>`, "added new.speaker:  > amy\nadded new:  > Hi"},
		{pac, "renamed.xml", sheetXML, "changed menu_title: Главное меню > Меню"},
		{pac, "dialogue_en.cnvrs-text.XML", sheetXML, "changed menu_title: Main menu > Меню"},
		{pac, "nope.cnvrs-text.xml", sheetXML, `nope.cnvrs-text.xml: line 1: a has no member "nope.cnvrs-text"`},

		{tlk, "f", "id,text\n1,\"a\r\nb%1B\"\n2,\uFFFD\n", ""},
		{tlk, "f", `{"id":1,"text":"a\r\nb\u001b"}{"id":"2","text":"\ud800"}`, ""},
		{tlk, "f", "id,table,text\n1,,c%1B%10\n3,Female,{she\n\"314,966.00\",male,x", "added 3 (female):  > {she\nchanged 1: a\r\nb\x1b > c\x1b%10\nchanged 314966:  > x"},
		{tlk, "f", "id,table,text\n9,female,she\n", `f: line 2: 9 (female): is the female variant of an id that has no male entry`},
		{tlk, "f", "id,text\n100.000,x\n", `f: line 2: the id is "100.000"`},
		{tlk, "f", "id,text\n-4,x\n", `f: line 2: -4: is new, and an id must be from 1`},
		{tlk, "f", `{"id":1,"text":"\u0000"}`, `f: line 1: 1: has the character U+0000`},
		{tlk, "f", `<tlkFile><String id="-2147483646">-1</String><String id="-2147483645">-1</String></tlkFile>`, "changed 2: \xed\xa0\x80 > (no text)"},
		{tlk, "f", sheetXML, "f: line 1: is the XML of another family"},

		{twice, "f", "id,text\n1,x\n1,b\n", "changed 1: a > x"},
		{twice, "f", "id,text\n1,a\n1,x\n", `f: line 3: "1" is repeated`},
		{pac, "f", "member,id,text\nedges,1,x\n", "f: line 2: has no key"},

		{pcc, "f", "index,object,id,text\n2,tlk,1,x\n", "added 1:  > x"},
		{pcc, "f", `<tlkFile Name="tlk"><string><id>2</id><flags>1</flags><data>x</data></string></tlkFile>`, "changed 2: second > x"},
		{pcc, "f", "index,table,id,text\n1,female,1,x\n", `f: line 2: tlk.BioTlkFile:1 (female): is a female variant`},
		{pcc, "f", "index,id,text\n3,1,x\n", `f: line 2: a has no member "3"`},
	} {
		got := importInto(t, c.archive, c.name, c.content)
		if isRefusal := strings.HasPrefix(c.want, c.name+": "); got != c.want && !(isRefusal && strings.HasPrefix(got, c.want)) {
			t.Errorf("%q\n got %q\nwant %q", c.content, got, c.want)
		}
	}
}

func TestRowsWithoutAFileGoToEachArchiveThatHasTheirTable(t *testing.T) {
	pac := sampleSheets(t)
	batches, err := readImport(t.Context(), "f", strings.NewReader("member,language,key,text\nedges,en,four,x\nedges,de,four,y\n"), decompress.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	for a, want := range map[*decompress.Archive]int{pac: 1, pcctest.Open(t, pcctest.SampleTalkFile()): 0} {
		if edits, err := batches[0].Anywhere(t.Context(), fileOf(a)); err != nil || len(edits) != want {
			t.Errorf("got %v, %v", edits, err)
		}
	}
	if err := batches[0].Unused(); err == nil || !strings.HasPrefix(err.Error(), `f: line 3: no archive has a member "edges" in the language "de"`) {
		t.Errorf("got %v", err)
	}
}

func TestRealXML(t *testing.T) {
	// Each of these was made from the table, or the table from it.
	pac := openPath(t, samples.Corpus(t, "real/pac/tool_403_text_common_en.pac"))
	beside, err := fs.ReadFile(pac, "ui_Result.cnvrs-text.xml")
	if err != nil {
		t.Fatal(err)
	}
	folder := samples.Corpus(t, "real/pcc/extra/tlk")
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	for _, got := range []string{
		importInto(t, pac, "ui_Result.cnvrs-text.xml", string(beside)),
		importInto(t, pac, "renamed.xml", string(beside)),
		importInto(t, openPath(t, filepath.Join(folder, "DLC_CON_MP1_INT.tlk")), "f.xml", read("DLC_CON_MP1_INT0.xml")),
	} {
		if got != "" {
			t.Errorf("got %s", got)
		}
	}
	additions := read("GlobalTlk_tlk_Weapon_Fabrication_Global.xml")
	got := importInto(t, openPath(t, samples.Corpus(t, "real/pcc/ME1/GlobalTlk.upk")), "f.xml", additions)
	if strings.Count(got, "added 2444") != strings.Count(additions, "<id>2444") || !strings.Contains(got, "added 2444001:  > Weapon Fabrication") {
		t.Errorf("got %s", got)
	}
}
