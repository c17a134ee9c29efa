package decompress_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"strings"
	"testing"

	"example.com/kdump/decompress"
)

func TestOriginalGames(t *testing.T) {
	for _, c := range []struct {
		game, method int
		name, codec  string
	}{
		{me1, 0, "ME1", "none"}, {me1, lzoMethod, "ME1", "lzo"}, {me2, lzoMethod, "ME2", "lzo"}, {me3, zlibMethod, "ME3", "zlib"},
	} {
		content := strings.Repeat("content ", 40)
		p := pcc{game: c.game, method: c.method, names: []string{"Caf\xe9", "Light"}, exports: []export{
			{name: 0}, {class: 1, outer: 1, name: 1, number: 1, data: content},
		}}
		archive := mustRead(t, append(p.bytes(), "\x01\x00\x00\x00\x04\x00\x00\x00LECLThisIsMEMEndOfFileMarker"...))
		got, err := fs.ReadFile(archive, "Café/Light_0.Café")
		if string(got) != content || archive.Game != c.name || archive.Codec != c.codec {
			t.Errorf("%v: got %s, %s, %q, %v", c, archive.Game, archive.Codec, got, err)
		}
		if problems := archive.Verify(context.Background()); len(problems) > 0 {
			t.Errorf("%v: %v", c, problems)
		}
		for layer := range archive.Layers() {
			var plain bytes.Buffer
			p.method = 0
			if layer.Name == "plain" && (layer.Copy(context.Background(), &plain) != nil || !bytes.Equal(plain.Bytes(), p.bytes())) {
				t.Errorf("%v: the plain layer is not the uncompressed package", c)
			}
		}
	}
}

func TestBrokenExportsSpareTheOthers(t *testing.T) {
	for want, broken := range map[string][]export{
		"exports.1.outer: its outers form a loop":                         {{outer: 3}, {outer: 2}},
		"exports.1.outer: found 9, but there are 0 imports and 2 exports": {{outer: 9}},
		"exports.1.class_ref: found -1, but there are 0 imports":          {{class: -1}},
		"exports.1.object_name.index: found 7, but there are 1 names":     {{name: 7}},
	} {
		data := pcc{game: me3, names: []string{"A"}, exports: append([]export{{data: "intact"}}, broken...)}.bytes()
		if _, err := read(data, decompress.Options{}); !errors.Is(err, decompress.ErrCorrupt) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		archive := mustRead(t, data)
		if content, _ := fs.ReadFile(archive, "A.Class"); string(content) != "intact" || len(archive.Problems()[0].Members) != len(broken) {
			t.Errorf("%s: got %q and %v", want, content, archive.Problems())
		}
	}
}

func TestCutPackageKeepsItsFirstExports(t *testing.T) {
	for _, method := range []int{0, lzoMethod} {
		data := pcc{game: me2, method: method, names: []string{"A", "B"}, exports: []export{
			{data: "intact"}, {name: 1, data: strings.Repeat("lost", 100)},
		}}.bytes()
		archive := mustRead(t, data[:len(data)-100])
		content, _ := fs.ReadFile(archive, "A.Class")
		problems := archive.Verify(context.Background())
		if string(content) != "intact" || len(problems) != 1 || !strings.Contains(problems[0].Err.Error(), "cut short") ||
			len(problems[0].Members) != 1 || problems[0].Members[0].Name != "B.Class" {
			t.Errorf("method %d: got %q and %v", method, content, problems)
		}
	}
}
