package asmod

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/mods"
)

// A File is one that the mod is to stand in for.
type File struct {
	// Path is that of the game's copy, or of another mod's.
	Path string
	// Game is that of a package or of a Mass Effect mod's file, if it is known.
	Game string
	// Job and Target are those of a mods.Entry, if the file comes from a Mass Effect mod.
	Job, Target string
	// IsLayer is set for text and config, which a DLC lays over the game's and does not replace.
	IsLayer bool
}

// FileOf describes the archive that was opened at path.
func FileOf(path string, a *decompress.Archive) File {
	if a.IsPackage() {
		return File{Path: path, Game: a.Game}
	}
	return File{Path: path, IsLayer: a.IsTalkTable() || isConfig(a)}
}

// identify returns the game's name of a file, and the kind of mod that can hold it.
func (m *Mod) identify(f File) (gameName string, _ kind, _ error) {
	fileName := filepath.Base(f.Path)
	if f.Target != "" {
		fileName = path.Base(f.Target)
	}
	if f.Game != "" || f.Target != "" || f.IsLayer {
		game := f.Game
		if game == "" && m.kind != "" && !m.kind.isSonic() {
			game = string(m.kind)
		}
		switch game = cmp.Or(game, m.Game.MassEffectName()); game {
		case "":
			return "", "", fault.WithOption(fmt.Errorf("%s: does not tell which game it is of", f.Path), "game DIR", "names the game")
		case decompress.GameME1, decompress.GameME2:
			return "", "", fmt.Errorf("%s: is of %s, and mods can be written only for ME3, LE1, LE2 and LE3", f.Path, game)
		}
		return fileName, kind(game), nil
	}
	if m.Game.Family == mods.MassEffect {
		return "", "", fmt.Errorf("%s: is no package, talk table or Coalesced, so a mod of Mass Effect has no place for it", f.Path)
	}
	gameName, folder := mods.SonicName(filepath.ToSlash(ospath.Absolute(f.Path)))
	if gameName == "" && m.Game.Family == mods.Sonic {
		if namesakes := m.Game.Namesakes(fileName); len(namesakes) == 1 {
			gameName, folder = mods.SonicName(namesakes[0].Name)
		}
	}
	switch folder {
	case mods.RawFolder:
		return gameName, rawKind, nil
	case mods.ForcesFolder:
		return gameName, forcesKind, nil
	}
	return "", "", fmt.Errorf("%s: its path does not tell where a mod must have it; a Sonic file lies below a folder raw or, in Forces, disk/wars_patch", f.Path)
}

// existing returns the path of the mod's own copy of a file, or "".
func (m *Mod) existing(gameName string) string {
	if m.earlier != nil {
		if copies := m.earlier.Files.Loaded(gameName); len(copies) > 0 {
			return copies[0].Name
		}
	}
	return ""
}

// begin settles what the mod is for.
func (m *Mod) begin(f File, k kind) (err error) {
	if m.kind != "" && m.kind != k || m.earlier != nil && k.isSonic() != (m.earlier.Family == mods.Sonic) {
		return fmt.Errorf("%s: is of %s, and the mod %s is for %s", f.Path, k, m.Folder.Dir, cmp.Or(m.kind, "Sonic"))
	}
	if m.kind = k; !k.isSonic() && m.dlc == nil {
		m.dlc, err = m.planDLC()
	}
	return err
}

// Place returns the slash-separated name within the mod of its copy of a file.
func (m *Mod) Place(f File) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	gameName, k, err := m.identify(f)
	if err == nil {
		err = m.begin(f, k)
	}
	switch {
	case err != nil:
		return "", err
	case m.existing(gameName) != "":
		return m.existing(gameName), nil
	case !k.isSonic():
		return m.placeInMassEffect(f, gameName)
	case k == forcesKind:
		return m.placeInSonic(path.Join(mods.ForcesFolder, gameName))
	}
	return m.placeInSonic(path.Join(mods.RawFolder, gameName))
}

// PlaceCopy is Place for a file that another mod has.
func (m *Mod) PlaceCopy(c mods.Copy) (string, error) {
	game := c.Mod.Game
	switch {
	case c.Mod.Family == mods.MassEffect:
		return m.Place(File{Path: c.Path, Game: cmp.Or(game, m.Game.MassEffectName(), decompress.GameLE1), Job: c.Job, Target: c.Target})
	case mods.IsClassic(c.GameName):
		m.mu.Lock()
		defer m.mu.Unlock()
		if err := m.begin(File{Path: c.Path}, rawKind); err != nil {
			return "", err
		}
		return m.placeInSonic(c.GameName)
	case c.Mod.Family == "" && mods.IsKnownByFileName(c.Name):
		for _, merged := range m.Merged {
			game = cmp.Or(game, merged.Game)
		}
		return m.Place(File{Path: c.Path, Game: game, Job: mods.CustomDLC, Target: c.Name})
	}
	return m.Place(File{Path: c.Path})
}

func (m *Mod) placeInSonic(name string) (string, error) {
	if m.earlier == nil {
		return name, nil
	}
	folder := m.earlier.OwnFolder()
	if folder == "" {
		return "", fmt.Errorf("%s: includes no folder that a file could be added to", m.earlier.Manifest)
	}
	return path.Join(folder, name), nil
}
