package floors

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"example.com/kdump/internal/dev/samples"
)

const module = "example.com/kdump/"

// roof is above every floor: its packages may import anything, and only tests may import them.
const roof = 9

// floors gives each folder its floor, with all that is in it. The longest match counts.
var floors = map[string]int{
	"cmd/ksygen": roof, "internal/dev": roof,
	"cmd/kdump":       8,
	"internal/render": 7, "internal/view": 7,
	"internal/job":     6,
	"internal/content": 5,
	"internal/write":   4, "internal/files": 4,
	"decompress": 3, "internal/format": 3,
	"gen": 2, "ksy": 2, "internal/fragment": 2,
	"internal/base": 1, "internal/parse": 1, "internal/codec": 1, "decompress/leviathan": 1,
}

// floorOf returns 0 for a package that has no floor.
func floorOf(folder string) int {
	if folder == "." {
		return floors["internal/view"] // the root package, which is no parent of the others
	}
	for folder != "." && floors[folder] == 0 {
		folder = path.Dir(folder)
	}
	return floors[folder]
}

// mayImport lets a test use any floor to make its input, since no program links it.
func mayImport(file, imported string) bool {
	return floorOf(imported) <= floorOf(path.Dir(file)) || strings.HasSuffix(file, "_test.go")
}

// The files are parsed, not built, so that those of other systems count too.
func TestImportsGoDown(t *testing.T) {
	root, checked := os.DirFS(samples.Root()), 0
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name() == "node_modules" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case path.Ext(name) != ".go" || name == "tools.go":
			return nil
		case floorOf(path.Dir(name)) == 0:
			t.Errorf("%s is on no floor", name)
			return nil
		}
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`)+"/", module)
			imported = path.Clean(imported)
			if !isOurs {
				continue
			}
			checked++
			if !mayImport(name, imported) {
				t.Errorf("%s, on floor %d, imports %s from floor %d", name, floorOf(path.Dir(name)), imported, floorOf(imported))
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}

func TestTheRule(t *testing.T) {
	for _, c := range []struct {
		file, imported string
		want           bool
	}{
		{"internal/job/edit/edit.go", "internal/write/pcc", true},
		{"internal/write/pcc/pcc.go", "internal/content/props", false},
		{"internal/content/props/edit.go", "internal/write/draft", true},
		{"kdump.go", "internal/job/edit", true},
		{"internal/job/edit/edit.go", ".", false},
		{"internal/content/tree/node.go", "internal/render", false},
		{"decompress/leviathan/lz.go", "gen", false},
		{"cmd/kdump/root.go", "internal/dev/samples", false},
		{"decompress/pac_test.go", "internal/dev/samples", true},
	} {
		if got := mayImport(c.file, c.imported); got != c.want {
			t.Errorf("mayImport(%s, %s) = %v", c.file, c.imported, got)
		}
	}
}
