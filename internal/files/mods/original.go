package mods

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// A Copy is a mod's copy of one of the game's files.
type Copy struct {
	Mod *Mod
	*Entry
}

// Winner returns the copy that the game loads if their mods are all enabled. It
// is nil if nothing tells: the priorities are equal, or a Sonic mod is not in the game's list.
func (g *Game) Winner(copies []Copy) *Copy {
	ranks := make([]int, len(copies))
	for i, c := range copies {
		if ranks[i] = c.Priority; c.Mod.Family == Sonic {
			ranks[i] = -g.Place(c.Mod)
		}
		if c.Mod.Family == "" || c.Mod.Family == Sonic && ranks[i] == 0 {
			return nil
		}
	}
	best := slices.Index(ranks, slices.Max(ranks))
	if slices.Contains(ranks[best+1:], ranks[best]) {
		return nil
	}
	return &copies[best]
}

// Original returns the game's copy that a mod's file stands in for, or nil. Of
// several that nothing ranks, it takes the one at the same path, or any if they
// have the same bytes. Otherwise the error is an *AmbiguousError.
func (g *Game) Original(e *Entry) (*Entry, error) {
	copies := g.Originals.Loaded(e.GameName)
	if len(copies) == 0 {
		return nil, g.unreadableAt(e)
	}
	for _, spell := range []func(string) string{path.Clean, fold} {
		if i := slices.IndexFunc(copies, func(c *Entry) bool { return spell(c.Name) == spell(e.Name) }); i >= 0 {
			return copies[i], nil
		}
	}
	for _, other := range copies[1:] {
		if !haveSameBytes(copies[0], other) {
			return nil, &AmbiguousError{[]*Entry{copies[0], other}}
		}
	}
	return copies[0], nil
}

func (g *Game) indexFileNames() map[string][]*Entry {
	index := map[string][]*Entry{}
	for _, e := range g.Originals.Entries() {
		name := fold(path.Base(e.GameName))
		index[name] = append(index[name], e)
	}
	return index
}

// Namesakes returns the game's loaded files that have a file name, in whatever folder.
func (g *Game) Namesakes(fileName string) []*Entry { return g.byFileName()[fold(fileName)] }

// WhyNoOriginal explains an archive that has no Original although it is probably
// meant to replace one. It returns nil for one that is simply new.
func (g *Game) WhyNoOriginal(e *Entry) error {
	if !isArchiveName(e.GameName) {
		return nil
	}
	if namesakes := g.Namesakes(path.Base(e.GameName)); len(namesakes) > 0 && !TellsName(e.Name) {
		return fmt.Errorf("%s: is not taken for %s, since the game knows that by its whole path, %s", e.Path, namesakes[0].Path, namesakes[0].GameName)
	}
	isPacked := func(e *Entry) bool {
		return fold(path.Ext(e.Name)) == ".cpk" && !has(g.Root, strings.TrimSuffix(e.Name, path.Ext(e.Name)))
	}
	if g.Name == Forces && slices.ContainsFunc(g.Entries, isPacked) {
		return fmt.Errorf("%s: its original may be in one of the game's .cpk files, which are not read; unpack each beside itself, to a folder of its name", e.Path)
	}
	return nil
}

// unreadableAt returns the error of a part of the game that may hide the original of e.
func (g *Game) unreadableAt(e *Entry) error {
	for _, u := range g.Unreadable {
		name, _ := SonicName(u.Name + "/")
		_, isWithin := below(e.GameName+"/", path.Clean(cmp.Or(name, u.Name)))
		isRoot := strings.HasSuffix(fold(sonicRaw), fold(u.Name)) || strings.HasPrefix(fold(sonicRaw), fold(u.Name)+"/")
		if isWithin || isRoot || IsKnownByFileName(e.GameName) && (path.Ext(u.Name) == "" || fold(path.Base(u.Name)) == fold(e.GameName)) {
			return u.Err
		}
	}
	return nil
}

func haveSameBytes(a, b *Entry) bool {
	if a.File == nil || b.File == nil || a.File.Size != b.File.Size {
		return false
	}
	sumA, errA := Sum(a.File.Content())
	sumB, errB := Sum(b.File.Content())
	return errA == nil && errB == nil && sumA == sumB
}

// Sum returns the SHA-256 of a file's content, in hex.
func Sum(content io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, bufio.NewReaderSize(content, 256<<10))
	return hex.EncodeToString(hash.Sum(nil)), err
}
