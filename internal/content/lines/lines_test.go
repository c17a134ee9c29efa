package lines_test

import (
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
)

func fileOf(t *testing.T, text string) *doc.File {
	a, err := kinds.Loose("a.LUA", strings.NewReader(text), decompress.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return kinds.Open(a, doc.Options{})
}

func rootOf(t *testing.T, text string) doc.Node {
	d, err := fileOf(t, text).Part(nil).Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestMergeKeepsTheBytesOfLines(t *testing.T) {
	for name, c := range map[string]struct{ base, one, two, want string }{
		"apart":          {"a\nb\nc\n", "new\na\nb\nc\n", "a\nb\n", "new\na\nb\n"},
		"neighbours":     {"a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"},
		"other ends":     {"a\r\nb\r\n", "a\nx\nb\n", "a\r\nB\r\n", "a\r\nx\r\nB\r\n"},
		"old Mac":        {"a\rb\r", "a\nx\nb\n", "a\rB\r", "a\rx\rB\r"},
		"no last end":    {"a\nb", "a\nb\nc", "A\nb", "A\nb\nc"},
		"Shift JIS":      {"a\nb\n", "\x83\x5C\nb\n", "a\nB\n", "\x83\x5C\nB\n"},
		"UTF-16":         {"\xFF\xFEa\x00\n\x00b\x00", "é\nb", "\xEF\xBB\xBFa\nB", "\xFF\xFE\xE9\x00\n\x00B\x00"},
		"the same twice": {"a\n", "a\nb\n", "a\nb\n", "a\nb\n"},
		"one line":       {"a\n", "b\n", "c\n", "conflict"},
		"one place":      {"a\n", "a\nb\n", "a\nc\n", "conflict"},
	} {
		got, f := "", fileOf(t, c.base)
		merged := doc.Merge(rootOf(t, c.base), []doc.Node{rootOf(t, c.one), rootOf(t, c.two)}, func(c doc.Conflict) int {
			got = "conflict"
			return c.Mods[0]
		})
		err := f.Apply(t.Context(), doc.Patch(rootOf(t, c.base), merged))
		if got == "" {
			got = string(f.Whole)
		}
		if err != nil || got != c.want {
			t.Errorf("%s: error %v, text %q, want %q", name, err, got, c.want)
		}
	}
}

func TestSet(t *testing.T) {
	for _, c := range []struct{ text, path, value, want string }{
		{"caf\xE9\n", "lines[1]", "é", "caf\xE9\n\xE9\n"},
		{"a", "lines[1]", "", "a\n\n"},
		{"caf\xE9\n", "lines[0]", "日本", "only be given in Latin-1"},
		{"a\n", "lines[0]", "b\nc", "line break"},
		{"a\n", "lines[2]", "b", "no such value"},
		{"\x1BLuaS\x00\x19", "lines[0]", "b", "knows no values"},
	} {
		f := fileOf(t, c.text)
		err := f.Apply(t.Context(), []doc.Edit{{Op: doc.OpSet, Address: doc.Address{Path: doc.Path(c.path)}, Value: c.value}})
		if string(f.Whole) != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%q: error %v, text %q, want %q", c.text, err, f.Whole, c.want)
		}
	}
}
