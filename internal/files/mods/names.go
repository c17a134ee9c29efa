package mods

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A Family is the games that load their files by the same rules.
type Family string

// The families. A folder of neither has the empty one.
const (
	Sonic      Family = "Sonic"
	MassEffect Family = "Mass Effect"
)

// The Sonic games. Those of Mass Effect are named as in package decompress.
const (
	Forces    = "Forces"
	Origins   = "Origins"
	Frontiers = "Frontiers"
	Shadow    = "Shadow Generations"
)

// The folders in which a Sonic loader looks, within an include folder.
const (
	RawFolder    = "raw"
	ForcesFolder = "disk/wars_patch"
)

// PackageExtensions are those under which Mass Effect looks for a package.
var PackageExtensions = []string{".pcc", ".u", ".upk", ".sfm"}

// IsPackageName reports whether a file has one of the PackageExtensions.
func IsPackageName(name string) bool { return slices.Contains(PackageExtensions, fold(path.Ext(name))) }

var (
	archiveName = regexp.MustCompile(`(?i)\.(pac|pcc|sfm|upk|u|tlk|sfar|pak)$`)
	// A Forces game is read from its .cpk files, each unpacked to a folder of its name.
	sonicRoot  = regexp.MustCompile(`(?i)(?:^|/)(image/x64/raw|image/x64/disk/[^/]+)/`)
	looseRoot  = regexp.MustCompile(`(?i)(?:^|/)(raw|wars_(?:patch|\d+))/`)
	cookedPath = regexp.MustCompile(`(?i)(^|/)(cookedpc(console)?|(biogame|dlc_[^/]*)/(content/)?movies)/`)
	// Every DLC has its own of these, and none hides another's.
	ownFileName = regexp.MustCompile(`(?i)^(mount\.dlc|default\.sfar|pcconsoletoc\.bin|autoload\.ini|bio[a-z]*\.ini|.*\.m3cd|_metacmm\.txt)$`)
	startupName = regexp.MustCompile(`(?i)^(core|engine|gfxui|sfxonlinefoundation|sfxgame|gameframework|wwiseaudio|plotmanagermap|plotmanager|` +
		`(entrymenu|startup)(_(loc_)?(int|deu|esn|fra|ita|jpn|pol|rus|cze|hun))?)\.pcc$`)
)

func isArchiveName(name string) bool { return archiveName.MatchString(name) }

// SonicName returns the game's name of the file at a slash-separated path, and the
// folder in which a mod must have it. Both are empty if the path does not tell.
func SonicName(name string) (gameName, modFolder string) {
	at := sonicRoot.FindStringSubmatchIndex(name)
	// The last one counts, since a folder far above may have such a name too.
	if all := looseRoot.FindAllStringSubmatchIndex(name, -1); at == nil && all != nil {
		at = all[len(all)-1]
	}
	switch {
	case at == nil:
		return "", ""
	case fold(path.Base(name[at[2]:at[3]])) == RawFolder:
		return name[at[1]:], RawFolder
	}
	return name[at[1]:], ForcesFolder
}

// IsKnownByFileName reports whether Mass Effect takes the file for any other of its file name.
func IsKnownByFileName(name string) bool {
	if IsPackageName(name) || fold(path.Ext(name)) == ".tlk" {
		return true
	}
	return cookedPath.MatchString(name) && !ownFileName.MatchString(path.Base(name))
}

// nameWithoutManifest returns the game's name of a file if its path tells that.
func nameWithoutManifest(name string) (gameName string, tells bool) {
	if IsKnownByFileName(name) {
		return path.Base(name), true
	}
	gameName, _ = SonicName(name)
	return gameName, gameName != ""
}

// TellsName reports whether the path of a file tells what a game loads it for.
func TellsName(name string) bool {
	_, tells := nameWithoutManifest(name)
	return tells
}

// IsStartup reports whether a game loads the package before any DLC, which
// therefore cannot override it. LE1's plug-in for DLC overrides all.
func IsStartup(game, fileName string) bool {
	return game != "LE1" && startupName.MatchString(fileName)
}

// isConfigLayer reports whether the game lays a DLC's file over its own config.
func isConfigLayer(name string) bool {
	name = fold(path.Base(name))
	return strings.HasPrefix(name, "bio") && path.Ext(name) == ".ini" || path.Ext(name) == ".m3cd" ||
		strings.HasPrefix(name, "default_") && path.Ext(name) == ".bin"
}
