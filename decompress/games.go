package decompress

// The values of [Info.Game] for a package. The Legendary Edition (LE) is the
// three games again, on the engine of the third.
const (
	GameME1 = "ME1"
	GameME2 = "ME2"
	GameME3 = "ME3"
	GameLE1 = "LE1"
	GameLE2 = "LE2"
	GameLE3 = "LE3"
)

// A game is one of the six that have packages.
type game struct {
	name      string
	number    int
	legendary bool
}

// versionPair is a package's engine version and licensee version.
type versionPair [2]uint16

var pcGames = map[versionPair]game{
	{491, 1008}: {GameME1, 1, false},
	{512, 130}:  {GameME2, 2, false},
	{513, 130}:  {GameME2, 2, false}, // the demo
	{684, 194}:  {GameME3, 3, false},
	{684, 171}:  {GameLE1, 1, true},
	{684, 168}:  {GameLE2, 2, true},
	{685, 205}:  {GameLE3, 3, true},
}

// GameNumber returns which game of the trilogy the package is from, in either
// edition: 1, 2 or 3.
func (p *Package) GameNumber() int { return p.game.number }

// IsLegendary reports whether the package is from the Legendary Edition.
func (p *Package) IsLegendary() bool { return p.game.legendary }

// EngineNumber returns which game's engine the package is laid out for: its
// [Package.GameNumber], or 3 in the Legendary Edition.
func (p *Package) EngineNumber() int {
	if p.game.legendary {
		return 3
	}
	return p.game.number
}
