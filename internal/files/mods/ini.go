package mods

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/ini.v1"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/ospath"
)

// maxManifest bounds what is read as a manifest. Real ones take some kilobytes.
const maxManifest = 1 << 20

// readSmall returns the bytes of a manifest.
func readSmall(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !ospath.IsFile(info.Mode()) {
		return nil, fmt.Errorf("%s: not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxManifest+1))
	if len(data) > maxManifest {
		return nil, fault.InFile(fault.Corrupt("takes over %d bytes, far more than any manifest", maxManifest), path)
	}
	return data, err
}

func decodeText(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// An INI is a manifest that knows the line of each value, and can be changed
// without touching its other lines. Sections and keys match whatever their case.
type INI struct {
	Path     string
	lines    []string
	values   []iniValue
	index    map[[2]string]int // of the last value, by folded section and key
	sections []iniValue        // without keys
	lineEnd  string
	isUTF16  bool
}

type iniValue struct {
	section, key, text string
	line               int // from 1
}

var (
	lineEnd    = regexp.MustCompile(`\r\n|\r|\n`)
	iniOptions = ini.LoadOptions{IgnoreInlineComment: true, IgnoreContinuation: true, PreserveSurroundedQuote: true}
)

// ReadINI reads a manifest. Its error names the line that is broken.
func ReadINI(path string) (*INI, error) {
	data, err := readSmall(path)
	if err != nil {
		return nil, err
	}
	text, err := decodeText(data)
	if err != nil {
		return nil, fault.InFile(err, path)
	}
	f := &INI{Path: path, lines: lineEnd.Split(string(text), -1), isUTF16: len(data) > 0 && data[0] >= 0xFE}
	f.lineEnd = cmp.Or(string(lineEnd.Find(text)), "\r\n")
	return f, f.parse()
}

// parse gives the module one line at a time, since it keeps no line numbers.
func (f *INI) parse() error {
	f.values, f.sections, f.index = nil, nil, map[[2]string]int{}
	section := ""
	for i, line := range f.lines {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		parsed, err := ini.LoadSources(iniOptions, []byte(line))
		if err != nil || strings.ContainsRune(line, 0) {
			return f.errorAt(i+1, "%.40q is neither a [section], a key=value nor a comment", line)
		}
		if names := parsed.SectionStrings(); len(names) > 1 {
			section = strings.TrimSpace(names[1])
			f.sections = append(f.sections, iniValue{section: section, line: i + 1})
		}
		for _, key := range parsed.Section("").Keys() {
			f.index[[2]string{fold(section), fold(key.Name())}] = len(f.values)
			f.values = append(f.values, iniValue{section, key.Name(), unquote(key.Value()), i + 1})
		}
	}
	return nil
}

// unquote drops the outer pair of quotes. There are no escapes.
func unquote(text string) string {
	if len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1]
	}
	return text
}

// get returns a value with line 0 for a key that is absent.
func (f *INI) get(section, key string) iniValue {
	if i, found := f.index[[2]string{fold(section), fold(key)}]; found {
		return f.values[i]
	}
	return iniValue{section: section, key: key}
}

// Text returns a key's value, or "".
func (f *INI) Text(section, key string) string { return f.get(section, key).text }

// List returns the items of a value, which are parted by semicolons.
func (f *INI) List(section, key string) []string { return splitList(f.Text(section, key), ";") }

func splitList(text, separator string) (items []string) {
	for item := range strings.SplitSeq(text, separator) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// number returns 0 for a key that is absent.
func (f *INI) number(section, key string, most int) (int, error) {
	v := f.get(section, key)
	if v.line == 0 {
		return 0, nil
	}
	n, err := strconv.Atoi(withoutComment(v.text))
	if err != nil || n < 0 || n > most {
		return 0, f.errorAt(v.line, "%s is %.40q, and must be a number from 0 to %d", v.key, v.text, most)
	}
	return n, nil
}

var quotedWithComment = regexp.MustCompile(`^("[^"]*")\s+[#;]`)

// withoutComment cuts a value at " ;", as the Sonic loaders do, or after its closing quote.
func withoutComment(text string) string {
	if match := quotedWithComment.FindStringSubmatch(text); match != nil {
		text = match[1]
	}
	text, _, _ = strings.Cut(text, " ;")
	return unquote(strings.TrimSpace(text))
}

// lineOf returns the line of a key, or else of its section, or else the first.
func (f *INI) lineOf(section, key string) int {
	if v := f.get(section, key); v.line > 0 {
		return v.line
	}
	return max(1, f.sectionLine(section))
}

func (f *INI) sectionLine(section string) int {
	if i := slices.IndexFunc(f.sections, func(s iniValue) bool { return fold(s.section) == fold(section) }); i >= 0 {
		return f.sections[i].line
	}
	return 0
}

// ErrManifest is matched by the error of a line in a manifest.
var ErrManifest = errors.New("broken manifest")

func (f *INI) errorAt(line int, format string, args ...any) error {
	return fault.Mark(fmt.Sprintf("%s: line %d: %s", f.Path, line, fmt.Sprintf(format, args...)), ErrManifest)
}

// Sections returns the names of the sections, in their order.
func (f *INI) Sections() (names []string) {
	for _, s := range f.sections {
		names = append(names, s.section)
	}
	return names
}

// Set gives a key a value of one line. It replaces the key's line, or adds one to the
// section. An empty value removes the key, and a section that is then empty.
func (f *INI) Set(section, key, value string) {
	line, old, header := key+" = "+value, f.get(section, key), f.sectionLine(section)
	var last, count int
	for _, v := range f.values {
		if fold(v.section) == fold(section) {
			last, count = v.line, count+1
		}
	}
	switch {
	case old.text == value:
		return
	case value == "" && count == 1:
		f.lines = slices.Delete(slices.Delete(f.lines, old.line-1, old.line), header-1, header)
	case value == "":
		f.lines = slices.Delete(f.lines, old.line-1, old.line)
	case old.line > 0:
		f.lines[old.line-1] = line
	case header > 0:
		f.lines = slices.Insert(f.lines, max(header, last), line)
	default:
		f.lines = append(f.lines, "["+section+"]", line, "")
	}
	_ = f.parse() // every line has been parsed before, or is a key with its value
}

// Bytes returns the file's text.
func (f *INI) Bytes() []byte { return []byte(strings.Join(f.lines, f.lineEnd)) }
