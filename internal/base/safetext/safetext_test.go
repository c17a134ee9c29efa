package safetext

import (
	"strings"
	"testing"
)

func TestEscapes(t *testing.T) {
	for _, c := range []struct{ text, line, quoted, encoded string }{
		{"café <1>", "café <1>", `"café <1>"`, `"café <1>"`},
		{"a\x1b[2J\n", "a%1B[2J%0A", `"a\u001b[2J\u000a"`, `"a\u001b[2J\n"`},
		{"\u009b\x7f\u202e", "%C2%9B%7F%E2%80%AE", `"\u009b\u007f\u202e"`, `"\u009b\u007f\u202e"`},
		{"caf\xe9\"\\", `caf%E9"\`, `"caf%E9\"\\"`, `"caf\ufffd\"\\"`},
	} {
		var encoded strings.Builder
		if err := WriteJSON(&encoded, c.text); err != nil || encoded.String() != c.encoded+"\n" {
			t.Errorf("WriteJSON(%q) gives %s, %v", c.text, &encoded, err)
		}
		if line, quoted := Line(c.text), string(AppendQuoted(nil, c.text)); line != c.line || quoted != c.quoted {
			t.Errorf("%q gives %s and %s", c.text, line, quoted)
		}
	}
	if got := Lines("a\tb\r\nc\r\a"); got != "a\tb\nc%0D%07" {
		t.Errorf("Lines gives %q", got)
	}
}
