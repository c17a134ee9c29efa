package mods

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/decompress"
)

const (
	bioGame = "BioGame"
	// packedDLC holds all the files of an official DLC of ME3.
	packedDLC = "CookedPCConsole/Default.sfar"
)

// programs tell a game whose packages do not.
var programs = [][2]string{
	{"MassEffect.exe", decompress.GameME1}, {"MassEffect2.exe", decompress.GameME2}, {"Win32/MassEffect3.exe", decompress.GameME3},
	{"Win64/MassEffect1.exe", decompress.GameLE1}, {"Win64/MassEffect2.exe", decompress.GameLE2}, {"Win64/MassEffect3.exe", decompress.GameLE3},
}

// gameOfPackages opens the smallest few packages, of which one should be sound.
func gameOfPackages(entries []*Entry, options decompress.Options) string {
	packages := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return !IsPackageName(e.Name) || e.File.Size == 0 })
	slices.SortStableFunc(packages, func(a, b *Entry) int { return cmp.Compare(a.File.Size, b.File.Size) })
	options.Progress = nil
	for _, e := range packages[:min(len(packages), 16)] {
		if archive, err := options.Open(e.Path); err == nil {
			archive.Close()
			if archive.IsPackage() {
				return archive.Game
			}
		}
	}
	return ""
}

// MassEffectName returns which Mass Effect game this is, or "". A plain folder goes by its packages.
func (g *Game) MassEffectName() string {
	if g.IsInstalled() && g.Family != MassEffect {
		return ""
	} else if g.Name != "" {
		return g.Name
	}
	return gameOfPackages(g.Entries, decompress.Options{})
}

func gameOfProgram(root string) string {
	for _, p := range programs {
		if has(root, "Binaries/"+p[0]) {
			return p[1]
		}
	}
	return ""
}

// readMassEffect reads the base game and its official DLC. only, unless it is
// empty, is the one subfolder of the root to look at.
func (g *Game) readMassEffect(ctx context.Context, only string, o Options) error {
	skip := o.skipIn(g.Root)
	listing, err := scan(ctx, g.Root, only, func(name string) bool { return skip(name) || fold(name) == fold(dlcRoot) || fold(name) == "dlc" })
	if err != nil {
		return err
	}
	g.Listing = *listing
	var base, others []*Entry
	for _, e := range g.Entries {
		if _, isBelow := below(e.Name, bioGame); isBelow && cookedPath.MatchString(e.Name) && IsKnownByFileName(e.Name) {
			base = append(base, e)
			g.Originals.add(e.as(path.Base(e.Name), 0))
		} else {
			others = append(others, e)
		}
	}
	if g.Name = gameOfProgram(g.Root); g.Name == "" {
		g.Name = gameOfPackages(base, o.Reading)
	}
	folder := dlcRoot
	if g.Name == decompress.GameME1 {
		folder = "DLC"
	}
	folder, _ = Find(g.Root, folder)
	g.ModFolder = join(g.Root, folder)
	for _, name := range subfolders(g.ModFolder) {
		if !IsOfficial(g.Name, name) {
			continue
		}
		if err := g.addOfficial(ctx, path.Join(folder, name), o); err != nil {
			return err
		}
	}
	if patch := g.at("BioGame/Patches/PCConsole/Patch_001.sfar"); patch != nil {
		d := &DLC{Name: testPatch, Path: patch.Path}
		if err := d.putArchived(patch, o.Reading); err != nil {
			return err
		}
		d.WhyNotLoaded, d.Priority = nil, max(d.Priority, 1) // the game mounts it by itself
		g.mountOfficial(d)
	}
	g.Originals.addByPath(others)
	return nil
}

func (g *Game) addOfficial(ctx context.Context, folder string, o Options) error {
	listing, err := scan(ctx, g.Root, folder, o.skipIn(g.Root))
	if err != nil {
		return err
	}
	g.Unreadable = append(g.Unreadable, listing.Unreadable...)
	d := &DLC{Name: path.Base(folder), Path: join(g.Root, folder)}
	for rest, e := range listing.under(folder) {
		d.put(rest, *e)
	}
	if priority := slices.Index([]string{"dlc_unc", "dlc_vegas"}, fold(d.Name)) + 1; priority > 0 {
		d.Priority = priority // their AutoLoad.ini has none
	} else if err := d.mount(g.Name); err != nil {
		return err
	}
	if packed := d.File(packedDLC); packed != nil && packed.File.Size > emptySFARSize {
		if err := d.putArchived(packed, o.Reading); err != nil {
			return err
		}
	}
	g.mountOfficial(d)
	return nil
}

func (g *Game) mountOfficial(d *DLC) {
	g.Official, g.Name = append(g.Official, d), cmp.Or(g.Name, d.Game)
	if d.WhyNotLoaded == nil {
		d.addTo(&g.Originals, g.Name)
	} else {
		g.warn(fmt.Errorf("%s: is not loaded, since %w", d.Path, d.WhyNotLoaded))
	}
}

// emptySFARSize is that of the stub which is left when an SFAR has been unpacked.
const emptySFARSize = 32

// putArchived adds the files in an SFAR, and mounts the DLC if its mount file is among them.
func (d *DLC) putArchived(sfar *Entry, options decompress.Options) error {
	options.Progress = nil
	archive, err := options.Open(sfar.Path)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, m := range archive.Members() {
		name := m.Name
		if rest, isBelow := below(m.Name, dlcRoot); isBelow {
			_, name, _ = strings.Cut(rest, "/")
		}
		d.put(name, Entry{Name: path.Join(sfar.Name, m.Name), Path: filepath.Join(sfar.Path, m.Name), archived: newArchivedFile(sfar.Path, m, options)})
		if fold(path.Base(name)) != fold(MountFile) || m.Size > maxManifest {
			continue
		}
		data, err := fs.ReadFile(archive, m.Name)
		if err == nil {
			d.Mount, err = parseMount(data)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", d.File(name).Path, err)
		}
		d.WhyNotLoaded = nil
	}
	return nil
}

// massEffectMods returns the DLC folders that are not BioWare's, the highest priority first.
func (g *Game) massEffectMods(ctx context.Context, o Options) (installed []*Mod, _ error) {
	for _, name := range subfolders(g.ModFolder) {
		if IsOfficial(g.Name, name) {
			continue
		}
		dir := join(g.ModFolder, name)
		m := &Mod{Path: dir, Title: name, Family: MassEffect}
		listing, err := scan(ctx, dir, "", o.skipIn(dir))
		if m.Err = err; err == nil {
			m.Listing = *listing
			m.Err = cmp.Or(m.readBareDLC(g, []string{"."}), g.refuseStranger(m))
		}
		m.IsDisabled = checkPrefix(g.Name, name) != nil
		installed = append(installed, m)
	}
	rank := func(m *Mod) int {
		if m.IsDisabled {
			return -1
		}
		return m.Priority()
	}
	slices.SortStableFunc(installed, func(a, b *Mod) int { return cmp.Compare(rank(b), rank(a)) })
	return installed, ctx.Err()
}

// presentDLC returns the folded names of the DLC folders that are installed.
func (g *Game) presentDLC() map[string]bool {
	present := map[string]bool{}
	if g.Family == MassEffect {
		for _, name := range subfolders(g.ModFolder) {
			present[fold(name)] = true
		}
	}
	for _, d := range g.Official {
		present[fold(d.Name)] = true
	}
	return present
}
