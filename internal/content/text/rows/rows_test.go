package rows

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/kdump/internal/base/records"
)

const plainCSV = "member,key,text\nm,a,\"'=1, \"\"x\"\";\n\ty\"\nm,b,  é\n"

var sameRows = map[string]string{
	"plain":                plainCSV,
	"mark, CRLF":           "\uFEFF" + strings.ReplaceAll(plainCSV, "\n", "\r\n"),
	"CR":                   strings.ReplaceAll(plainCSV, "\n", "\r"),
	"CR, but LF in a cell": strings.NewReplacer("\nm", "\rm", "é\n", "é\r").Replace(plainCSV),
	"semicolons":           "sep=;\n[Draft] \"Lines\", 2;;\n;;;\n TEXT ;Notes;Key;Member\n\"=1, \"\"x\"\";\n\ty\";todo;a;m\n;;;\n\n  é;;b;m;;\n",
	"tabs":                 "member\tkey\ttext\nm\ta\t\"'=1, \"\"x\"\";\n\ty\"\nmember\tkey\ttext\nm\tb\t  é",
	"spaced":               "member, key, text\nm, a, \"'=1, \"\"x\"\";\n\ty\"\nm, b, \"  é\"\n",
	"lines":                `{"member":"m","key":"a","text":"=1, \"x\";\n\ty","note":[1]}` + "\r\n\n" + `{"Member":"m","key":"b","id":null,"text":"  \u00e9"}`,
	"array":                "[\n" + `{"member":"m","key":"a","text":"=1, \"x\";\n\ty"},{"member":"m","key":"b","text":"  é"}` + "\n]\n",
}

// parse leaves out the lines.
func parse(text string) (rows []Row, err error) {
	data, err := records.Decode([]byte(text))
	if err != nil {
		return nil, err
	}
	_, err = Parse(data, func(r Row) error {
		r.Line = 0
		rows = append(rows, r)
		return nil
	})
	return rows, err
}

func TestEverySpellingGivesTheSameRows(t *testing.T) {
	want := []Row{{Address: Address{Member: "m"}, Key: "a", Text: "=1, \"x\";\n\ty"}, {Address: Address{Member: "m"}, Key: "b", Text: "  é"}}
	for name, text := range sameRows {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.TrimPrefix(text, "\uFEFF"))
		for _, text := range []string{text, wide} {
			if got, err := parse(text); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %+v, %v", name, got, err)
			}
		}
	}
}

var documents = map[string][]Row{
	"<cnvrsText><sheet name='en'>\r\n<text name='a' font='body'>\r\n      <color name='Orange' value='FFFF8000'><var name='n'/>:</color> {\r\n      \r\n       <image name='b' />\r\n    </text>" +
		"<text name='b'/><textEntry name='c'><text> \uE024-x</text><parameters></parameters></textEntry></sheet><fonts><font/></fonts></cnvrsText>": {
		{Address: Address{Language: "en"}, Key: "a", Font: "body", Text: "{color:FFFF8000:Orange}{var:n}:{/color} {{\n\n {image:b}"},
		{Address: Address{Language: "en"}, Key: "b"},
		{Address: Address{Language: "en"}, Key: "c", Text: " {tag4:002D}x"},
	},
	`<tlkFile TLKToolVersion="4"><!-- male --><String id="5"> a&amp;<![CDATA[<]]></String><String id="-2147319074">-1</String><String id="5">b</String></tlkFile>`: {
		{ID: "5", Text: " a&<"}, {ID: "164574", Text: "-1", NoText: true}, {ID: "5", Gender: "female", Text: "b"},
	},
	`<tlkFile TLKToolVersion="1"><string><id>5</id><position>0</position><data>a</data></string><string><id>5</id><position>1</position><data/></string></tlkFile>`: {
		{ID: "5", Text: "a"}, {ID: "5", Gender: "female"},
	},
	`<tlkFile Name="tlk"><string><id>0</id><flags>0</flags><data>-1</data></string><string><id>7</id><flags>1</flags><data>-1</data></string></tlkFile>`: {
		{Address: Address{Member: "tlk"}, ID: "7", Text: "-1"},
	},
	`<?xml version="1.0" encoding="utf-16"?><TlkFile name="A_INT/A_INT0.xml"><Strings><String id="5">a</String></Strings></TlkFile>`: {
		{Address: Address{File: "A_INT.tlk"}, ID: "5", Text: "a"},
	},
	`{"id":5,"text":"\\ud800\udc00\ud83d\ude80"}`: {{ID: "5", Text: "\\ud800\xed\xb0\x80🚀"}},
}

func TestDocuments(t *testing.T) {
	for document, want := range documents {
		if got, err := parse(document); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s\ngot %+v, %v", document, got, err)
		}
	}
}

func TestRefusalsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"id,text\n1,a\n2,caf\xe9\n":                           `line 3: is not UTF-8 text; in a spreadsheet save it as "CSV UTF-8"`,
		"\uFEFFid,text\n1,\xe9\n":                             "line 2: is not UTF-8",
		"i\x00d\x00":                                          "line 1: has a NUL byte",
		"file,id,text\nf,1,a\nTotal\n":                        "line 3: has no key and no id",
		"title\nid,text\n1,\"a\nb\"\n2,a,b\n":                 "line 5: has 3 cells",
		"id,text\n1,\"a\n2,b\n":                               "line 2: extraneous or missing",
		"id,text,Text\n":                                      "line 1: has two columns",
		"1,a\n":                                               "line 1: found no header",
		" \n":                                                 "is empty",
		"{\"id\":1,\"text\":\"\"}\n\n{\"id\":2}":              `line 3: has no "text"`,
		"{\"id\":1,\"text\":7}":                               "line 1: \"text\" is 7",
		"{\"id\":1,\"text\":\"\"}\n{\"id\":2,":                "line 2: is not JSON",
		"{\"id\":1,\"text\":\"\"}\n}":                         "line 2: is not JSON",
		"[{\"id\":1,\"text\":\"\"}":                           "line 1: ",
		"<tlkFile>\n<String id='1'>a & b</String>":            "line 2: is not XML",
		"<tlkFile>\n<String id='1'>a</String>":                "line 2: is not XML",
		"<tlkFile>\n<String id='1'>a<br/></String></tlkFile>": "line 2: found <br>",
		"<TlkFile><Includes>\n<Include/></Includes>":          "line 2: is an index",
		"<html/>": "line 1: found <html>",
	} {
		if _, err := parse(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range sameRows {
		f.Add(text)
	}
	for document := range documents {
		f.Add(document)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := parse(text)
		if _, hasLine := errors.AsType[*records.Error](err); err != nil && !hasLine && err.Error() != "is empty" {
			t.Errorf("an error without a line: %v", err)
		}
	})
}
