package decompress

import (
	"context"
	"errors"
	"io"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/schema"
)

// The values of [File.Format].
const (
	FormatPAC  = "pac"  // a Hedgehog Engine archive, of any version
	FormatPCC  = "pcc"  // a Mass Effect package
	FormatPAK  = "pak"  // an Arcane Legends archive
	FormatTLK  = "tlk"  // a Mass Effect talk table
	FormatSFAR = "sfar" // a Mass Effect 3 DLC archive
	// FormatLoose is a file that [Options.IsLoose] has accepted, such as an extracted member.
	FormatLoose = "loose"
)

// A format is a family of files.
type format struct {
	name string
	// sniff returns the reader of a file that starts with head, or an error for
	// a variant that it cannot read. It returns neither for a stranger.
	sniff  func(f *File, head []byte) (reader, error)
	traits trait
}

var formats = []format{
	{FormatPAC, sniffPAC201, hasMembers | hasResourceTypes},
	{FormatPAC, sniffPAC, hasMembers | hasResourceTypes},
	{FormatPCC, sniffPCC, hasMembers | isPackage},
	{FormatPAK, sniffPAK, hasMembers},
	{FormatTLK, sniffTLK, isTalkTable},
	{FormatSFAR, sniffSFAR, hasMembers | holdsArchives},
}

// A trait is something that all files of a format have or are.
type trait uint8

const (
	hasMembers trait = 1 << iota
	hasResourceTypes
	holdsArchives
	isPackage
	isTalkTable
)

// HasMembers reports whether f is of a kind that has members, even if it has none.
func (f *File) HasMembers() bool { return f.traits&hasMembers != 0 }

// HasResourceTypes reports whether f's members are the resources of a game
// engine, each with its [Member.Type]. Only such an archive can have [Info.Parents].
func (f *File) HasResourceTypes() bool { return f.traits&hasResourceTypes != 0 }

// HoldsArchives reports whether f stands for a folder of a game, so that its
// members are files which [NewReader] may open in turn, through [Member.Open].
func (f *File) HoldsArchives() bool { return f.traits&holdsArchives != 0 }

// IsPackage reports whether f's members are objects, which [Archive.Package] describes.
func (f *File) IsPackage() bool { return f.traits&isPackage != 0 }

// IsTalkTable reports whether all of f is one table of dialogue.
func (f *File) IsTalkTable() bool { return f.traits&isTalkTable != 0 }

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

// sniffSize reaches the magic of a tar archive, which lies farthest in.
const sniffSize = 512

func (f *File) identify() error {
	head, err := f.readStart(sniffSize)
	if err != nil {
		return err
	}
	for _, format := range formats {
		reader, err := format.sniff(f, head)
		if reader != nil || err != nil {
			f.Format, f.traits, f.reader = format.name, format.traits, reader
			return err
		}
	}
	err = f.describeStranger(head)
	isLoose := f.options.IsLoose
	if size := int64(schema.HeadSize()); isLoose != nil && size > sniffSize {
		head, _ = f.readStart(size) // what is missing matches no magic
	}
	if isLoose != nil && !errors.Is(err, fault.ErrFailedDownload) && isLoose(f.options.Name, head) {
		f.Format, f.reader, err = FormatLoose, looseReader{}, nil
	}
	return err
}

// readStart returns the first n bytes, or all of a shorter file.
func (f *File) readStart(n int64) ([]byte, error) {
	start := make([]byte, min(n, f.size))
	got, err := f.src.ReadAt(start, 0)
	if err == io.EOF {
		err = nil // whatever reads on will say that the file is cut short
	}
	return start[:got], err
}
