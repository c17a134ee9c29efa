package script

import (
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/fragment"
)

func TestList(t *testing.T) {
	type b = []byte
	const end, leave = "\x16", "\x04\x0B"
	// ME2 counts a reference as four bytes, and the later engine as eight.
	for game, jump := range map[string]uint16{"ME2": 10, "LE2": 14} {
		p := pcctest.New(game)
		x := pcctest.Join(b{0x00}, p.Object(0, "X", "IntProperty"))
		for want, code := range map[string][]byte{
			"if (!X) goto L_return|return|L_return: return": pcctest.Join(b{0x07}, jump, x, b(leave), b(leave)),
			"goto byte 2":                    pcctest.Join(b{0x06}, uint16(2)),
			`X = "a\n" $ string(-(X + 1.0))`: pcctest.Join(b{0x0F}, x, b{0x70, 0x1F}, b("a\n\x00"), b{0x38, 0x55, 0xA9, 0xAE}, x, b{0x1E}, 1.0, b(end+end+end)),
			"X[1] = X ? $7 : 0":              pcctest.Join(b{0x0F, 0x10, 0x26}, x, b{0x45}, x, uint16(5), b{0x4F}, 7, uint16(1), b{0x25}),
			"native4000(X++, , true)":        pcctest.Join(b{0x6F, 0xA0, 0xA5}, x, b(end), b{0x4A, 0x27, 0x4A}, b(end)),
			"Begin: stop|labels Begin":       pcctest.Join(b{0x08, 0x0C}, p.Name("Begin"), 0, p.Name("None"), 0xFFFF),
		} {
			a := pcctest.Open(t, p.Bytes())
			names := make([]string, a.Package.NumNames())
			for i := range names {
				names[i], _ = a.Package.Name(uint32(i), 0)
			}
			lines, err := List(code, fragment.NewPccData_Game(2, game == "LE2", names), decompress.Limits{}, a.Package,
				func(index int) string { return NativeIn(t.Context(), nil, a, index) })
			var got []string
			for _, line := range lines {
				got = append(got, line.Text)
			}
			if strings.Join(got, "|") != want || err != nil {
				t.Errorf("%s: got %q, %v; want %q", game, got, err, want)
			}
		}
	}
}

func TestTableHasTheGamesNatives(t *testing.T) {
	for _, name := range []string{"ME1/Core.u", "ME2/Core.pcc", "ME3/Core.pcc", "LE1/Core.pcc", "LE2/Core.pcc", "LE3/Core.pcc", "ME2/Engine.pcc", "LE3/Engine.pcc"} {
		a := pcctest.OpenFile(t, samples.Corpus(t, "real/pcc/"+name))
		declared := declaredNatives(t.Context(), a)
		if len(declared) < 40 {
			t.Errorf("%s declares only %d natives", name, len(declared))
		}
		for index, want := range declared {
			if got := NativeIn(t.Context(), nil, a, index); got != want {
				t.Errorf("%s: native %d is %q, want %q", name, index, got, want)
			}
		}
	}
}
