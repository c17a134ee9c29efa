package structs

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/templates"
)

// TypeName is what a leaf of a type says that it is.
func TypeName(t *templates.Type) string {
	switch {
	case t.Enum != nil:
		return "enum"
	case t.Kind == templates.Reference:
		return "id"
	}
	return t.Name
}

// Spell gives the text of a bool, a number or an enum.
func Spell(t *templates.Type, bits uint64) string {
	switch {
	case t.Enum != nil && t.Enum.Name(bits) != "":
		return t.Enum.Name(bits)
	case t.Kind == templates.Bool && bits <= 1:
		return strconv.FormatBool(bits == 1)
	case t.Kind == templates.Int:
		unused := 64 - 8*t.Size
		return strconv.FormatInt(int64(bits<<unused)>>unused, 10)
	case t.Kind == templates.Float && t.Size == 4:
		return SpellFloat(math.Float32frombits(uint32(bits)))
	case t.Kind == templates.Float:
		return strconv.FormatFloat(math.Float64frombits(bits), 'f', -1, 64)
	}
	return strconv.FormatUint(bits, 10)
}

// SpellFloat gives the fewest digits that read back as the number.
func SpellFloat(f float32) string {
	if math.Float32bits(f) == 0 { // as a great share of all values are
		return "0"
	}
	return strconv.FormatFloat(float64(f), 'f', -1, 32)
}

// Parse undoes Spell, and refuses a number that the type cannot hold.
func Parse(t *templates.Type, text string) (bits uint64, _ error) {
	text = strings.TrimSpace(text)
	switch {
	case t.Kind == templates.Float:
		return parseFloat(text, 8*t.Size)
	case t.Kind == templates.Bool:
		if i := slices.Index([]string{"false", "true", "0", "1"}, strings.ToLower(text)); i >= 0 {
			return uint64(i % 2), nil
		}
		return 0, fmt.Errorf("expected true or false, not %.40q", text)
	case t.Enum == nil:
		return parseInteger(t, text)
	}
	if bits, ok := t.Enum.Bits(text); ok {
		return bits, nil
	}
	if i := slices.IndexFunc(t.Enum.Names, func(name string) bool { return strings.EqualFold(name, text) }); i >= 0 {
		return Parse(t, t.Enum.Names[i])
	}
	if _, err := strconv.ParseInt(text, 0, 64); errors.Is(err, strconv.ErrSyntax) {
		return 0, fmt.Errorf("expected a number or one of %s, not %.40q", plural.Some(t.Enum.Names), text)
	}
	return parseInteger(t, text)
}

func parseInteger(t *templates.Type, text string) (bits uint64, err error) {
	base, mask := 10, uint64(1)<<(8*t.Size)-1 // a leading zero does not mean octal
	if strings.ContainsAny(text, "xX") {
		base = 0
	}
	lowest, highest := int64(0), mask
	if t.Kind == templates.Int {
		var signed int64
		signed, err = strconv.ParseInt(text, base, 8*t.Size)
		bits, lowest, highest = uint64(signed)&mask, -int64(mask/2)-1, mask/2
	} else {
		bits, err = strconv.ParseUint(strings.TrimPrefix(text, "+"), base, 8*t.Size)
	}
	if err != nil {
		return 0, fmt.Errorf("expected a whole number in the range from %d to %d, not %.40q", lowest, highest, text)
	}
	return bits, nil
}

func parseFloat(text string, size int) (uint64, error) {
	f, err := strconv.ParseFloat(text, size)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%.40s is out of the range of a float%d", text, size)
	case err != nil:
		return 0, fmt.Errorf("expected a number such as 1.5, not %.40q", text)
	case size == 32:
		return uint64(math.Float32bits(float32(f))), nil
	}
	return math.Float64bits(f), nil
}

// SpellWord gives 4 bytes of unknown type as 8 hex digits.
func SpellWord(bits uint64) string {
	digits := strings.ToUpper(strconv.FormatUint(bits, 16))
	return "00000000"[min(len(digits), 8):] + digits
}

// ParseWord undoes SpellWord. It also takes hex after 0x, and a float with a decimal point.
func ParseWord(text string) (uint64, error) {
	text = strings.TrimSpace(text)
	if strings.Contains(text, ".") {
		return parseFloat(text, 32)
	}
	digits, isMarked := strings.CutPrefix(strings.ToLower(text), "0x")
	if bits, err := strconv.ParseUint(digits, 16, 32); err == nil && (isMarked || len(digits) == 8) {
		return bits, nil
	}
	return 0, fmt.Errorf("the type of these 4 bytes is not known, so expected 8 hex digits such as 0000000A, or a float with a point such as 10.0, not %.40q", text)
}

// AboutWord says what a word is as a float, if it looks like one.
func AboutWord(bits uint64) doc.About {
	about, f := doc.About{IsUntyped: true}, math.Float32frombits(uint32(bits))
	if size := math.Abs(float64(f)); size >= 1e-4 && size < 1e7 {
		about.Note = SpellFloat(f)
	}
	return about
}

// CheckString refuses a text that a C string cannot hold.
func CheckString(text string) error {
	if strings.Contains(text, "\x00") {
		return errors.New("a string cannot hold a NUL")
	}
	return nil
}

// An ID is that of a placed object. All zeros mean none.
type ID [16]byte

// String gives the bytes in their order in the file, which is not how Windows spells a GUID.
func (id ID) String() string {
	const digits = "0123456789ABCDEF"
	text := append(make([]byte, 0, 38), '{')
	for i, b := range id {
		if i == 4 || i == 6 || i == 8 || i == 10 {
			text = append(text, '-')
		}
		text = append(text, digits[b>>4], digits[b&15])
	}
	return string(append(text, '}'))
}

// ParseID undoes String. The braces may be absent, since a shell can take them.
func ParseID(text string) (id ID, ok bool) {
	digits := strings.ReplaceAll(strings.Trim(text, "{} "), "-", "")
	if len(digits) != 2*len(id) {
		return id, false
	}
	_, err := hex.Decode(id[:], []byte(digits))
	return id, err == nil
}
