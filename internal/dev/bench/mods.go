package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const modCount, sharedFiles = 50, 20

// mods measures a dry run over a game's enabled mods, each of which changes every shared file.
func (b *bench) mods() {
	b.modsOfMassEffect()
	b.dryRun("packages", "game/BioGame/DLC/*/CookedPCConsole/Level*.pcc")
	b.modsOfSonic()
	b.dryRun("PACs", "game/mods/*/raw/Level*.pac")
}

func (b *bench) dryRun(what, copies string) {
	const dry = "kdump merge game --dry-run"
	t := b.compare(b.command(dry), b.command("kdump verify "+copies))
	_, peak := b.usage(dry)
	row(fmt.Sprintf("`merge --dry-run` of %d mods that share %d %s, on a game of %d", modCount, sharedFiles, what, gameSize),
		fmt.Sprintf("%s, %.0f MiB", ms(t[0]), peak), "`verify` of the mods' copies", ms(t[1]), times(t[0]/t[1])+" its time")
	b.shell("rm -rf ./*")
}

// multiply gives the file Level0 in a folder further names, up to count.
func (b *bench) multiply(folder, extension string, count int) {
	name := func(i int) string { return filepath.Join(b.dir, folder, fmt.Sprint("Level", i, extension)) }
	for i := 1; i < count; i++ {
		check(os.Link(name(0), name(i)))
	}
}

func (b *bench) copyIn(source, target string) {
	check(os.MkdirAll(filepath.Dir(filepath.Join(b.dir, target)), 0o777))
	check(os.WriteFile(filepath.Join(b.dir, target), must(os.ReadFile(source)), 0o666))
}

func (b *bench) modsOfMassEffect() {
	const cooked, first = "game/BioGame/CookedPCConsole", "game/BioGame/CookedPCConsole/Level0.pcc"
	b.copyIn(filepath.Join(b.corpus, "LE2", "SFXWeapon_GethMiniGun.pcc"), first)
	b.shell("mkdir game/BioGame/DLC && " + b.kdump + " props --rows --json " + first + " > rows")
	rows := json.NewDecoder(bytes.NewReader(must(os.ReadFile(filepath.Join(b.dir, "rows")))))
	for made := 0; made < modCount; {
		var value struct{ Member, Path, Type string }
		check(rows.Decode(&value))
		if !strings.HasPrefix(value.Type, "Float") || strings.ContainsAny(value.Path, "#[") {
			continue
		}
		mod := fmt.Sprint("M", made)
		b.exec(b.kdump, "edit", first, "--set", value.Member+":"+value.Path+"=12345", "--as-mod", "-o", mod)
		check(os.Rename(filepath.Join(b.dir, mod, "DLC_MOD_"+mod), filepath.Join(b.dir, "game/BioGame/DLC/DLC_MOD_"+mod)))
		b.multiply("game/BioGame/DLC/DLC_MOD_"+mod+"/CookedPCConsole", ".pcc", sharedFiles)
		made++
	}
	b.multiply(cooked, ".pcc", gameSize)
}

func (b *bench) modsOfSonic() {
	const raw, first = "game/image/x64/raw", "game/image/x64/raw/Level0.pac"
	b.copyIn(filepath.Join(b.corpus, "..", "pac", "game_403_playercommon.pac"), first)
	b.shell("echo new > member")
	list := fmt.Sprintln("[Main]\nActiveModCount =", modCount)
	for i := range modCount {
		mod := fmt.Sprint("game/mods/M", i)
		b.exec(b.kdump, "edit", first, "--replace", fmt.Sprint("new", i, ".lua=member"), "--as-mod", "-o", mod)
		b.multiply(mod+"/raw", ".pac", sharedFiles)
		list += fmt.Sprintf("[Main]\nActiveMod%d = %[1]d\n[Mods]\n%[1]d = %s/mod.ini\n", i, mod)
	}
	check(os.WriteFile(filepath.Join(b.dir, "game/mods/ModsDB.ini"), []byte(list), 0o666))
	b.multiply(raw, ".pac", gameSize)
}
