package mods

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// SteamFolders returns the usual places of Steam itself. They need not exist.
func SteamFolders() (folders []string) {
	for _, variable := range []string{"ProgramFiles(x86)", "ProgramFiles"} {
		if dir := os.Getenv(variable); dir != "" {
			folders = append(folders, filepath.Join(dir, "Steam"))
		}
	}
	if home, err := os.UserHomeDir(); err == nil {
		for _, name := range []string{".local/share/Steam", ".steam/steam", ".var/app/com.valvesoftware.Steam/data/Steam", "Library/Application Support/Steam"} {
			folders = append(folders, join(home, name))
		}
	}
	return folders
}

var libraryPath = regexp.MustCompile(`"path"\s+"([^"]+)"`)

// SteamGames returns the roots of the games in the libraries of the given Steam folders.
func SteamGames(steamFolders []string) (roots []string) {
	libraries := slices.Clone(steamFolders)
	for _, steam := range steamFolders {
		list, _ := readSmall(join(steam, "steamapps/libraryfolders.vdf")) // without it, Steam has its one library
		for _, match := range libraryPath.FindAllSubmatch(list, -1) {
			libraries = append(libraries, strings.ReplaceAll(string(match[1]), `\\`, `\`))
		}
	}
	for _, library := range libraries {
		common := join(library, "steamapps/common")
		for _, name := range subfolders(common) {
			found := trilogyAt(join(common, name))
			if FamilyAt(join(common, name)) != "" {
				found = []string{join(common, name)}
			}
			for _, root := range found {
				if !slices.ContainsFunc(roots, func(known string) bool { return isSameFolder(known, root) }) {
					roots = append(roots, root)
				}
			}
		}
	}
	return roots
}
