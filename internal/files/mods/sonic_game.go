package mods

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/internal/base/ospath"
)

const (
	sonicRaw  = "image/x64/raw"
	sonicDisk = "image/x64/disk"
	// sonicExec is where Forces and Origins have their program.
	sonicExec = "build/main/projects/exec"
	modsList  = "ModsDB.ini"
)

// sonicModFolders are where the mod manager keeps mods, from the game's root.
var sonicModFolders = []string{"mods_shadow", "mods", sonicExec + "/mods"}

// sonicGameAt returns the Sonic game that is installed in root, or "".
func sonicGameAt(root string) string {
	hasList := slices.ContainsFunc(sonicModFolders, func(folder string) bool { return has(root, folder+"/"+modsList) })
	switch hasRaw := has(root, sonicRaw); {
	case !hasRaw && has(root, sonicDisk):
		return Forces
	case !hasRaw && !hasList:
		return ""
	case has(root, sonicExec):
		return Origins
	case has(root, "mods_shadow") || has(root, "SONIC_X_SHADOW_GENERATIONS.exe"):
		return Shadow
	}
	return Frontiers
}

// IsAmongSonicMods reports whether dir lies in a folder where the game at root keeps mods.
func IsAmongSonicMods(root, dir string) bool {
	relative, _ := filepath.Rel(ospath.Absolute(root), ospath.Absolute(dir))
	return slices.ContainsFunc(sonicModFolders, func(folder string) bool {
		_, isBelow := below(filepath.ToSlash(relative), folder)
		return isBelow
	})
}

// sonicPriority ranks the copies within a game: an installed file is above a
// stray one, and the patch of Forces above its other archives.
func sonicPriority(name string) (priority int) {
	if sonicRoot.MatchString(name) {
		priority += 2
	}
	if strings.Contains("/"+fold(name), "/wars_patch/") {
		priority++
	}
	return priority
}

// findModsList sets the folder of mods, and returns the path of their list.
func (g *Game) findModsList() (list string) {
	program := "."
	if g.Name == Forces || g.Name == Origins {
		program = sonicExec
	}
	g.ModFolder = join(g.Root, path.Join(program, "mods"))
	for _, folder := range slices.Backward(sonicModFolders) {
		if found, exists := locate(g.Root, folder); exists && (has(found, modsList) || !has(g.ModFolder, modsList)) {
			g.ModFolder = found
		}
	}
	list, _ = locate(g.ModFolder, modsList)
	settings, exists := locate(g.Root, path.Join(program, "cpkredir.ini"))
	if !exists {
		return list
	}
	f, err := ReadINI(settings)
	if err != nil {
		g.warn(err)
		return list
	}
	moved := strings.ReplaceAll(f.Text("CPKREDIR", "ModsDbIni"), `\`, "/")
	if !filepath.IsAbs(moved) {
		moved, _ = locate(filepath.Dir(settings), path.Clean(moved))
	}
	// The path is stale if the game has moved since the manager wrote it.
	if _, err := readSmall(moved); err == nil {
		g.ModFolder, list = filepath.Dir(moved), moved
	}
	return list
}

// activeMods returns the folders of the enabled mods, the winning one first.
func (g *Game) activeMods() (folders []string, _ error) {
	f, err := ReadINI(g.modsList)
	if isAbsent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	const countKey = "ActiveModCount"
	count, err := f.number("Main", countKey, 100_000)
	if err != nil {
		return nil, err
	}
	if f.get("Main", countKey).line == 0 && (f.sectionLine("Main") == 0 || f.Text("Main", "ActiveMod0") != "") {
		return nil, f.errorAt(f.lineOf("Main", countKey), "[Main] has no %s", countKey)
	}
	for i := range count {
		active := f.get("Main", fmt.Sprint("ActiveMod", i))
		if active.line == 0 {
			return nil, f.errorAt(f.lineOf("Main", countKey), "counts %d mods, but there is no %s", count, active.key)
		}
		listed := f.get("Mods", withoutComment(active.text))
		if listed.line == 0 {
			return nil, f.errorAt(active.line, "%.60q is no key of [Mods]", active.text)
		}
		name := path.Base(path.Dir(clean(withoutComment(listed.text))))
		folder, exists := locate(g.ModFolder, name)
		if !exists || leadsOut(name) || !has(folder, SonicManifest) {
			g.fail(f.errorAt(listed.line, "the enabled mod %s is not in %s", name, g.ModFolder))
		} else if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	isReversed := g.Name != Origins && slices.Contains([]string{"1", "true"}, fold(withoutComment(f.Text("Main", "ReverseLoadOrder"))))
	if g.LastWins = isReversed != (g.Name == Forces); g.LastWins {
		slices.Reverse(folders)
	}
	return folders, nil
}

func (g *Game) readSonic(ctx context.Context, o Options) error {
	g.modsList, g.LastWins = g.findModsList(), g.Name == Forces
	g.active, g.activeErr = g.activeMods()
	skip := o.skipIn(g.Root)
	listing, err := scan(ctx, g.Root, "", func(name string) bool {
		return skip(name) || join(g.Root, name) == g.ModFolder || slices.Contains(sonicModFolders, fold(name))
	})
	if err != nil {
		return err
	}
	g.Listing = *listing
	g.Originals.addPlain(g.Root, g.Entries)
	return nil
}

// sonicMods returns the enabled mods in their order, and then the others.
func (g *Game) sonicMods(ctx context.Context, o Options) ([]*Mod, error) {
	if g.activeErr != nil {
		return nil, g.activeErr
	}
	folders := slices.Clone(g.active)
	for _, name := range subfolders(g.ModFolder) {
		folder := join(g.ModFolder, name)
		if has(folder, SonicManifest) && !slices.ContainsFunc(g.active, func(active string) bool { return fold(active) == fold(folder) }) {
			folders = append(folders, folder)
		}
	}
	installed, _ := ReadMods(ctx, g, folders, o) // each has its own error
	for _, m := range installed[len(g.active):] {
		m.IsDisabled = true
	}
	return installed, ctx.Err()
}
