package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/job/asmod"
)

// ModInfo is the summary of a mod, and its record in JSON.
type ModInfo struct {
	File     string      `json:"file"`
	Format   string      `json:"format"`
	Family   mods.Family `json:"family"`
	Game     string      `json:"game"`
	Title    string      `json:"title"`
	Version  string      `json:"version"`
	Author   string      `json:"author"`
	Manifest string      `json:"manifest"`
	// Priority is a Mass Effect mod's. Order is an installed mod's place, from 1 for the one that wins.
	Priority    int             `json:"priority,omitzero"`
	Order       int             `json:"order,omitzero"`
	Disabled    bool            `json:"disabled,omitzero"`
	Merged      bool            `json:"merged,omitzero"`
	Files       int             `json:"files"`
	Includes    []includeRecord `json:"includes,omitempty"`
	DLC         []dlcRecord     `json:"dlc,omitempty"`
	Options     []optionRecord  `json:"options,omitempty"`
	Requires    []string        `json:"requires,omitempty"`
	NotCompared []string        `json:"not_compared,omitempty"`
	Error       string          `json:"error,omitempty"`
}

type includeRecord struct {
	Slot   int    `json:"slot"`
	Folder string `json:"folder"`
	Chosen bool   `json:"chosen"`
	Option string `json:"option,omitempty"`
	Choice string `json:"choice,omitempty"`
}

type dlcRecord struct {
	Folder   string `json:"folder"`
	Priority int    `json:"priority"`
	Flags    uint32 `json:"flags"`
	NameID   int32  `json:"name_id"`
	Name     string `json:"name,omitempty"`
	Loaded   bool   `json:"loaded"`
}

type optionRecord struct {
	Name      string   `json:"name"`
	Condition string   `json:"condition"`
	Applied   bool     `json:"applied"`
	Open      bool     `json:"open"`
	Files     []string `json:"files"`
}

// NewModInfo describes a mod. game may be nil.
func NewModInfo(m *mods.Mod, game *mods.Game) ModInfo {
	game = cmp.Or(game, new(mods.Game))
	info := ModInfo{
		File: m.Path, Format: "mod", Family: m.Family, Game: cmp.Or(m.Game, game.Name), Title: m.Title, Version: m.Version, Author: m.Author,
		Manifest: m.Manifest, Priority: m.Priority(), Order: game.Place(m), Disabled: m.IsDisabled, Merged: m.IsMerged,
		Files: m.Files.Len(), DLC: dlcRecords(m.DLC), Requires: m.Requires,
	}
	for _, in := range m.Includes {
		info.Includes = append(info.Includes, includeRecord{in.Slot, in.Folder, in.IsChosen, in.Option, in.Choice})
	}
	for _, a := range m.Alternates {
		info.Options = append(info.Options, optionRecord{a.Name, a.Condition, a.IsApplied, a.IsOpen, a.Files})
	}
	for _, u := range m.Uncompared {
		info.NotCompared = append(info.NotCompared, u.String())
	}
	if m.Err != nil {
		info.Error = ErrorText(m.Err)
	}
	return info
}

func dlcRecords(folders []*mods.DLC) (records []dlcRecord) {
	for _, d := range folders {
		records = append(records, dlcRecord{d.Name, d.Priority, d.Flags, d.NameID, d.Title, d.WhyNotLoaded == nil})
	}
	return records
}

func (d dlcRecord) String() string {
	if !d.Loaded {
		return d.Folder + ", not loaded"
	}
	return fmt.Sprintf("%s, priority %d", d.Folder, d.Priority)
}

// WriteText writes the mod's path, and a line for each fact that it has.
func (info ModInfo) WriteText(w io.Writer) error {
	rows := [][2]string{
		{"mod", strings.TrimSpace(info.Title + " " + info.Version)}, {"author", info.Author},
		{"game", cmp.Or(info.Game, string(info.Family))}, {"files", fmt.Sprint(info.Files, " that the game loads")},
	}
	if info.Order > 0 {
		rows = append(rows, [2]string{"order", fmt.Sprint(info.Order, " of the enabled mods, of which 1 wins")})
	}
	for _, d := range info.DLC {
		rows = append(rows, [2]string{"dlc", d.String()})
	}
	for i, in := range info.Includes {
		if in.Chosen {
			rows = append(rows, [2]string{"include", includeText(in, info.Includes[i+1:])})
		}
	}
	for _, o := range info.Options {
		state := map[bool]string{true: "on", false: "off"}[o.Applied]
		if o.Open {
			state += " by default"
		}
		rows = append(rows, [2]string{"option", fmt.Sprintf("%s: %s (%s)", o.Name, state, o.Condition)})
	}
	rows = append(rows, [2]string{"requires", strings.Join(info.Requires, ", ")})
	for _, text := range info.NotCompared {
		rows = append(rows, [2]string{"also", text})
	}
	return writeFacts(w, info.File, rows)
}

