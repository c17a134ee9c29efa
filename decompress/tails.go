package decompress

// A Tail is the bytes that follow the end of an archive in a file, such as a
// signature or a tool's notes. They belong to no member.
type Tail struct {
	// Layer is the one named "file", or that of a split file.
	Layer        *Layer
	Offset, Size int64
}

// Tails returns the tail of each of the archive's files that has one. An SFAR has
// none, since nothing marks its end, and neither has a package without compression.
func (a *Archive) Tails() []Tail { return a.tails }

// endsAt notes where the archive ends in one of its files.
func (a *Archive) endsAt(file *Layer, end int64) {
	if end < file.Size {
		a.tails = append(a.tails, Tail{file, end, file.Size - end})
	}
}

func (a *Archive) warnOfTails(found *findings) {
	for _, tail := range a.tails {
		found.warn(faultAt(tail.Layer.Name, "", "%d bytes follow the archive, which ends at 0x%X", tail.Size, tail.Offset))
	}
}
