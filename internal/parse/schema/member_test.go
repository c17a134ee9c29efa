package schema

import "testing"

func TestTheSpecThatFitsBestIsChosen(t *testing.T) {
	type placeholder struct{}
	for id, m := range map[string]*Member{
		"frame":  {Magic: []Magic{{0, "BINA"}, {6, "DA"}}},
		"framed": {Names: []string{"*.set"}, Frame: "frame"},
		"late":   {Names: []string{"*.geo"}, Magic: []Magic{{3, "ROOT"}}},
		"weak":   {Names: []string{"*.bmp"}, Magic: []Magic{{0, "BM"}}},
		"named":  {Names: []string{"*.raw"}},
	} {
		Register[placeholder](&Type{ID: id, Member: m})
	}
	for _, c := range []struct{ name, head, want string }{
		{"a.rfl", "BINA..DA", "frame"},
		{"A.SET", "BINA..DA", "framed"},
		{"a.set", "BINA..xx", "framed"},
		{"a.rfl", "BINA..xx", ""},
		{"a.set", "text", ""},
		{"renamed", "...ROOT", "late"},
		{"a.geo", "...ROO", ""},
		{"a.bmp", "BM", "weak"},
		{"a.txt", "BMW", ""},
		{"a.raw", "...ROOT", "late"},
		{"folder/a.raw", "text", "named"},
		{"draw", "", ""},
	} {
		got := ""
		if spec := ForMember(c.name, []byte(c.head)); spec != nil {
			got = spec.ID
		}
		if got != c.want {
			t.Errorf("%s, starting with %q: got %q, want %q", c.name, c.head, got, c.want)
		}
	}
}
