package render

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"strconv"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"example.com/kdump/internal/base/decimal"
	"example.com/kdump/internal/base/safetext"
)

// JSON writes JSON Lines a token at a time, and puts in the commas. Package
// encoding/json wants a whole document in memory, and loses the bytes of a
// string that are not UTF-8.
//
// The first error of the output is kept, and EndLine returns it.
type JSON struct {
	out        *bufio.Writer
	needsComma bool
}

// NewJSON returns a writer to out, which the caller flushes.
func NewJSON(out *bufio.Writer) *JSON { return &JSON{out: out} }

// WriteJSON writes record as one line. See [JSON.Value].
func WriteJSON(w io.Writer, record any) error {
	out, isBuffered := w.(*bufio.Writer)
	if !isBuffered {
		out = bufio.NewWriter(w)
	}
	j := NewJSON(out)
	j.Value(record)
	if err := j.EndLine(); err != nil || isBuffered {
		return err
	}
	return out.Flush()
}

// next returns the output's free space, to append a key or a value to.
func (j *JSON) next() []byte {
	free := j.out.AvailableBuffer()
	if j.needsComma {
		free = append(free, ',')
	}
	j.needsComma = true
	return free
}

func (j *JSON) begin(bracket byte) {
	j.out.Write(append(j.next(), bracket))
	j.needsComma = false
}

func (j *JSON) end(bracket byte) {
	j.out.WriteByte(bracket)
	j.needsComma = true
}

func (j *JSON) BeginObject() { j.begin('{') }
func (j *JSON) EndObject()   { j.end('}') }
func (j *JSON) BeginArray()  { j.begin('[') }
func (j *JSON) EndArray()    { j.end(']') }

// EndLine ends a document.
func (j *JSON) EndLine() error {
	j.needsComma = false
	return j.out.WriteByte('\n')
}

// Key begins a member of an object. It returns j for the value: j.Key("id").Int(7).
func (j *JSON) Key(key string) *JSON {
	j.out.Write(append(AppendString(j.next(), key), ':'))
	j.needsComma = false
	return j
}

func (j *JSON) Null()            { j.out.Write(append(j.next(), "null"...)) }
func (j *JSON) Bool(b bool)      { j.out.Write(strconv.AppendBool(j.next(), b)) }
func (j *JSON) Int(n int64)      { j.out.Write(strconv.AppendInt(j.next(), n, 10)) }
func (j *JSON) Uint(n uint64)    { j.out.Write(strconv.AppendUint(j.next(), n, 10)) }
func (j *JSON) String(s string)  { j.out.Write(AppendString(j.next(), s)) }
func (j *JSON) UTF16(s []uint16) { j.out.Write(AppendUTF16(j.next(), s)) }

// Float writes [FormatFloat], as a string where JSON has no such number.
func (j *JSON) Float(f float64, bits int) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		j.String(decimal.Float(f, bits))
	} else if f == 0 && math.Signbit(f) {
		j.out.Write(append(j.next(), "-0.0"...)) // Python reads -0 as an integer, which has no sign
	} else {
		j.out.Write(append(j.next(), decimal.Float(f, bits)...))
	}
}

// Fixed is Float without an exponent, which older readers of YAML would take for text.
func (j *JSON) Fixed(f float64, bits int) {
	if math.IsNaN(f) || math.IsInf(f, 0) || f == 0 {
		j.Float(f, bits)
	} else {
		j.out.Write(strconv.AppendFloat(j.next(), f, 'f', -1, bits))
	}
}

// Hex writes data as a string of hex digits.
func (j *JSON) Hex(data []byte) {
	j.out.Write(append(j.next(), '"'))
	hex.NewEncoder(j.out).Write(data)
	j.out.WriteByte('"')
}

// HexFrom is Hex for data that may not fit in memory. The string is closed even if a read fails.
func (j *JSON) HexFrom(data io.Reader) error {
	j.out.Write(append(j.next(), '"'))
	_, err := io.Copy(hex.NewEncoder(j.out), data)
	j.out.WriteByte('"')
	return err
}

// AppendString appends s as a string of JSON, which is one of YAML too. Bytes
// that are not UTF-8 become %XX, and characters that act on a terminal are escaped.
func AppendString(out []byte, s string) []byte {
	plain := 0
	for plain < len(s) && isPlain(rune(s[plain])) {
		plain++
	}
	out = append(append(out, '"'), s[:plain]...)
	for _, r := range safetext.Valid(s[plain:]) {
		out = appendRune(out, r)
	}
	return append(out, '"')
}

// AppendUTF16 is AppendString for exactly the given code units. Half a
// surrogate pair has no UTF-8, but it has an escape.
func AppendUTF16(out []byte, text []uint16) []byte {
	out = append(out, '"')
	for i := 0; i < len(text); i++ {
		r := rune(text[i])
		if utf16.IsSurrogate(r) && i+1 < len(text) {
			if pair := utf16.DecodeRune(r, rune(text[i+1])); pair != unicode.ReplacementChar {
				r, i = pair, i+1
			}
		}
		out = appendRune(out, r)
	}
	return append(out, '"')
}

func isPlain(r rune) bool { return r >= ' ' && r <= '~' && r != '"' && r != '\\' }

func appendRune(out []byte, r rune) []byte {
	switch {
	case isPlain(r):
		return append(out, byte(r))
	case r == '"' || r == '\\':
		return append(out, '\\', byte(r))
	case r == '\n':
		return append(out, `\n`...)
	case safetext.Acts(r) || utf16.IsSurrogate(r), r == 0xFEFF || r == 0xFFFE || r == 0xFFFF: // YAML allows none of the last three bare
		return fmt.Appendf(out, `\u%04x`, r)
	}
	return utf8.AppendRune(out, r)
}
