package membername

import (
	"io/fs"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"
)

func assign(paths ...string) []string {
	stored := make([]Stored, len(paths))
	for i, p := range paths {
		stored[i] = Split(p)
	}
	return Assign(stored)
}

func TestNames(t *testing.T) {
	long := strings.Repeat("é", 200)
	for _, c := range [][2][]string{
		{{"a/b.txt", "café 100%.txt", ".hidden"}, {"a/b.txt", "café 100%.txt", ".hidden"}},
		{{"caf\xe9.txt", "a\x1b[2J", "\u0085", `<>:"|?*`}, {"caf%E9.txt", "a%1B[2J", "%C2%85", "%3C%3E%3A%22%7C%3F%2A"}},
		{{"../../etc/passwd", `C:\x\.\y`, "//a//b/"}, {".%2E/.%2E/etc/passwd", "C%3A/x/%2E/y", "a/b"}},
		{{"con", "Nul.txt", "COM1/lpt².a", "console", "a.", "b /c"}, {"%63on", "%4Eul.txt", "%43OM1/%6Cpt².a", "console", "a%2E", "b%20/c"}},
		{{"", "/", "a.txt", "A.TXT", "a~4.txt"}, {"~1", "~2", "a.txt", "A~4.TXT", "a~4~5.txt"}},
		{{"a~3", "a", "a"}, {"a~3", "a", "a~3~2"}},
		{{"Data", "data/x"}, {"Data~1", "data/x"}},
		{{"caf\u00e9", "CAFE\u0301", "caf%E9", "caf\xe9"}, {"caf\u00e9", "CAFE\u0301~2", "caf%E9", "caf%E9~4"}},
		{{long + ".txt", long + "/a.txt"}, {long[:248] + "~1.txt", long[:252] + "/a~2.txt"}},
	} {
		if got := assign(c[0]...); !slices.Equal(got, c[1]) {
			t.Errorf("%q gives %q, want %q", c[0], got, c[1])
		}
	}
}

func TestAnyNamesAreLegalAndDistinct(t *testing.T) {
	pieces := []string{"a", "A", ".", "..", " ", "/", `\`, "~1", "~2", "con", "\x00", "\xff", "é", "%", strings.Repeat("x", 130)}
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		paths := make([]string, 30)
		for i := range paths {
			for range random.IntN(6) {
				paths[i] += pieces[random.IntN(len(pieces))]
			}
		}
		names := assign(paths...)
		files := map[string]bool{}
		for i, name := range names {
			if !fs.ValidPath(name) || files[strings.ToLower(name)] {
				t.Fatalf("%q gives %q", paths[i], name)
			}
			files[strings.ToLower(name)] = true
			for segment := range strings.SplitSeq(name, "/") {
				if len(segment) > 255 || Escape(segment) != segment {
					t.Fatalf("%q gives %q", paths[i], name)
				}
			}
		}
		for _, name := range names {
			for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
				if files[strings.ToLower(folder)] {
					t.Fatalf("%q is both a file and a folder", folder)
				}
			}
		}
	}
}
