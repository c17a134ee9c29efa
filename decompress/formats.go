package decompress

import (
	"context"
	"io"

	"example.com/kdump/internal/base/fault"
)

// formats is every family of files, by the name that Info.Format gives.
var formats = []struct {
	name string
	// sniff returns the reader of a file that starts with head, or an error for
	// a variant that it cannot read. It returns neither for a stranger.
	sniff func(f *File, head []byte) (reader, error)
}{
	{"pac", sniffPAC},
	{"pcc", sniffPCC},
	{"pak", sniffPAK},
	{"tlk", sniffTLK},
}

// A reader joins the layers of one file. Its methods are called in this order,
// the first three once at most.
type reader interface {
	// spec names the spec of the first layer.
	spec() string
	// layers returns the layers after the first, as far as they can be found.
	layers() ([]*Layer, error)
	// readTables describes the archive and adds its members.
	readTables(a *Archive) error
	// checkSums checks what guards the content, beyond what the codecs do.
	checkSums(ctx context.Context, a *Archive, found *findings)
	// checkTables checks the sizes and references that reading does not need.
	checkTables(a *Archive, found *findings)
}

const sniffSize = 48

func (f *File) identify() error {
	head := make([]byte, min(sniffSize, f.size))
	if _, err := io.ReadFull(io.NewSectionReader(f.src, 0, f.size), head); err != nil {
		return err
	}
	for _, format := range formats {
		reader, err := format.sniff(f, head)
		if reader != nil || err != nil {
			f.Format, f.reader = format.name, reader
			return err
		}
	}
	if len(head) == 0 {
		return fault.New(ErrUnknownFormat, "unknown format: the file is empty")
	}
	return fault.New(ErrUnknownFormat, "unknown format: it starts with % X, as no PAC, PAK or Mass Effect file does", head[:min(8, len(head))])
}
