package view

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/modtest"
	"example.com/kdump/internal/job/survey"
)

const w1 = "image/x64/raw/stage/w1.pac"

func w1Line(key string) string {
	return "file=Sonic/" + w1 + "&member=dialogue_en.cnvrs-text&key=" + key
}

// steam returns a folder of Steam with one game, and that game.
func steam(t *testing.T, name string, files contents) (folder, game string) {
	installed := contents{}
	for path, data := range files {
		installed["steamapps/common/"+name+"/"+path] = data
	}
	folder = resolve(installed.write(t))
	return folder, filepath.Join(folder, "steamapps", "common", name)
}

func sonicFiles(t *testing.T) contents {
	return contents{w1: sampleGame(t)["sonic.pac"], "mods/ModsDB.ini": []byte(modtest.ModsDB())}
}

func sonicGame(t *testing.T) string {
	_, game := steam(t, "Sonic", sonicFiles(t))
	return game
}

func massEffectFiles(t *testing.T) contents {
	files := sampleGame(t)
	return contents{"BioGame/CookedPCConsole/Level.pcc": files["me3.pcc"], "BioGame/CookedPCConsole/BIOGame_INT.tlk": files["talk_INT.tlk"]}
}

// mustBeInstallable has verify's checks of a mod find nothing.
func mustBeInstallable(t *testing.T, mod, game string) {
	t.Helper()
	subjects := survey.Find(t.Context(), []string{mod}, []string{game}, decompress.Options{})
	if len(subjects) != 1 || subjects[0].Mod.Manifest == "" {
		t.Fatalf("%s is no mod", mod)
	}
	for _, p := range subjects[0].Check()[0].Problems {
		if !p.Warning {
			t.Error(p.Err)
		}
	}
}

func TestSaveModWritesAllFilesAndLaterAddsToThem(t *testing.T) {
	const level, talk = "file=ME3/BioGame/CookedPCConsole/Level.pcc&member=Sample.DeskLamp", "file=ME3/BioGame/CookedPCConsole/BIOGame_INT.tlk"
	folder, game := steam(t, "ME3", massEffectFiles(t))
	options, mod := Options{Settings: t.TempDir(), Steam: []string{folder}}, filepath.Join(t.TempDir(), "Bright")
	v := serve(t, options)
	v.choose("game", ask[[]folderRecord](v, "GET api/steam", nil)[0].Path, "")
	v.post("set?"+level+"&key=Watts 60", "set?"+talk+"&key=100 Mine")
	v.refused("mod", "no folder has been chosen", wayMod)
	v.refused("choose?role=mod&name=x&path="+url.QueryEscape(filepath.Join(game, "BioGame")), "among the game's own files")
	v.choose("mod", filepath.Dir(mod), "Bright")
	if saved := ask[savedRecord](v, "POST api/mod", nil); saved.Files != 2 || !strings.Contains(saved.Install, "ME3Tweaks") {
		t.Errorf("saved %+v", saved)
	}
	v.stop()

	v = serve(t, options) // it remembers the game and the mod
	for _, f := range ask[changesRecord](v, "GET api/changes", nil).Files {
		if len(f.Steps) != 0 || len(f.Saved) != 1 {
			t.Errorf("after saving, the changes are %+v", f)
		}
	}
	v.shows(talk+"&filter=mine", "100=Mine")
	v.post("set?"+level+"&key=Tag Lit", "mod")
	v.refused("mod", "no changes")
	mustBeInstallable(t, mod, game)
	written := servePaths(t, filepath.Join(mod, "DLC_MOD_Bright", "CookedPCConsole"))
	written.shows("file=Level.pcc&member=Sample.DeskLamp&filter=watts", "Watts=60")
	written.shows("file=Level.pcc&member=Sample.DeskLamp&filter=tag+lit", "Tag=Lit")
	written.shows("file=DLC_MOD_Bright_INT.tlk&filter=mine", "100=Mine")
	readAll(t, os.DirFS(game)).mustEqual(t, massEffectFiles(t))
}

// moddedGame has two enabled mods, which both change menu_title. The lower one changes shout too.
func moddedGame(t *testing.T) string {
	game := sonicGame(t)
	v := servePaths(t)
	v.choose("game", game, "")
	for _, name := range []string{"night", "hard"} {
		v.choose("mod", filepath.Join(game, "mods"), name)
		v.post("set?" + w1Line("menu_title") + " " + name)
		if name == "hard" {
			v.post("set?" + w1Line("shout") + " Run")
		}
		v.post("mod")
	}
	check(t, os.WriteFile(filepath.Join(game, "mods", "ModsDB.ini"), []byte(modtest.ModsDB("night", "hard")), 0o666))
	return game
}

func TestModsAreListedAndMergedWithAWinner(t *testing.T) {
	game := moddedGame(t)
	v := servePaths(t)
	v.choose("game", game, "")
	if all := ask[[]modRecord](v, "GET api/mods", nil); len(all) != 2 || all[0].Key != "night" || all[1].Place != 2 || len(all[1].Files) != 1 {
		t.Errorf("the mods are %+v", all)
	}
	v.expect(v.newRequest("GET api/compare?mod=hard&count=9", nil), http.StatusOK, `"new":"Run"`)
	conflicts := ask[mergeRecord](v, "GET api/conflicts", nil).Conflicts
	if len(conflicts) != 1 || conflicts[0].Where != "menu_title" || strings.Join(conflicts[0].Values, " ") != "night hard" {
		t.Fatalf("the conflicts are %+v", conflicts)
	}
	v.refused("merge {}", "no folder has been chosen", wayMerged)
	v.choose("merged", filepath.Join(game, "mods"), "both")
	if open := ask[mergeRecord](v, "POST api/merge", []byte("{}")); open.Saved != nil || len(open.Conflicts) != 1 {
		t.Errorf("without a winner, the merge is %+v", open)
	}
	winners, _ := json.Marshal(map[string]string{conflicts[0].Key: "hard"})
	v.post("merge " + string(winners))
	both := filepath.Join(game, "mods", "both")
	mustBeInstallable(t, both, game)
	servePaths(t, both).shows("file=raw/stage/w1.pac&member=dialogue_en.cnvrs-text&filter=menu_title", "menu_title=hard")
}

func TestSaveModAsksBeforeItLosesTheModsOwnCopy(t *testing.T) {
	game := moddedGame(t)
	v := servePaths(t)
	v.choose("game", game, "")
	v.choose("mod", filepath.Join(game, "mods", "hard"), "")
	v.shows(w1Line("")+"&filter=menu_title", "menu_title=hard")
	v.post("set?file=Sonic/mods/night/raw/stage/w1.pac&member=dialogue_en.cnvrs-text&key=shout Walk")
	v.refused("mod", "whose changes would be lost", wayAnyway)
}