// includeText words a chosen folder, with the others of its slot, which follow it.
func includeText(in includeRecord, rest []includeRecord) string {
	name := func(in includeRecord) string { return cmp.Or(in.Folder, "none") }
	var others []string
	for _, other := range rest {
		if other.Slot == in.Slot {
			others = append(others, name(other))
		}
	}
	if others == nil {
		return name(in)
	}
	return fmt.Sprintf("%s; the option %q also has %s", name(in), in.Option, strings.Join(others, ", "))
}

// GameInfo is the summary of an installed game, and its record in JSON.
type GameInfo struct {
	File   string      `json:"file"`
	Format string      `json:"format"`
	Family mods.Family `json:"family"`
	Game   string      `json:"game"`
	Files  int         `json:"files"`
	DLC    []dlcRecord `json:"dlc"`
	Mods   []ModInfo   `json:"mods"`
}

// NewGameInfo describes a game with its installed mods, the winning one first.
func NewGameInfo(g *mods.Game, installed []*mods.Mod) GameInfo {
	info := GameInfo{File: g.Root, Format: "game", Family: g.Family, Game: g.Name, Files: g.Originals.Len(), DLC: dlcRecords(g.Official)}
	slices.SortStableFunc(info.DLC, func(a, b dlcRecord) int { return cmp.Compare(b.Priority, a.Priority) })
	for i, m := range installed {
		info.Mods = append(info.Mods, NewModInfo(m, g))
		if !m.IsDisabled {
			info.Mods[i].Order = i + 1
		}
	}
	return info
}

// WriteText writes the game's path, and a line for each mod and each DLC.
func (info GameInfo) WriteText(w io.Writer) error {
	rows := [][2]string{{"game", cmp.Or(info.Game, string(info.Family))}, {"files", fmt.Sprint(info.Files, " of its own")}}
	for _, m := range info.Mods {
		label, text := fmt.Sprint("mod ", m.Order), fmt.Sprintf("%s: %s", m.File, strings.TrimSpace(m.Title+" "+m.Version))
		switch {
		case m.Disabled:
			label = "disabled"
		case m.Error != "":
			text += ", cannot be read"
		case len(m.DLC) > 0:
			text += strings.TrimPrefix(m.DLC[0].String(), m.DLC[0].Folder)
		}
		rows = append(rows, [2]string{label, text + ", " + plural.Count(m.Files, "file")})
	}
	for _, d := range info.DLC {
		rows = append(rows, [2]string{"dlc", d.String()})
	}
	return writeFacts(w, info.File, rows)
}

// writeFacts writes a path, and below it the rows that have a value.
func writeFacts(w io.Writer, path string, rows [][2]string) error {
	text := safetext.Line(path) + "\n"
	for _, row := range rows {
		if row[1] != "" {
			text += fmt.Sprintf("  %-8s %s\n", row[0], safetext.Line(row[1]))
		}
	}
	_, err := io.WriteString(w, text)
	return err
}

// WrittenMod tells how to install a mod that was written, so that it wins over the others.
func WrittenMod(s asmod.Summary) string {
	how := "put the folder among HedgeModManager's mods, enable it, and move it to the top of the list, so that it is first"
	switch {
	case s.GoesLast:
		how = "put the folder among HedgeModManager's mods, enable it, and move it to the bottom of the list, so that it is last"
	case s.Family == mods.MassEffect:
		how = fmt.Sprintf("it has the priority %d; import the folder into ME3Tweaks Mod Manager and apply it", s.Priority)
	}
	if s.ReplacesGameFiles {
		how += " after the other mods, since it replaces files of the game itself"
	}
	return safetext.Line(fmt.Sprintf("%s: a mod for %s; %s", s.Dir, cmp.Or(s.Game, string(s.Family)), how)) + "\n"
}
