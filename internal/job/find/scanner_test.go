package find

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func mustPattern(t testing.TB, q Query) *pattern {
	t.Helper()
	q.In = []Kind{Bytes}
	p, err := newPattern(q)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// scanInPieces writes data to a scanner in pieces of the sizes that pieceSize gives.
func scanInPieces(t testing.TB, p *pattern, data []byte, pieceSize func() int) (hits []Hit) {
	t.Helper()
	s := &scanner{ctx: t.Context(), pattern: p, size: int64(len(data)), found: func(hit Hit) error {
		hits = append(hits, hit)
		return nil
	}}
	for len(data) > 0 {
		n := min(pieceSize(), len(data))
		if _, err := s.Write(data[:n]); err != nil {
			t.Fatal(err)
		}
		data = data[n:]
	}
	return hits
}

// wide is UTF-16 for text without surrogates.
func wide(text string) string {
	var units []byte
	for _, letter := range text {
		units = append(units, byte(letter), byte(letter>>8))
	}
	return string(units)
}

func TestBytes(t *testing.T) {
	for _, c := range []struct {
		name  string
		query Query
		data  string
		want  []string
	}{
		{"any case", Query{Pattern: "ring"}, "\x00RING\x00a Ring!", []string{"0x1 utf-8 [RING]", "0x8 utf-8 a [Ring]!"}},
		{"one case", Query{Pattern: "Ring", CaseSensitive: true}, "RING\x00Ring", []string{"0x5 utf-8 [Ring]"}},
		{"the last byte", Query{Pattern: "x"}, "\x01X", []string{"0x1 utf-8 [X]"}},
		{"no overlap", Query{Pattern: "aa"}, "aaa", []string{"0x0 utf-8 [aa]a"}},
		{"UTF-16 at an odd offset", Query{Pattern: "été"}, "\x01" + wide("L'ÉTÉ"), []string{"0x5 utf-16 L'[ÉTÉ]"}},
		{"Cyrillic", Query{Pattern: "мир"}, "МИР" + wide("Мир"), []string{"0x0 utf-8 [МИР]", "0x6 utf-16 [Мир]"}},
		{"cases of unequal size", Query{Pattern: "straße"}, "STRAẞE", []string{"0x0 utf-8 [STRAẞE]"}},
		{"a surrogate pair", Query{Pattern: "💍"}, "\x3D\xD8\x8D\xDC", []string{"0x0 utf-16 [💍]"}},
		{"literal", Query{Pattern: "a.c"}, "abc\x00a.c", []string{"0x4 utf-8 [a.c]"}},
		{"hex has no case", Query{Pattern: "0x41 FF", Hex: true}, "a\xffA\xff", []string{"0x2 hex [41ff]"}},
		{"regex", Query{Pattern: `w\d+`, Regex: true}, "W12\x01\x01" + wide("w3"), []string{"0x0 utf-8 [W12]", "0x5 utf-16 [w3]"}},
		{"regex without a word", Query{Pattern: `\d{3}`, Regex: true}, "12\x00345", []string{"0x3 utf-8 [345]"}},
		{"a match starts no word", Query{Pattern: `\bab`, Regex: true}, "abab", []string{"0x0 utf-8 [ab]ab"}},
	} {
		for _, size := range []int{1, 1000} {
			var got []string
			for _, h := range scanInPieces(t, mustPattern(t, c.query), []byte(c.data), func() int { return size }) {
				got = append(got, h.Where+" "+h.Encoding+" "+h.Value[:h.Start]+"["+h.Value[h.Start:h.End]+"]"+h.Value[h.End:])
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("%s, in pieces of %d: got %q, want %q", c.name, size, got, c.want)
			}
		}
	}
}

// Words planted in noise are each found once, wherever blocks and windows end.
func TestPlantedWords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []rune("abksßéяω")
	for round := range 120 {
		word := make([]rune, 2+random.IntN(30))
		for i := range word {
			word[i] = letters[random.IntN(len(letters))]
		}
		query := Query{Pattern: string(word), Regex: round%30 == 0}
		var data []byte
		var want []int64
		for len(data) < windowSize+10_000 {
			data = append(data, bytes.Repeat([]byte{0xFF}, 1+random.IntN(200))...)
			planted := []string{query.Pattern, strings.ToUpper(query.Pattern)}[random.IntN(2)]
			if random.IntN(2) == 0 {
				planted = wide(planted)
			}
			want = append(want, int64(len(data)))
			data = append(data, planted...)
		}
		largest := []int{9000, 300, 5, 4 * windowSize}[round%4]
		if query.Regex {
			largest = max(largest, 9000) // each piece has all of a regex's reach searched again
		}
		var got []int64
		for _, hit := range scanInPieces(t, mustPattern(t, query), data, func() int { return 1 + random.IntN(largest) }) {
			got = append(got, hit.Number)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%+v in pieces of up to %d: %d offsets differ from the %d planted", query, largest, len(got), len(want))
		}
	}
}

// BenchmarkLiteral sets the sampling of literal against the standard library's one
// search that is blind to case, which here knows only one of the two encodings.
func BenchmarkLiteral(b *testing.B) {
	data := make([]byte, 1<<20)
	rand.NewChaCha8([32]byte{}).Read(data)
	p := mustPattern(b, Query{Pattern: "emerald"})
	b.Run("sampled", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			index(p.inBytes, data, 0)
		}
	})
	b.Run("regexp", func(b *testing.B) {
		re := regexp.MustCompile("(?i)emerald")
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			re.Match(data)
		}
	})
}
