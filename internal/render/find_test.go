package render

import (
	"bufio"
	"strings"
	"testing"

	"example.com/kdump/internal/job/find"
)

func TestHitsOnATerminal(t *testing.T) {
	long := strings.Repeat("x", 1000)
	hits := []find.Hit{
		{File: "a.pac", Member: "m", In: find.Text, Where: "key", Value: "one \x1b two", Start: 6, End: 9},
		{File: "a.pac", Member: "m", In: find.Props, Where: "Note", Value: long, End: 2, InWhere: true},
		{File: "b.pac", Member: "sky.dds", In: find.Names, Value: "sky.dds", End: 3},
	}
	var got strings.Builder
	if err := (&Hits{Grouped: true, Colour: true}).Write(bufio.NewWriter(&got), hits); err != nil {
		t.Fatal(err)
	}
	readable := strings.NewReplacer(fileColour, "<f ", memberColour, "<m ", whereColour, "<w ", matchColour, "<! ", noColour, ">")
	want := "<f a.pac>\n<m m>:<w key>: one %1B <! two>\n<m m>:<! No><w te>=" + long + "\n\n<f b.pac>\n<! sky><m .dds>\n"
	if got := readable.Replace(got.String()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
