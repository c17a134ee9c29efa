package doc

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSteps(t *testing.T) {
	for path, want := range map[Path][]Step{
		"Links[2].Target":           {"Links", "[2]", "Target"},
		"{A-B}.parameters@0x20@0x4": {"{A-B}", "parameters", "@0x20", "@0x4"},
		"@0x1f4":                    {"@0x1F4"},
		`"a.b"."c"[01]`:             {`"a.b"`, "c", "[1]"},
		"125 (female)":              {"125 (female)"},
		"a..b":                      nil, "a.": nil, "a[x]": nil, "a[1": nil, "a[1]b": nil, `"a`: nil, "a[-1]": nil, "@": nil,
	} {
		if got, err := path.Steps(); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%s: %q, %v", path, got, err)
		}
	}
}

func TestWhatIsPrintedIsTakenBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name, value := rapid.String().Draw(t, "name"), rapid.String().Draw(t, "value")
		want := Address{rapid.SampledFrom([]string{"", "a=b.rfl"}).Draw(t, "member"), Path("x").Join(Name(name)).Join(Index(300))}
		got, gotValue, _ := ParseAssignment(want.String()+"="+Quote(value), want.Member != "")
		steps, err := got.Path.Steps()
		if got != want || gotValue != value || err != nil {
			t.Fatalf("got %v = %q, %v", got, gotValue, err)
		}
		if gotName, _ := steps[1].Name(); gotName != name {
			t.Fatalf("got the name %q", gotName)
		}
	})
}
