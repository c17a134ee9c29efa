package render

import (
	"bufio"
	"encoding/json"
	"math"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestJSONStrings(t *testing.T) {
	for text, want := range map[string]string{
		"café <1>":         `"café <1>"`,
		"a\x1b[2J\n":       `"a\u001b[2J\n"`,
		"\u009b\x7f\u202e": `"\u009b\u007f\u202e"`,
		"caf\xe9\"\\":      `"caf%E9\"\\"`,
	} {
		var record strings.Builder
		if err := WriteJSON(&record, text); err != nil || record.String() != want+"\n" || string(AppendString(nil, text)) != want {
			t.Errorf("%q gives %s and %s, want %s", text, &record, AppendString(nil, text), want)
		}
	}
	if got := string(AppendUTF16(nil, []uint16{0xD83D, 'a', 0xD83D, 0xDE00, 0xDE00})); got != `"\ud83da😀\ude00"` {
		t.Errorf("lone surrogates give %s", got)
	}
}

func TestJSONStringsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		quoted, back := AppendString(nil, text), ""
		if err := json.Unmarshal(quoted, &back); err != nil || back != text {
			t.Fatalf("%s reads back as %q, %v", quoted, back, err)
		}
		if wide := AppendUTF16(nil, utf16.Encode([]rune(text))); string(wide) != string(quoted) {
			t.Fatalf("%s in UTF-16, %s in UTF-8", wide, quoted)
		}
	})
}

type selfWriting struct{}

func (selfWriting) WriteJSON(j *JSON) { j.Hex([]byte{1, 0xAB}) }

func TestJSONRecords(t *testing.T) {
	type inner struct {
		Index int `json:"index"`
	}
	type record struct {
		Name  string   `json:"name"`
		Sum   string   `json:"sum,omitempty"`
		List  []string `json:"list"`
		Extra any      `json:"extra"`
		*inner
	}
	var got strings.Builder
	out := bufio.NewWriter(&got)
	j := NewJSON(out)
	for _, r := range []record{
		{Name: "a"},
		{"b", "s", []string{"x", "y"}, map[string]any{"z": selfWriting{}, "f": []float32{0.1, float32(math.Inf(-1))}}, &inner{7}},
	} {
		j.Value(r)
		j.EndLine()
	}
	out.Flush()
	const want = `{"name":"a","list":[],"extra":null}
{"name":"b","sum":"s","list":["x","y"],"extra":{"f":[0.1,"-Infinity"],"z":"01ab"},"index":7}
`
	if got.String() != want {
		t.Errorf("got %s", &got)
	}
}
