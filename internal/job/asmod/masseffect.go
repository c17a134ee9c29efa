package asmod

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/format/toc"
)

const cooked = "CookedPCConsole"

// A dlc is the folder of a Mass Effect mod that the game mounts.
type dlc struct {
	// name is that of the installed folder, and folder its place in the mod.
	name, folder string
	mods.Mount
	// module numbers the talk tables of LE2.
	module int
	isNew  bool
}

func (d *dlc) cooked(name string) string { return path.Join(d.folder, cooked, name) }

// An inPlaceFile is copied over one of the game's by a section of moddesc.ini.
type inPlaceFile struct{ job, source, target string }

const (
	// lowestPriority is above all of BioWare's. The mod's name picks one of the next
	// prioritySpread, so that mods made apart from each other are unlikely to share one.
	lowestPriority, prioritySpread = 4000, 20000
	// highestPriority also bounds LE2's module numbers.
	highestPriority = 65534
	// firstStringID is far above the games' own ids. Each priority has ten from there.
	firstStringID = 700_000_000
)

// planDLC takes the folder that the mod has, or else makes one up.
func (m *Mod) planDLC() (*dlc, error) {
	d := &dlc{name: dlcNameOf(m.title), isNew: true}
	d.folder = d.name
	if m.earlier != nil {
		f, err := mods.ReadINI(m.earlier.Manifest)
		if err != nil {
			return nil, err
		}
		if sources := f.List(mods.CustomDLC, "sourcedirs"); len(sources) > 0 {
			first := m.earlier.DLC[0]
			d.name, d.folder, d.Mount, d.isNew = first.Name, strings.Trim(strings.ReplaceAll(sources[0], `\`, "/"), "/"), first.Mount, first.Priority == 0
		}
	}
	if !d.isNew {
		return d, m.readModule(d)
	}
	priority, err := m.freePriority()
	d.Mount = mods.Mount{Game: string(m.kind), Priority: priority, NameID: int32(firstStringID + 10*priority), Folder: d.name, Title: m.title}
	if d.module = priority; m.kind != decompress.GameLE2 {
		d.Flags = 8 // single player
	}
	return d, err
}

func (m *Mod) readModule(d *dlc) error {
	engine := m.earlier.DLC[0].File(cooked + "/BIOEngine.ini")
	if m.kind != decompress.GameLE2 || engine == nil {
		return nil
	}
	f, err := mods.ReadINI(engine.Path)
	if err == nil {
		d.module, _ = strconv.Atoi(f.Text("Engine.DLCModules", d.name)) // without one, text is refused
	}
	return err
}

// toOutrank returns the highest priority of the mods that this one must win over.
func (m *Mod) toOutrank() (highest int) {
	for _, other := range slices.Concat(m.Merged, m.installed) {
		if !other.IsDisabled {
			highest = max(highest, other.Priority())
		}
	}
	return highest
}

func (m *Mod) freePriority() (int, error) {
	highest := m.toOutrank()
	priority := lowestPriority + int(hashOf(m.title)%prioritySpread)
	if priority <= highest {
		priority = highest + 1 + priority%max(1, min(100, highestPriority-highest))
	}
	for slices.ContainsFunc(m.installed, func(other *mods.Mod) bool { return other.Priority() == priority }) {
		priority++
	}
	if priority > highestPriority {
		return 0, fmt.Errorf("%s: no priority is left above %d, which another mod has", m.Folder.Dir, highest)
	}
	return priority, nil
}

func (m *Mod) placeInMassEffect(f File, fileName string) (string, error) {
	game := string(m.kind)
	isReplaceable := mods.IsPackageName(fileName) && !mods.IsStartup(game, fileName)
	if _, rest, isMovie := strings.Cut(strings.ToLower(f.Target), "/movies/"); isMovie && f.Job == mods.CustomDLC {
		return path.Join(m.dlc.folder, "Movies", f.Target[len(f.Target)-len(rest):]), nil
	}
	if isReplaceable || f.Job == mods.CustomDLC && !mods.IsStartup(game, fileName) {
		return m.dlc.cooked(fileName), nil
	}
	if strings.EqualFold(fileName, "PlotManager.pcc") && game != decompress.GameME3 {
		return "", fmt.Errorf("%s: is built by the mod manager, which lets no mod replace it", f.Path)
	}
	if f.Job == "" || f.Job == mods.CustomDLC {
		if !mods.IsPackageName(fileName) {
			return "", fmt.Errorf("%s: is a package, but %s loads none under that extension", f.Path, game)
		}
		f.Job, f.Target = mods.BaseGame, path.Join("BIOGame", cooked, fileName)
	}
	folder, err := m.jobFolder(f.Job)
	file := inPlaceFile{f.Job, path.Join(folder, fileName), f.Target}
	if i := slices.IndexFunc(m.inPlace, func(other inPlaceFile) bool { return strings.EqualFold(other.source, file.source) }); i < 0 {
		m.inPlace = append(m.inPlace, file)
	} else if !strings.EqualFold(m.inPlace[i].target, file.target) {
		return "", fmt.Errorf("%s and %s: have one file name, so one mod cannot list both", m.inPlace[i].target, file.target)
	}
	return file.source, err
}

// jobFolder returns where the mod keeps the files of a section of its manifest.
func (m *Mod) jobFolder(job string) (string, error) {
	if m.earlier == nil {
		return job, nil
	}
	f, err := mods.ReadINI(m.earlier.Manifest)
	if err != nil {
		return "", err
	}
	if strings.EqualFold(f.Text(job, "gamedirectorystructure"), "true") {
		return "", fmt.Errorf("%s: [%s] lists folders, so no single file can be added to it", f.Path, job)
	}
	return path.Clean(strings.ReplaceAll(cmp.Or(f.Text(job, "moddir"), job), `\`, "/")), nil
}

// DLCFolder returns the place of a Mass Effect mod's DLC folder within it, or "." for a Sonic mod.
func (m *Mod) DLCFolder() (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.kind == "" || m.kind.isSonic() {
		return ".", nil
	}
	if err := m.begin(File{}, m.kind); err != nil {
		return "", err
	}
	return m.dlc.folder, nil
}

func (m *Mod) finishMassEffect(ctx context.Context, summary *Summary) error {
	if err := m.begin(File{}, m.kind); err != nil {
		return err
	}
	var err error
	if m.dlc.isNew {
		err = m.writeDLC(ctx)
	} else if m.IsMerge && m.dlc.Priority <= m.toOutrank() {
		err = m.raisePriority(ctx)
	}
	if err != nil {
		return err
	}
	summary.Priority = m.dlc.Priority
	if err := m.WriteNew(ctx, mods.MassEffectManifest, m.moddesc()); err != nil {
		return err
	}
	return m.updateModdesc(ctx, summary)
}

// writeDLC writes what the mod manager's own starter kit has.
func (m *Mod) writeDLC(ctx context.Context) error {
	d := m.dlc
	if m.kind == decompress.GameLE1 {
		return m.writeLE1(ctx)
	}
	if err := cmp.Or(m.writeLanguages(ctx), m.writeConfig(ctx)); err != nil {
		return err
	}
	if m.kind == decompress.GameME3 {
		if err := m.WriteNew(ctx, d.cooked("Default.sfar"), emptySFAR()); err != nil {
			return err
		}
	}
	if _, err := m.Write(ctx, d.cooked(mods.MountFile), d.Bytes()); err != nil {
		return err
	}
	folder, err := m.Folder.Path(d.folder)
	if err != nil {
		return err
	}
	entries, err := toc.OfFolder(os.DirFS(folder))
	if err != nil {
		return err
	}
	table, err := toc.Build(entries)
	if err == nil {
		_, err = m.Write(ctx, path.Join(d.folder, toc.Name), table) // later writes keep it right
	}
	return err
}

// emptySFAR is the stub without which ME3 does not look into a DLC folder.
func emptySFAR() []byte {
	data := []byte("RAFS")
	for _, field := range []uint32{0x10000, 32, 32, 0, 32, 0x10000} {
		data = binary.LittleEndian.AppendUint32(data, field)
	}
	return append(data, "amzl"...)
}

func (m *Mod) raisePriority(ctx context.Context) (err error) {
	d := m.dlc
	if d.Priority, err = m.freePriority(); err != nil {
		return err
	}
	if m.kind == decompress.GameLE1 {
		return m.changeINI(ctx, path.Join(d.folder, mods.AutoLoadFile), func(f *mods.INI) { f.Set("ME1DLCMOUNT", "ModMount", strconv.Itoa(d.Priority)) })
	}
	_, err = m.Write(ctx, d.cooked(mods.MountFile), d.Bytes())
	return err
}

// changeINI writes a manifest of the mod again if change changes it.
func (m *Mod) changeINI(ctx context.Context, name string, change func(*mods.INI)) error {
	file, err := m.Folder.Path(name)
	if err != nil {
		return err
	}
	f, err := mods.ReadINI(file)
	if err != nil {
		return err
	}
	before := string(f.Bytes())
	if change(f); string(f.Bytes()) != before {
		_, err = m.Write(ctx, name, f.Bytes())
	}
	return err
}
