package view

import (
	"bytes"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"example.com/kdump/internal/dev/samples"
)

func TestDamageLeadsToWhereParsingStops(t *testing.T) {
	pkg := samples.Read(t, "pcc/le3_small.pcc")
	garbled := bytes.Clone(pkg)
	copy(garbled[0xB6:], "not a block")
	v := servePaths(t, contents{
		"cut.pcc": pkg[:0x200], "short.pcc": pkg[:0x2C], "garbled.pcc": garbled, "noise.pac": samples.Read(t, "pac/forces_small.pac"),
	}.write(t))
	for query, want := range map[string]string{
		"file=cut.pcc":     "file",
		"file=short.pcc":   "file.num_exports",
		"file=garbled.pcc": "file.chunks.0.chunk.data",
		"file=noise.pac&member=lines_en.cnvrs-text": "member.",
	} {
		if got := ask[fieldRecord](v, "GET api/field?"+query, nil); !strings.HasPrefix(got.Path, want) || got.Error == "" || got.Start == got.End {
			t.Errorf("%s begins at %+v, want %s", query, got, want)
		}
	}
}

// A byte's field holds it, and is the row that the tree gives for its path.
func TestEveryLayerLinksBothWays(t *testing.T) {
	for _, sample := range samples.Own(t) {
		v := servePaths(t, sample.Path)
		file := "file=" + url.QueryEscape(ask[sessionRecord](v, "GET api/session", nil).First)
		for _, layer := range ask[rows[nodeRow]](v, "GET api/tree?count=3&"+file, nil).Rows {
			size := ask[rows[hexRow]](v, "GET api/hex?"+file+"&layer="+layer.Key, nil).Size
			for offset := int64(0); offset < size; offset += size/3 + 1 {
				field := ask[fieldRecord](v, fmt.Sprint("GET api/field?", file, "&layer=", layer.Key, "&offset=", offset), nil)
				if offset < field.Start || offset >= field.End {
					t.Errorf("%s: %s:%d is said to be in %+v", sample.Name, layer.Key, offset, field)
				}
				query := file + "&count=40&at=" + field.Path
				for i, c := range field.Path {
					if c == '.' {
						query += "&open=" + field.Path[:i]
					}
				}
				list := ask[rows[nodeRow]](v, "GET api/tree?"+query, nil)
				if field.Path != "" && (list.At < 0 || list.Rows[list.At-list.From].Key != field.Path) {
					t.Errorf("%s: the tree does not lead to %s", sample.Name, field.Path)
				}
			}
		}
		v.stop()
	}
}
