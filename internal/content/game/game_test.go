package game

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/modtest"
	"example.com/kdump/internal/dev/pcctest"
)

// install writes files below a new folder. A content that names a game becomes a package of it.
func install(t *testing.T, files map[string]string) string {
	root := t.TempDir()
	for name, content := range files {
		data := []byte(content)
		if slices.Contains(pcctest.Games, content) {
			p := pcctest.New(content)
			p.Object(0, name, "Marker")
			data = p.Bytes()
		} else if strings.HasSuffix(name, ".tlk") {
			data = pcctest.SampleTalkFile()
		}
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func finderIn(t *testing.T, root string, games ...string) *Finder {
	for i, game := range games {
		games[i] = filepath.Join(root, game)
	}
	f := NewFinder(t.Context(), games, decompress.Options{})
	t.Cleanup(f.Close)
	return f
}

var trilogy = map[string]string{
	"Game/ME2/BioGame/CookedPCConsole/Engine.pcc":                  "LE2",
	"Game/ME2/BioGame/CookedPCConsole/BIOGame_INT.tlk":             "",
	"Game/ME3/BioGame/CookedPCConsole/ENGINE.PCC":                  "LE3",
	"Game/ME3/BioGame/CookedPCConsole/BIOGame_INT.tlk":             "",
	"Game/ME3/BioGame/CookedPCConsole/BIOGame_DEU.tlk":             "",
	"Game/ME3/BioGame/DLC/DLC_MOD/CookedPCConsole/Level.pcc":       "LE3",
	"Game/ME3/BioGame/DLC/DLC_MOD/CookedPCConsole/DLC_MOD_INT.tlk": "",
	"loose/Level.pcc":  "LE3",
	"loose/Engine.pcc": "ME3",
	"broken/Level.pcc": "LE3", "broken/Engine.pcc": "no package",
}

func TestClassPackagesAreOfTheSameGame(t *testing.T) {
	const right = "Game/ME3/BioGame/CookedPCConsole/ENGINE.PCC"
	root, like := install(t, trilogy), pcctest.Open(t, pcctest.New("LE3").Bytes())
	for name, c := range map[string]struct {
		file     string
		games    []string
		want     string
		warnings int
	}{
		"installed around it":    {file: "Game/ME3/BioGame/DLC/DLC_MOD/CookedPCConsole/Level.pcc", want: right},
		"a whole trilogy named":  {file: "loose/Level.pcc", games: []string{"Game"}, want: right},
		"only other games":       {file: "loose/Level.pcc", games: []string{"Game/ME2"}},
		"a damaged one is named": {file: "broken/Level.pcc", warnings: 1},
	} {
		t.Run(name, func(t *testing.T) {
			f, warnings := finderIn(t, root, c.games...), 0
			f.Warn = func(error) { warnings++ }
			g, got := f.Around(filepath.Join(root, c.file)), ""
			found := g.Package("Engine", like)
			if found != nil {
				got = found.Members()[0].Object
			}
			if again := g.Package("engine", like); got != c.want || again != found || warnings != c.warnings {
				t.Errorf("found %q with %d warnings, want %q with %d; opened once: %v", got, warnings, c.want, c.warnings, again == found)
			}
		})
	}
}

func TestTalkTablesAreOfTheSameGame(t *testing.T) {
	root, like := install(t, trilogy), pcctest.Open(t, pcctest.New("LE3").Bytes())
	g := finderIn(t, root, "Game").Around(filepath.Join(root, "Game/ME3/BioGame/DLC/DLC_MOD/CookedPCConsole/Level.pcc"))
	got := g.TalkTables(like, func(stem string) bool { return strings.HasSuffix(stem, "_INT") })
	want := []*decompress.Archive{
		g.archive(filepath.Join(root, "Game/ME3/BioGame/CookedPCConsole/BIOGame_INT.tlk")),
		g.archive(filepath.Join(root, "Game/ME3/BioGame/DLC/DLC_MOD/CookedPCConsole/DLC_MOD_INT.tlk")),
	}
	if !slices.Equal(got, want) {
		t.Errorf("found %d tables, want the game's and then the mod's", len(got))
	}
}

func TestFiles(t *testing.T) {
	root := install(t, map[string]string{
		"sonic/image/x64/raw/texture_streaming/character.ntsp": "a",
		"sonic/image/x64/raw/character/amy.pac":                "",
		"sonic/Mods/hat/raw/character/amy.pac":                 "",
		"near/amy.pac":                                         "",
		"near/ntsp/Character.NTSP":                             "b",
		"C.tfc":                                                "c",
	})
	const installed = "sonic/image/x64/raw/texture_streaming/character.ntsp"
	for _, c := range []struct{ file, name, within, want string }{
		{"sonic/image/x64/raw/character/amy.pac", "character.ntsp", "", installed},
		{"sonic/Mods/hat/raw/character/amy.pac", "character.ntsp", "", installed},
		{"sonic/Mods/hat/raw/character/amy.pac", "character.ntsp", "sonic/Mods", ""},
		{"near/amy.pac", "character.ntsp", "", "near/ntsp/Character.NTSP"},
		{"near/amy.pac", "../C.tfc", "", ""},
		{"a.pcc", "c.tfc", "C.tfc", "C.tfc"},
		{"a.pcc", "c.tfc", "near", ""},
	} {
		f := finderIn(t, root)
		if c.within != "" {
			f.Within = []string{filepath.Join(root, c.within)}
		}
		var want []string
		if c.want != "" {
			want = []string{filepath.Join(root, c.want)}
		}
		if got := f.Around(filepath.Join(root, c.file)).Files(c.name); !slices.Equal(got, want) {
			t.Errorf("%s from %s: found %q, want %q", c.name, c.file, got, want)
		}
	}
}

func TestLinksDoNotLeadOutOfBounds(t *testing.T) {
	root := install(t, map[string]string{"mod/a.pcc": "", "private/C.tfc": "c"})
	link := filepath.Join(root, "mod", "C.tfc")
	if err := os.Symlink(filepath.Join(root, "private", "C.tfc"), link); err != nil {
		t.Skip("no links here: ", err)
	}
	for within, want := range map[string]int{".": 1, "mod": 0} {
		f := finderIn(t, root)
		f.Within = []string{filepath.Join(root, within)}
		if got := f.Around(filepath.Join(root, "mod", "a.pcc")).Files("C.tfc"); len(got) != want {
			t.Errorf("within %s: found %q", within, got)
		}
	}
}

func TestTheGameRanksItsDLC(t *testing.T) {
	const cooked, dlc = "BioGame/CookedPCConsole/", "BioGame/DLC/"
	files := map[string]string{cooked + "Level.pcc": "LE3", cooked + "BIOGame_INT.tlk": "", cooked + "Engine.pcc": "LE3"}
	for name, priority := range map[string]int{"DLC_A": 900, "DLC_B": 20, "xDLC_C": 5000} {
		folder := dlc + name + "/CookedPCConsole/"
		files[folder+"Mount.dlc"], files[folder+name+"_INT.tlk"] = modtest.Mount("LE3", priority), ""
		files[folder+"Shared.pcc"], files[folder+"Engine.pcc"] = "LE3", "LE3"
	}
	root, like := install(t, files), pcctest.Open(t, pcctest.New("LE3").Bytes())
	g := finderIn(t, root).Around(filepath.Join(root, cooked, "Level.pcc"))
	var got []string
	for _, table := range g.TalkTables(like, func(string) bool { return true }) {
		got = append(got, filepath.Base(table.Options().Name))
	}
	if want := []string{"BIOGame_INT.tlk", "DLC_B_INT.tlk", "DLC_A_INT.tlk"}; !slices.Equal(got, want) {
		t.Errorf("the tables are %q, want %q", got, want)
	}
	g = finderIn(t, root, ".").Around(filepath.Join(t.TempDir(), "Loose.pcc"))
	for name, want := range map[string]string{"Shared.pcc": dlc + "DLC_A/CookedPCConsole/Shared.pcc", "Engine.pcc": cooked + "Engine.pcc"} {
		if got := g.Files(name)[0]; got != filepath.Join(root, want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
