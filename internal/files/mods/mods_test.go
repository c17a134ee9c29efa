package mods_test

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/internal/dev/modtest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/files/mods"
)

type files = map[string]string

// loaded words a map as "GAME NAME=PATH" pairs.
func loaded(m *mods.Map) string {
	var pairs []string
	for _, e := range m.Entries() {
		pairs = append(pairs, e.GameName+"="+e.Name)
	}
	return strings.Join(pairs, " ")
}

func readGame(t *testing.T, dir string) *mods.Game {
	t.Helper()
	game, err := mods.ReadGame(t.Context(), dir, mods.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func readMod(t *testing.T, game *mods.Game, dir string) *mods.Mod {
	t.Helper()
	read, err := mods.ReadMods(t.Context(), game, []string{dir}, mods.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return read[0]
}

func TestSonicIncludes(t *testing.T) {
	raw := files{"a/raw/x.pac": "", "b/RAW/X.pac": "", "b/RAW/y.pac": "", "raw/z.pac": "", "a/image/x64/raw/dead.pac": ""}
	forces := files{"a/disk/wars_patch/x.pac": "", "b/disk/wars_patch/x.pac": ""}
	origins := files{"a/raw/x.pac": "", "a/Sonic1u/Data/s.bin": "", "raw/z.pac": ""}
	for name, c := range map[string]struct {
		files    files
		includes []string
		want     string
	}{
		"the first wins":            {raw, []string{"a", `.\B\`}, "x.pac=a/raw/x.pac y.pac=b/RAW/y.pac"},
		"a folder may repeat":       {raw, []string{"a", "a"}, "x.pac=a/raw/x.pac"},
		"an absent one is the root": {raw, []string{"Off", "a"}, "x.pac=a/raw/x.pac z.pac=raw/z.pac"},
		"an empty one ends":         {raw, []string{"a", "", "b"}, "x.pac=a/raw/x.pac"},
		"in Forces the last wins":   {forces, []string{"a", "b"}, "x.pac=b/disk/wars_patch/x.pac"},
		"Origins skips both":        {origins, []string{"", "Off", "a"}, "Sonic1u/Data/s.bin=a/Sonic1u/Data/s.bin x.pac=a/raw/x.pac"},
	} {
		all := maps.Clone(c.files)
		all["Mod.INI"] = modtest.ModINI(c.includes...)
		if got := loaded(&readMod(t, nil, modtest.Write(t, all)).Files); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestSonicOrder(t *testing.T) {
	for _, c := range []struct{ file, folder, extra, game, want string }{
		{"image/x64/raw/x.pac", "Mods", "", mods.Frontiers, "b a"},
		{"image/x64/raw/x.pac", "mods_shadow", "[Main]\nReverseLoadOrder=1", mods.Shadow, "a b"},
		{"image/x64/raw/x.pac", "build/main/projects/exec/mods", "[Main]\nReverseLoadOrder=1", mods.Origins, "b a"},
		{"image/x64/disk/wars_0/x.pac", "build/main/projects/exec/mods", "", mods.Forces, "a b"},
	} {
		all := files{c.file: "", c.folder + "/ModsDB.ini": modtest.ModsDB("b", "A") + c.extra, c.folder + "/a/raw/x.pac": ""}
		for _, name := range []string{"a", "b", "off"} {
			all[c.folder+"/"+name+"/mod.ini"] = modtest.ModINI(".")
		}
		game := readGame(t, modtest.Write(t, all))
		installed, err := game.Mods(t.Context(), mods.Options{})
		if err != nil || len(installed) != 3 {
			t.Fatal(c.game, installed, err)
		}
		got := strings.ToLower(installed[0].Title + " " + installed[1].Title) // Windows finds a folder by the spelling in ModsDB.ini
		if game.Name != c.game || got != c.want || !installed[2].IsDisabled || loaded(&game.Originals) != "x.pac="+c.file {
			t.Errorf("%s: got %s with %s, and %s", c.game, game.Name, got, loaded(&game.Originals))
		}
	}
}

const (
	cooked = "/CookedPCConsole/"
	dlc    = "BioGame/DLC/"
)

func TestOriginalsOfMassEffect(t *testing.T) {
	game := readGame(t, modtest.Write(t, files{
		"Binaries/Win32/MassEffect3.exe": "",
		"BioGame" + cooked + "A.pcc":     "", "BioGame" + cooked + "B.pcc": "", "BioGame" + cooked + "C.pcc": "",
		dlc + "DLC_CON_END" + cooked + "Mount.dlc": modtest.Mount("ME3", 3000), dlc + "DLC_CON_END" + cooked + "deep/a.pcc": "",
		dlc + "DLC_HEN_PR" + cooked + "Mount.dlc": modtest.Mount("ME3", 2000), dlc + "DLC_HEN_PR" + cooked + "A.pcc": "",
		dlc + "DLC_CON_DH1" + cooked + "B.pcc":        "", // has no mount file
		dlc + "DLC_CON_MP1" + cooked + "Default.sfar": string(samples.SFAR("/BIOGame/DLC/DLC_CON_MP1"+cooked+"Mount.dlc", []byte(modtest.Mount("ME3", 2300)))),
		dlc + "DLC_MOD_X" + cooked + "Mount.dlc":      modtest.Mount("ME3", 5000), dlc + "DLC_MOD_X" + cooked + "C.pcc": "",
		dlc + "DLC_MOD_X" + cooked + "SFXGame.pcc": "",
		dlc + "xDLC_MOD_Y" + cooked + "Mount.dlc":  modtest.Mount("ME3", 6000),
	}))
	for name, want := range (files{"A.PCC": dlc + "DLC_CON_END" + cooked + "deep/a.pcc", "B.pcc": "BioGame" + cooked + "B.pcc", "C.pcc": "BioGame" + cooked + "C.pcc"}) {
		if got := game.Originals.Loaded(name); len(got) != 1 || !strings.EqualFold(got[0].Name, want) {
			t.Errorf("%s: got %+v, want %s", name, got, want)
		}
	}
	if !slices.ContainsFunc(game.Official, func(d *mods.DLC) bool { return d.Priority == 2300 && d.WhyNotLoaded == nil }) {
		t.Error("the mount file in the SFAR was not read")
	}
	installed, err := game.Mods(t.Context(), mods.Options{})
	if err != nil || len(installed) != 2 || loaded(&installed[0].Files) != "C.pcc=CookedPCConsole/C.pcc" || !installed[1].IsDisabled {
		t.Errorf("got %v, %v", installed, err)
	}
}

func TestAlternates(t *testing.T) {
	game := readGame(t, modtest.Write(t, files{"Binaries/Win32/MassEffect3.exe": "", dlc + "DLC_CON_END/x": "", dlc + "DLC_MOD_Other/x": ""}))
	const substitute = `,ModOperation=OP_SUBSTITUTE,ModFile=DLC_MOD_X\CookedPCConsole\A.pcc,ModAltFile=alt/A.pcc,Description="a, (b)"`
	const own, other = "A.pcc=src/CookedPCConsole/A.pcc", "A.pcc=alt/A.pcc"
	for alternate, want := range (files{
		"COND_ALWAYS" + substitute:                                                                      other,
		"COND_DLC_PRESENT,ConditionalDLC=EXTENDED_CUT" + substitute:                                     other,
		"COND_DLC_NOT_PRESENT,ConditionalDLC=dlc_mod_other" + substitute:                                own,
		"COND_ALL_DLC_PRESENT,ConditionalDLC=(CITADEL;DLC_MOD_Other)" + substitute:                      own,
		"COND_ANY_DLC_NOT_PRESENT,ConditionalDLC=(CITADEL;DLC_MOD_Other)" + substitute:                  other,
		"COND_SPECIFIC_DLC_SETUP,ConditionalDLC=-CITADEL;+DLC_MOD_Other" + substitute:                   other,
		"COND_MANUAL" + substitute:                                                                      own,
		"COND_MANUAL,CheckedByDefault=true" + substitute:                                                other,
		"COND_ALWAYS,ModOperation=OP_NOINSTALL,ModFile=DLC_MOD_X/CookedPCConsole/A.pcc":                 "",
		"COND_ALWAYS,ModOperation=OP_ADD_CUSTOMDLC,ModAltDLC=/alt,ModDestDLC=DLC_MOD_X/CookedPCConsole": other,
	}) {
		m := readMod(t, game, modtest.Write(t, files{
			"moddesc.ini":                "[ModInfo]\n[CUSTOMDLC]\nsourcedirs = src\ndestdirs = DLC_MOD_X\naltfiles = ((Condition=" + alternate + "))",
			"src" + cooked + "Mount.dlc": modtest.Mount("ME3", 5000), "src" + cooked + "A.pcc": "", "alt/A.pcc": "",
		}))
		if got := loaded(&m.Files); got != want || (len(m.Uncompared) > 0) != strings.Contains(alternate, "MANUAL") {
			t.Errorf("%s: got %q, and %v is not compared", alternate, got, m.Uncompared)
		}
	}
}

func TestBrokenManifestsNameTheLine(t *testing.T) {
	for _, c := range [][3]string{
		{"mod.ini", "[Main]\nIncludeDirCount=1\nstray words", "line 3"},
		{"mod.ini", "[Main]\r\n\r\nIncludeDirCount=two", "line 3"},
		{"mod.ini", "[Main]\nIncludeDirCount=4000000000", "line 2"},
		{"mod.ini", "[Desc]\n[Main]\nIncludeDir0=.", "line 2"},
		{"mod.ini", "[Main\n", "line 1"},
		{"moddesc.ini", "[ModInfo]\ngame = LE4", "line 2"},
		{"moddesc.ini", "[ModInfo]\n[CUSTOMDLC]\nsourcedirs = a;b\ndestdirs = a", "line 3"},
		{"moddesc.ini", "[ModInfo]\n[CUSTOMDLC]\nsourcedirs = ..\\a\ndestdirs = a", "line 3"},
		{"moddesc.ini", "[ModInfo]\n[CUSTOMDLC]\naltdlc = ((Condition=COND_ALWAYS,ModOperation=OP_NOTHING", "line 3"},
		{"AutoLoad.ini", "[ME1DLCMOUNT]\nModMount=0", "line 2"},
	} {
		_, err := mods.ReadMods(t.Context(), nil, []string{modtest.Write(t, files{c[0]: c[1], "raw/x.pac": ""})}, mods.Options{})
		if !errors.Is(err, mods.ErrManifest) || !strings.Contains(err.Error(), c[0]+": "+c[2]+": ") {
			t.Errorf("%q: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestPlainFolders(t *testing.T) {
	root := modtest.Write(t, files{
		"game/raw/a/x.pac": "", "game/1/Same.pcc": "s", "game/2/Same.pcc": "s", "game/1/Other.pcc": "1", "game/2/Other.pcc": "2",
		"mod/fast/raw/A/x.pac": "", "mod/x.pac": "", "mod/same.pcc": "", "mod/Other.pcc": "", "mod/2/other.pcc": "",
	})
	game, got := readGame(t, filepath.Join(root, "game")), files{}
	for _, e := range readMod(t, game, filepath.Join(root, "mod")).Files.Entries() {
		original, err := game.Original(e)
		if _, isAmbiguous := errors.AsType[*mods.AmbiguousError](err); isAmbiguous {
			got[e.Name] = "ambiguous"
		} else if original != nil {
			got[e.Name] = original.Name
		}
	}
	want := files{"fast/raw/A/x.pac": "raw/a/x.pac", "same.pcc": "1/Same.pcc", "Other.pcc": "ambiguous", "2/other.pcc": "2/Other.pcc"}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestLinesThatTheLoadersReject(t *testing.T) {
	const main = "[Main]\nIncludeDirCount=1\nIncludeDir0=.\n"
	long := "Note=" + strings.Repeat("x", 2100)
	for text, want := range (files{
		main:                            "",
		main + long:                     "line 4: takes 2105 bytes",
		main + long + ": goes on":       "",
		main + "includedir0=.":          "line 4: repeats IncludeDir0 of line 3",
		main + "  IncludeDir1=unused\n": "line 4: is indented",
	}) {
		err := mods.Check(nil, readMod(t, nil, modtest.Write(t, files{"mod.ini": text, "raw/x.pac": ""})), nil).Err()
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.70q: got %v, want %q", text, err, want)
		}
	}
}

func TestSteamGames(t *testing.T) {
	const common = "steamapps/common/"
	library := modtest.Write(t, files{common + "Trilogy/Game/ME2/BioGame" + cooked + "A.pcc": "", common + "Other/readme.txt": ""})
	steam := modtest.Write(t, files{
		common + "Frontiers/image/x64/raw/x.pac": "",
		"steamapps/libraryfolders.vdf":           `"libraryfolders" { "1" { "path"  "` + strings.ReplaceAll(library, `\`, `\\`) + `" } }`,
	})
	want := []string{filepath.Join(steam, common, "Frontiers"), filepath.Join(library, common, "Trilogy/Game/ME2")}
	if got := mods.SteamGames([]string{steam, steam}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMatch(t *testing.T) {
	paths := []string{"raw/x.pac", "raw/de/x.pac", "raw/de/only.pac", "raw/a/y.pac", "raw/b/y.pac"}
	for _, want := range []files{
		{"raw/x.pac": "raw/x.pac", "./raw/de/x.pac": "raw/de/x.pac", "x.pac": "raw/x.pac"},
		{`D:\Old Game\X.PAC`: "raw/x.pac", `D:\Old Game\DE\x.pac`: "raw/de/x.pac", `..\old\a\y.pac`: "raw/a/y.pac"},
		{"only.pac": "raw/de/only.pac", "y.pac": "", "en/only.pac": "", "z.pac": "", ".": ""},
		{"raw/x.pac": "raw/x.pac", "raw/en/x.pac": ""},
		{"old/raw/en/x.pac": ""},
		{"old/x.pac": "raw/x.pac", "old/de/x.pac": "raw/de/x.pac"},
		{"one/x.pac": "", "two/x.pac": ""},
	} {
		pathOf, whyNot := mods.Match(slices.Collect(maps.Keys(want)), "raw", paths)
		for file, path := range want {
			if pathOf[file] != path || (whyNot[file] == nil) == (path == "") {
				t.Errorf("%s: got %q and %v, want %q", file, pathOf[file], whyNot[file], path)
			}
		}
	}
}
