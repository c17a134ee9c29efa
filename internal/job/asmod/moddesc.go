package asmod

import (
	"context"
	"path"
	"slices"
	"strings"

	"example.com/kdump/internal/files/mods"
)

// updateModdesc changes only the lines that list what this run added or removed.
func (m *Mod) updateModdesc(ctx context.Context, summary *Summary) error {
	return m.changeINI(ctx, mods.MassEffectManifest, func(f *mods.INI) {
		if len(f.List(mods.CustomDLC, "sourcedirs")) == 0 {
			f.Set(mods.CustomDLC, "destdirs", m.dlc.name)
			f.Set(mods.CustomDLC, "sourcedirs", m.dlc.folder)
		}
		if m.IsMerge {
			f.Set("ModInfo", "requireddlc", strings.Join(m.requiredDLC(), ";"))
		}
		if m.IsMerge || m.hasWithdrawn {
			m.unlistRemoved(f)
		}
		for _, file := range m.inPlace {
			if _, isWritten := mods.Find(m.Folder.Dir, file.source); !isWritten {
				continue
			}
			if f.Text(file.job, "moddir") == "" {
				f.Set(file.job, "moddir", path.Dir(file.source))
			}
			appendItem(f, file.job, "newfiles", path.Base(file.source))
			appendItem(f, file.job, "replacefiles", `\`+strings.ReplaceAll(file.target, "/", `\`))
		}
		summary.ReplacesGameFiles = slices.ContainsFunc(f.Sections(), func(job string) bool { return f.Text(job, "newfiles") != "" })
	})
}

func appendItem(f *mods.INI, section, key, item string) {
	f.Set(section, key, strings.Join(append(f.List(section, key), item), ";"))
}

func (m *Mod) requiredDLC() (names []string) {
	for _, merged := range m.Merged {
		for _, d := range merged.DLC {
			if !slices.Contains(names, d.Name) {
				names = append(names, d.Name)
			}
		}
	}
	return names
}

// unlistRemoved drops the files that an earlier run wrote and this one has removed.
func (m *Mod) unlistRemoved(f *mods.INI) {
	for _, job := range f.Sections() {
		sources, targets := f.List(job, "newfiles"), f.List(job, "replacefiles")
		var keptSources, keptTargets []string
		for i, source := range sources {
			if _, exists := mods.Find(m.Folder.Dir, path.Join(f.Text(job, "moddir"), source)); exists && i < len(targets) {
				keptSources, keptTargets = append(keptSources, source), append(keptTargets, targets[i])
			}
		}
		if len(keptSources) == len(sources) {
			continue
		}
		f.Set(job, "newfiles", strings.Join(keptSources, ";"))
		f.Set(job, "replacefiles", strings.Join(keptTargets, ";"))
		if len(keptSources) == 0 {
			f.Set(job, "moddir", "")
		}
	}
}
