package asmod

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/format/coalesced"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
)

func isConfig(a *decompress.Archive) bool {
	if !a.IsLoose() {
		return false
	}
	content, err := draft.New(a).Open(nil)
	if err != nil {
		return false
	}
	head := make([]byte, 512)
	n, _ := content.ReadAt(head, 0)
	return coalesced.Is(head[:n])
}

// isConfigOfDLC tells the changes that a DLC makes to the config from the config itself.
func isConfigOfDLC(f File) bool {
	return f.IsLayer && strings.HasPrefix(strings.ToLower(filepath.Base(f.Path)), "default_")
}

// firstConfig returns the file that tells the game where a new DLC's packages are. LE1 needs none.
func (m *Mod) firstConfig() (name string, data []byte, err error) {
	d := m.dlc
	switch m.kind {
	case decompress.GameLE1:
		return "", nil, nil
	case decompress.GameLE2:
		return "BIOEngine.ini", lines(
			"[Core.System]", "!CookPaths=CLEAR", `+SeekFreePCPaths=..\BIOGame\DLC\`+d.name+`\CookedPC`, "",
			"[Engine.DLCModules]", fmt.Sprint(d.name, "=", d.module), "",
			"[DLCInfo]", "Version=0", "Flags=0", fmt.Sprint("Name=", d.NameID),
		), nil
	}
	config := coalesced.New(coalesced.Game3)
	for _, folder := range []string{"DLC_Shared", d.name} {
		entry := coalesced.Entry{Key: "seekfreepcpaths", Action: coalesced.Add, Value: `..\..\BIOGame\DLC\` + folder + `\` + cooked}
		config.Section(`..\..\biogame\config\bioengine.ini`, "core.system").Add(entry)
	}
	data, err = config.Write()
	return "Default_" + d.name + ".bin", data, err
}

func (m *Mod) writeConfig(ctx context.Context) error {
	name, data, err := m.firstConfig()
	if err != nil || name == "" {
		return err
	}
	return m.WriteNew(ctx, m.dlc.cooked(name), data)
}

// ownConfig includes the firstConfig of a new DLC even before that is written, or
// else an edit would seem to remove its keys.
func (m *Mod) ownConfig() (coalesced.DLC, error) {
	folder, errFolder := m.Folder.Path(m.dlc.cooked("."))
	own := coalesced.DLC{Name: m.dlc.name, Cooked: os.DirFS(folder), ByDelta: m.kind == decompress.GameLE1}
	name, data, err := m.firstConfig()
	if _, isWritten := mods.Find(folder, name); m.dlc.isNew && name != "" && !isWritten {
		own.Cooked = fstest.MapFS{name: {Data: data}}
	}
	return own, cmp.Or(errFolder, err)
}

func (m *Mod) bytesOf(d *draft.Draft) ([]byte, error) {
	content, err := d.Open(nil)
	if err != nil {
		return nil, err
	}
	if limit := m.Reading.Limits.WithDefaults().Tables; content.Size() > limit {
		return nil, fault.OverLimit("tables", limit, "the config takes %d bytes", content.Size())
	}
	return io.ReadAll(io.NewSectionReader(content, 0, content.Size()))
}

// layConfigOver returns the game's config with the mod's changes.
func (m *Mod) layConfigOver(config *decompress.Archive) ([]byte, error) {
	game, err := m.bytesOf(draft.New(config))
	if err != nil {
		return nil, err
	}
	own, err := m.ownConfig()
	if err != nil {
		return nil, err
	}
	return own.Overlay(game)
}

// saveConfig puts what a draft changes in the game's config into the DLC's own.
func (m *Mod) saveConfig(ctx context.Context, d *draft.Draft, path string) (result write.Result, _ error) {
	original, err := inputs.Open(ctx, path, m.Reading)
	if err != nil {
		return result, err
	}
	defer original.Close()
	game, err := m.bytesOf(draft.New(original))
	if err != nil {
		return result, err
	}
	edited, err := m.bytesOf(d)
	if err == nil && m.dlc.isNew {
		err = m.writeConfig(ctx)
	}
	if err != nil {
		return result, err
	}
	own, err := m.ownConfig()
	if err != nil {
		return result, err
	}
	files, err := own.Files(game, edited)
	if err != nil {
		return result, fault.InFile(err, path)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		written, err := m.Write(ctx, m.dlc.cooked(name), files[name])
		if err != nil {
			return result, err
		}
		result.Files, result.Size = append(result.Files, written.Files...), result.Size+written.Size
	}
	return result, nil
}
