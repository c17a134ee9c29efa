package mods

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/format/coalesced"
)

// The sections of moddesc.ini that install files, besides those of official DLC.
const (
	CustomDLC = "CUSTOMDLC"
	BaseGame  = "BASEGAME"
)

// OwnConfig is the What of the Uncompared files in which a DLC changes the game's config.
const OwnConfig = "config that is laid over the game's"

const (
	dlcRoot   = "BIOGame/DLC"
	testPatch = "DLC_TestPatch"
)

// A DLC is a folder that Mass Effect mounts over its own files.
type DLC struct {
	// Name is that of the folder once it is installed, and Path where it is now.
	Name, Path string
	Mount
	// WhyNotLoaded is set if the game passes over the folder.
	WhyNotLoaded error

	files map[string]*Entry // by their folded paths within the folder
}

// Config returns the changes that the folder makes to the config of a game, such as LE2.
func (d *DLC) Config(game string) coalesced.DLC {
	cooked, _ := Find(d.Path, "CookedPCConsole")
	return coalesced.DLC{Name: d.Name, Cooked: os.DirFS(filepath.Join(d.Path, cooked)), ByDelta: game == decompress.GameLE1}
}

// Config returns the Coalesced that a DLC's config is laid over. It is nil if the
// game has none, or if it is not clear which, or if it is too large to read.
func (g *Game) Config(limits decompress.Limits) *Entry {
	base := slices.Concat(g.Originals.Loaded("Coalesced.bin"), g.Originals.Loaded("Coalesced_INT.bin"))
	if len(base) != 1 || base[0].File == nil || base[0].File.Size > limits.WithDefaults().Tables {
		return nil
	}
	return base[0]
}

//go:embed official_dlc.tsv
var officialTable string

// An officialDLC is one of BioWare's, with the section of moddesc.ini that stands for it.
type officialDLC struct{ game, folder, header string }

var officialDLCs = sync.OnceValue(func() []officialDLC {
	all := []officialDLC{{decompress.GameME3, testPatch, "TESTPATCH"}}
	for _, line := range lineEnd.Split(officialTable, -1)[1:] {
		if fields := strings.Split(line, "\t"); len(fields) == 3 {
			all = append(all, officialDLC{fields[0], fields[1], fields[2]})
		}
	}
	return all
})

// IsOfficial reports whether a DLC folder is one of BioWare's for a game, or for any if game is "".
func IsOfficial(game, folder string) bool {
	return slices.ContainsFunc(officialDLCs(), func(o officialDLC) bool { return (game == "" || o.game == game) && fold(o.folder) == fold(folder) })
}

// folderOfHeader returns the official DLC that a section of moddesc.ini stands for, or "".
func folderOfHeader(header string) string {
	for _, o := range officialDLCs() {
		if o.header != "" && fold(o.header) == fold(header) {
			return o.folder
		}
	}
	return ""
}

// checkPrefix says why a game would not load a folder of that name, if it would not.
func checkPrefix(game, name string) error {
	prefix := "DLC_"
	switch game {
	case decompress.GameME1, decompress.GameME2:
		if strings.HasPrefix(fold(name), "xdlc_") {
			return fmt.Errorf("its name starts with x, as that of a disabled mod does")
		}
		return nil
	case decompress.GameLE1:
		prefix = "DLC_MOD_"
	}
	if !strings.HasPrefix(fold(name), fold(prefix)) {
		return fmt.Errorf("its name does not start with %s", prefix)
	}
	return nil
}

// mountPathsOf returns those of the mountPaths at which a game looks.
func mountPathsOf(game string) []string {
	switch game {
	case "":
		return mountPaths
	case decompress.GameME1, decompress.GameLE1:
		return mountPaths[2:]
	case decompress.GameME2:
		return mountPaths[1:2]
	}
	return mountPaths[:1]
}

