//go:build !amd64 || purego

package leviathan

const haveAssembly = false

// The Go loops carry on from wherever the assembly loops stop, so doing nothing
// is a valid version of each.

func commandsAsm(*lzState, []byte)            {}
func huffmanAsm(*huffmanGroup, *huffmanTable) {}
func distancesAsm(*distanceStream)            {}
func tansAsm(*tansStream, *tansTable)         {}
