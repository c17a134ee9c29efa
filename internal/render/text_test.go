package render

import (
	"bufio"
	"strings"
	"testing"

	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/content/text"
)

func TestTextPrinters(t *testing.T) {
	for _, c := range []struct{ text, csv, json string }{
		{"a,\"b\"\r\n\\", "\"a,\"\"b\"\"\r\n\\\"", `"a,\"b\"\u000d\n\\"`},
		{"-1", `"'-1"`, `"-1"`},
		{"007", `"'007"`, `"007"`},
		{"\t =a", "\"'\t =a\"", `"\u0009 =a"`},
		{"a-b\x1b\u009b", `"a-b%1B%C2%9B"`, `"a-b\u001b\u009b"`},
		{wtf8.FromUnits([]uint16{0xD83D, 0xDE80, 0xDE80, 0xD83D, 'x', 0xD83D}), "\"🚀\uFFFD\uFFFDx\uFFFD\"", `"🚀\ude80\ud83dx\ud83d"`},
	} {
		var got strings.Builder
		out, table, entry := bufio.NewWriter(&got), &text.Table{}, text.Entry{ID: 7, Female: true, Text: c.text}
		_ = TextCSV{}.Rows(out, "=f")(table, entry)
		_ = TextJSON(out, "f")(table, entry)
		out.Flush()
		want := `"'=f",,,female,7,` + c.csv + "\r\n" + `{"file":"f","table":"female","id":7,"text":` + c.json + "}\n"
		if got.String() != want {
			t.Errorf("got %q, want %q", &got, want)
		}
	}
}
