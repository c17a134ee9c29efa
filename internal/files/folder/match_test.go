package folder

import (
	"slices"
	"testing"

	"example.com/kdump/decompress"
)

func TestMatch(t *testing.T) {
	for name, test := range map[string]struct {
		members [][2]string // name and stored name
		files   []string
		want    []int // each file's member
	}{
		"escaped":           {[][2]string{{"a%3F.dds", "a?.dds"}, {"b%3F.dds", "b?.dds"}}, []string{"a%3F.dds", "b?.dds"}, []int{0, 1}},
		"case":              {[][2]string{{"hero.dds", "hero.dds"}}, []string{"Hero.DDS"}, []int{0}},
		"exact comes first": {[][2]string{{"hero.dds", "hero.dds"}}, []string{"Hero.dds", "hero.dds"}, []int{-1, 0}},
		"decomposed":        {[][2]string{{"caf\u00e9", "caf\u00e9"}}, []string{"cafe\u0301"}, []int{0}},
		"clash reversed":    {[][2]string{{"A.lua", "A.lua"}, {"a~2.lua", "a.lua"}}, []string{"A~2.lua", "a.lua"}, []int{0, 1}},
		"renumbered":        {[][2]string{{"x.C"}, {"x~2.C"}, {"x~3.C"}}, []string{"x.C", "x~10.C", "x~9.C"}, []int{0, 2, 1}},
		"a user's backup":   {[][2]string{{"hero.dds", "hero.dds"}}, []string{"hero~1.dds"}, []int{-1}},
		"a stored tilde":    {[][2]string{{"a~1.dds", "a~1.dds"}}, []string{"a~2.dds"}, []int{-1}},
	} {
		var members []*decompress.Member
		for i, names := range test.members {
			members = append(members, &decompress.Member{Name: names[0], StoredName: names[1], Index: i + 1})
		}
		var files []*File
		for _, name := range test.files {
			files = append(files, &File{Name: name})
		}
		if got := Match(members, files).OfB; !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
