package text

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/decompress"
)

// languages has the names of each language: the code that Sonic games use, or
// would, then those of Mass Effect, then the English word. The last five are
// Mass Effect's text for another cast of voices, which has tables of its own.
var languages = [][]string{
	{"en", "int", "english"}, {"de", "deu", "german"}, {"es", "esn", "spanish"}, {"fr", "fra", "french"},
	{"it", "ita", "italian"}, {"ja", "jpn", "japanese"}, {"pl", "pol", "polish"}, {"ru", "rus", "russian"},
	{"cs", "cze", "czech"}, {"hu", "hun", "hungarian"}, {"ko", "kor", "korean"}, {"pt", "portuguese"}, {"zh"}, {"zhs"},
	{"ge"}, {"fe"}, {"ie"}, {"ra"}, {"plpc"},
}

// english is how Mass Effect spells the language of a table that names none.
const english = "INT"

// code returns the first name of a language, or "" for one that is not known.
func code(language string) string {
	language = strings.ToLower(language)
	for _, names := range languages {
		if slices.Contains(names, language) {
			return names[0]
		}
	}
	return ""
}

// SameLanguage reports whether two names, such as "de" and "DEU", mean one language.
func SameLanguage(a, b string) bool { return strings.EqualFold(cmp.Or(code(a), a), cmp.Or(code(b), b)) }

// CheckLanguage refuses a name, other than "", that no talk table could have.
func CheckLanguage(language string) error {
	if language != "" && code(language) == "" {
		return fmt.Errorf("unknown language %q; use a code such as en, de, INT or DEU", language)
	}
	return nil
}

// LanguageOf returns the Language of a talk table, which only its name tells.
// It is empty for a sheet, which must be read.
func LanguageOf(a *decompress.Archive, m *decompress.Member) string {
	file := filepath.Base(a.Options().Name)
	ofFile := languageInName(strings.TrimSuffix(file, filepath.Ext(file)))
	switch {
	case m == nil:
		return ofFile
	case !a.IsPackage():
		return ""
	}
	name := objectName(m)
	if strings.Contains(strings.ToLower(name), "globaltlk") {
		// Each language has a package of these, and the exports are named alike in all.
		return cmp.Or(languageInName(name), ofFile, english)
	}
	return cmp.Or(languageInName(name), english)
}

// objectName returns the last part of an export's path.
func objectName(m *decompress.Member) string {
	return m.Object[strings.LastIndexByte(m.Object, '.')+1:]
}

// languageInName finds the code in "tlk_M_DE" or "BIOGame_INT (copy)", but none in "DLC_MOD_It_Works".
func languageInName(name string) string {
	parts := strings.Split(name, "_")
	for i := len(parts) - 1; i > 0; i-- {
		word := parts[i]
		if end := strings.IndexAny(word, " .-("); end >= 0 {
			word = word[:end]
		}
		if code(word) != "" && (i == len(parts)-1 || word == strings.ToUpper(word)) {
			return word
		}
	}
	return ""
}
