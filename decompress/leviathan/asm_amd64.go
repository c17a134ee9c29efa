//go:build !purego

package leviathan

// Each assembly loop does the bulk of a job and stops, with its state saved,
// before anything that is near the end of a buffer or invalid. The Go loop for
// the same job carries on from there, so it alone handles edges and errors.

// commandsAsm runs commands that are valid and end at least overshoot bytes
// before the end of out.
func commandsAsm(z *lzState, out []byte) { commandLoop(z, out, &asmTables) }

//go:noescape
func commandLoop(z *lzState, out []byte, tables *commandTables)

// commandTables holds the vector constants of commandLoop.
type commandTables struct {
	// moveToFront[i] permutes lzState.recent for a command that picks slot i.
	moveToFront [8][8]uint32
	// interleave[p%4] turns 4 bytes from each of the 4 literal strings into
	// the literals for position p onward.
	interleave [4][16]uint8
	// taken[p][i] is how many of the positions below p belong to string i of 4.
	taken [3 + 16 + 1][4]uint32
}

var asmTables = func() (t commandTables) {
	for slot := range t.moveToFront {
		order := &t.moveToFront[slot]
		*order = [8]uint32{0, 1, 2, 3, 4, 5, 6, 7}
		copy(order[1:], order[:slot])
		order[0] = uint32(slot)
	}
	for p := range t.interleave {
		for i := range t.interleave[p] {
			t.interleave[p][i] = uint8((p+i)%4*4 + i/4)
		}
	}
	for p := range t.taken {
		for i := range t.taken[p] {
			t.taken[p][i] = uint32(p+3-i) / 4
		}
	}
	return t
}()

// huffmanAsm is huffmanGroup.decodeRounds.
//
//go:noescape
func huffmanAsm(group *huffmanGroup, t *huffmanTable)

// tansAsm is tansStream.decodeRounds.
//
//go:noescape
func tansAsm(s *tansStream, t *tansTable)

// distancesAsm is distanceStream.unpackPairs.
//
//go:noescape
func distancesAsm(s *distanceStream)