// mount reads the folder's mount file. The error is that of a broken one.
func (d *DLC) mount(game string) (err error) {
	paths := mountPathsOf(game)
	d.WhyNotLoaded = fmt.Errorf("it has no %s", paths[0])
	for _, name := range paths {
		if e := d.files[fold(name)]; e != nil {
			if d.Mount, err = ReadMount(e.Path); err != nil {
				d.WhyNotLoaded = err
				return err
			}
			d.WhyNotLoaded = checkPrefix(cmp.Or(game, d.Game), d.Name)
			break
		}
	}
	return nil
}

// addTo puts the files that the game loads from the folder into a map. It returns
// the start-up packages, which the game has loaded before it looks at any DLC.
func (d *DLC) addTo(files *Map, game string) (startup []string) {
	for _, key := range slices.Sorted(maps.Keys(d.files)) {
		e := d.files[key]
		name := path.Base(e.Target)
		switch {
		case !cookedPath.MatchString(d.Name+"/"+key) || !IsKnownByFileName(e.Target):
		case IsStartup(game, name) && (!IsOfficial(game, d.Name) || game == decompress.GameLE3 && fold(name) == "startup.pcc"):
			startup = append(startup, e.Path)
		default:
			files.add(e.as(name, d.Priority))
		}
	}
	return startup
}

// put installs a file at a path within the folder.
func (d *DLC) put(name string, e Entry) {
	if d.files == nil {
		d.files = map[string]*Entry{}
	}
	e.Job, e.Target = CustomDLC, path.Join(dlcRoot, d.Name, name)
	d.files[fold(name)] = &e
}

// File returns the file at a path within the folder, or nil.
func (d *DLC) File(name string) *Entry { return d.files[fold(name)] }

// dlcFoldersIn returns "." if dir is a DLC folder, or else the DLC folders in it.
func dlcFoldersIn(dir string) (names []string) {
	isDLC := func(dir string) bool {
		return slices.ContainsFunc(mountPaths, func(name string) bool { return has(dir, name) })
	}
	if isDLC(dir) {
		return []string{"."}
	}
	return slices.DeleteFunc(subfolders(dir), func(name string) bool { return !strings.HasPrefix(fold(name), "dlc_") || !isDLC(join(dir, name)) })
}

// readBareDLC reads a mod that is only its DLC folders, as an installed one is.
func (m *Mod) readBareDLC(game *Game, folders []string) error {
	for _, folder := range folders {
		d := &DLC{Name: folderName(join(m.Path, folder)), Path: join(m.Path, folder)}
		for rest, e := range m.under(folder) {
			d.put(rest, *e)
		}
		m.DLC = append(m.DLC, d)
	}
	err := m.mountAll(game.Name)
	first := m.DLC[0]
	m.Game, m.Title = first.Game, cmp.Or(first.Title, m.Title)
	for _, name := range mountPaths {
		if e := first.File(name); e != nil {
			m.Manifest = e.Path
		}
	}
	return err
}

// mountAll reads the mount files of the mod's DLC folders, and maps what they load.
func (m *Mod) mountAll(game string) error {
	var layers []string
	for _, d := range m.DLC {
		if err := d.mount(game); err != nil {
			return err
		}
		m.IsMerged = m.IsMerged || d.File(MergeRecord) != nil
		if d.WhyNotLoaded != nil {
			m.fail(fmt.Errorf("%s: is not loaded, since %w", d.Path, d.WhyNotLoaded))
			continue
		}
		game := cmp.Or(game, d.Game, decompress.GameLE1)
		for _, file := range d.addTo(&m.Files, game) {
			m.fail(fmt.Errorf("%s: is a start-up package, which %s loads before any DLC; it belongs under [%s]", file, game, BaseGame))
		}
		for _, key := range slices.Sorted(maps.Keys(d.files)) {
			if isConfigLayer(key) {
				layers = append(layers, d.files[key].Name)
			}
		}
	}
	m.leaveUncompared(OwnConfig, layers...)
	return nil
}
