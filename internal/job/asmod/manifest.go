package asmod

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.com/kdump/internal/files/mods"
)

const author = "kdump"

// titleOf leaves out of a folder's name what would break a line of a manifest.
func titleOf(name string) string {
	title := strings.Map(func(c rune) rune {
		if unicode.IsControl(c) || strings.ContainsRune("\";`\uFFFD", c) {
			return -1
		}
		return c
	}, name)
	return cmp.Or(strings.TrimSpace(title), "Mod")
}

func hashOf(title string) uint32 { return crc32.ChecksumIEEE([]byte(title)) }

// dlcNameOf returns a name of ASCII letters, digits and underscores.
func dlcNameOf(title string) string {
	const prefix = "DLC_MOD_"
	isLossy := false
	name := strings.Map(func(c rune) rune {
		switch {
		case c < unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c)):
			return c
		case c < unicode.MaxASCII:
			return '_'
		}
		isLossy = isLossy || !unicode.IsMark(c)
		return -1
	}, norm.NFD.String(title))
	if isLossy { // or titles in another script would all get one name
		name += fmt.Sprintf("%08X", hashOf(title))
	}
	if strings.HasPrefix(strings.ToUpper(name), prefix) {
		name = name[len(prefix):]
	}
	return prefix + name
}

func lines(all ...string) []byte { return []byte(strings.Join(all, "\r\n") + "\r\n") }

func (m *Mod) description() string {
	if m.IsMerge {
		return "Makes other mods work together. " + mods.MergeRecord + " lists them."
	}
	return "Made with kdump."
}

// sonicManifest has no date, so that a run can be repeated to the byte.
func (m *Mod) sonicManifest() []byte {
	return lines(
		"[Desc]", `Title="`+m.title+`"`, `Description="`+m.description()+`"`, `Version="1.0"`, `Date=""`, `Author="`+author+`"`, "",
		"[Main]", `IncludeDir0="."`, "IncludeDirCount=1",
	)
}

func (m *Mod) moddesc() []byte {
	return lines(
		"[ModManager]", "cmmver = 7", "",
		"[ModInfo]", "game = "+string(m.kind), "modname = "+m.title, "moddev = "+author, "moddesc = "+m.description(), "modver = 1.0", "",
		"[CUSTOMDLC]", "sourcedirs = "+m.dlc.name, "destdirs = "+m.dlc.name,
	)
}
