package tree

import (
	"bytes"
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

func TestYAMLSaysWhatJSONDoes(t *testing.T) {
	for _, name := range []string{"pak/empty.pak", "pak/latin1_name.pak", "pak/utf8_names.pak", "pac/frontiers_parents.pac", "pcc/le3_small.pcc"} {
		for _, field := range []string{"", "file.version"} {
			var fromJSON, fromYAML any
			options := Options{Format: "json", Field: field, All: true, Ranges: true, Refs: true}
			if err := json.Unmarshal([]byte(mustDump(t, samples.Path(name), options)), &fromJSON); err != nil {
				t.Fatal(err)
			}
			options.Format = "yaml"
			if err := yaml.Unmarshal([]byte(mustDump(t, samples.Path(name), options)), &fromYAML); err != nil {
				t.Fatal(err)
			}
			// Through JSON, so that numbers have one type.
			text, _ := json.Marshal(fromYAML)
			if json.Unmarshal(text, &fromYAML) != nil || !reflect.DeepEqual(fromJSON, fromYAML) {
				t.Errorf("%s, field %q: they differ", name, field)
			}
		}
	}
}

func TestLargePackageFitsAFewScreens(t *testing.T) {
	tree := mustDump(t, samples.Corpus(t, "real/pcc/LE3/Engine.pcc"), Options{Format: "tree"})
	if lines := strings.Count(tree, "\n"); lines > 200 || !strings.Contains(tree, "exports: 32135 items") || !strings.Contains(tree, "... 32129 more") {
		t.Errorf("%d lines:\n%s", lines, tree)
	}
}

func TestNumbersOf64BitsAreExact(t *testing.T) {
	data := samples.Read(t, "pac/forces_small.pac")
	const reserved = "file.type_tree.nodes.3.file_tree.nodes.2.entry.reserved1"
	var dumped struct {
		Layers []struct{ Ranges map[string][2]int }
	}
	json.Unmarshal([]byte(mustDump(t, samples.Path("pac/forces_small.pac"), Options{Format: "json", Field: reserved, Ranges: true})), &dumped)
	copy(data[dumped.Layers[0].Ranges[strings.TrimPrefix(reserved, "file.")][0]:], "\xfd\xff\xff\xff\xff\xff\xff\xff")
	file, _ := decompress.Options{}.NewFile(bytes.NewReader(data), int64(len(data)))
	if text, err := dumpOf(file, Options{Format: "json", Field: reserved}); !strings.Contains(text, `"value":18446744073709551613`) {
		t.Error(text, err)
	}
}

type watchedReader struct {
	io.ReaderAt
	furthest int64
}

func (r *watchedReader) ReadAt(p []byte, offset int64) (int, error) {
	r.furthest = max(r.furthest, offset+int64(len(p)))
	return r.ReaderAt.ReadAt(p, offset)
}

func TestFieldDecodesOnlyItsLayer(t *testing.T) {
	data := samples.Read(t, "pac/frontiers_splits.pac")
	watched := &watchedReader{ReaderAt: bytes.NewReader(data)}
	file, _ := decompress.Options{}.NewFile(watched, int64(len(data)))
	// The root blob is at the end of the file.
	if _, err := dumpOf(file, Options{Format: "tree", Field: "file.flags"}); err != nil || watched.furthest > int64(len(data))/2 {
		t.Errorf("read up to %d of %d: %v", watched.furthest, len(data), err)
	}
}
