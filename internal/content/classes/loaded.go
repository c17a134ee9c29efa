package classes

import (
	"slices"
	"strings"

	"example.com/kdump/decompress"
)

// alwaysLoaded has the packages that each game keeps in memory from its start, in the
// order in which it loads them. It follows Legendary Explorer; no game has confirmed it.
var alwaysLoaded = map[string]string{
	decompress.GameME1: "Core Engine GameFramework PlotManagerMap BIOC_Base",
	decompress.GameME2: "Core Engine GameFramework GFxUI WwiseAudio SFXOnlineFoundation PlotManagerMap SFXGame Startup_INT",
	decompress.GameME3: "Core Engine GameFramework GFxUI WwiseAudio SFXOnlineFoundation SFXGame Startup GesturesConfig " +
		"BIOG_Humanoid_MASTER_MTR_R BIOG_HMM_HED_PROMorph BIO_COMMON",
	decompress.GameLE1: "Core Engine IpDrv GFxUI PlotManagerMap SFXOnlineFoundation SFXGame SFXStrategicAI SFXGameContent_Powers " +
		"PlotManager PlotManagerDLC_UNC BIOC_Materials Startup_INT",
	decompress.GameLE2: "Core Engine IpDrv GFxUI WwiseAudio SFXOnlineFoundation PlotManagerMap SFXGame Startup_INT Startup_METR_Patch01_INT",
	decompress.GameLE3: "Core Engine GameFramework IpDrv GFxUI WwiseAudio SFXOnlineFoundation SFXGame Startup BIO_COMMON GesturesConfig",
}

// LoadedBefore returns the names of the packages that are in memory whenever a game
// loads the package with the given name, and that it can therefore import from.
func LoadedBefore(game, name string) []string {
	names := strings.Fields(alwaysLoaded[game])
	if i := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) }); i >= 0 {
		return names[:i]
	}
	// A part of a level, such as BioD_X_Y, comes after the level's master files.
	if parts := strings.Split(name, "_"); len(parts) > 1 && slices.Contains([]string{"bioa", "biod", "bios"}, strings.ToLower(parts[0])) {
		names = append(names, "BioP_"+parts[1])
		if len(parts) > 2 {
			names = append(names, parts[0]+"_"+parts[1])
		}
	}
	return names
}

// IsLoadedBefore reports whether other is among LoadedBefore.
func IsLoadedBefore(game, name, other string) bool {
	return slices.ContainsFunc(LoadedBefore(game, name), func(loaded string) bool { return strings.EqualFold(loaded, other) })
}

// Import returns the draft's reference to an export of another package of the game, and appends
// an import if need be. It is 0 if no package has an export with the path.
func (s *Set) Import(path []string) (int32, error) {
	d := s.own.draft
	from, export := s.Find(path)
	if from == nil || from == d {
		return 0, nil
	}
	if file := from.Objects().FileName(); !IsLoadedBefore(d.Original.Game, s.own.FileName(), file) {
		if err := d.Risk("%.200s is in %s, which the game does not always have loaded, and an import loads nothing", strings.Join(path, "."), file); err != nil {
			return 0, err
		}
	}
	return d.Import(from.Objects(), export)
}
