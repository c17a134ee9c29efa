package safetext

import "testing"

func TestEscapes(t *testing.T) {
	for _, c := range []struct{ text, line, valid string }{
		{"café <1>", "café <1>", "café <1>"},
		{"a\x1b[2J\n", "a%1B[2J%0A", "a\x1b[2J\n"},
		{"\u009b\x7f\u202e", "%C2%9B%7F%E2%80%AE", "\u009b\x7f\u202e"},
		{"caf\xe9\"\\", `caf%E9"\`, `caf%E9"\`},
	} {
		if line, valid := Line(c.text), Valid(c.text); line != c.line || valid != c.valid {
			t.Errorf("%q gives %q and %q", c.text, line, valid)
		}
	}
	if got := Lines("a\tb\r\nc\r\a"); got != "a\tb\nc%0D%07" {
		t.Errorf("Lines gives %q", got)
	}
}
