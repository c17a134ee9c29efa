package pac

import (
	"errors"
	"fmt"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/write/feed"
)

const (
	withLZ4     = 0x01
	hasParents  = 0x02
	hasMetadata = 0x80

	codecAlways  = 0x008
	codecDeflate = 0x100
	codecLZ4     = 0x200

	gamePacker = 0x108
)

// A Style is all of an archive that is not in its members.
type Style struct {
	// Parents are the archives that the game loads with this one.
	Parents []string
	// Labels are the names that an original gave its splits.
	Labels []string

	version                    string
	containerFlags, codecFlags uint16
	archiveID                  *uint32 // nil to derive it from the members

	imageMagic, imageVersion  string
	kindAlone, kindWithSplits uint16
	packerFlags               uint16
}

// Games are the names of the games that a new archive can be for.
var Games = []string{"forces", "tokyo", "sakura", "ppt2", "origins", "frontiers", "shadow"}

// forGame returns the style of a game's own archives.
func forGame(game string) (Style, error) {
	switch game {
	case "forces":
		return newStyle("301", 0, 0), nil
	case "tokyo", "sakura":
		return newStyle("402", withLZ4, codecAlways|codecLZ4), nil
	case "ppt2":
		return newStyle("403", 0, codecAlways|codecDeflate), nil
	case "origins", "frontiers":
		return newStyle("403", withLZ4|hasMetadata, codecAlways|codecLZ4), nil
	case "shadow":
		return newStyle("405", withLZ4|hasMetadata, codecAlways|codecLZ4), nil
	}
	return Style{}, fmt.Errorf("no format is named %q", game)
}

func newStyle(version string, containerFlags, codecFlags uint16) Style {
	s := Style{
		version: version, containerFlags: containerFlags, codecFlags: codecFlags,
		imageMagic: "PACx", imageVersion: version, kindAlone: 1, kindWithSplits: 5, packerFlags: gamePacker,
	}
	switch version {
	case "403":
		s.imageVersion, s.kindWithSplits = "402", 13
	case "405":
		s.imageMagic, s.kindWithSplits = "\x00\x00\x00\x00", 13
	}
	return s
}

// styleOf returns the style of an open PAC.
func styleOf(original *decompress.Archive) (Style, error) {
	layers := map[string]*kaitai.Stream{}
	isContainer := false
	for layer := range original.Layers() {
		if layer != nil && (layer.Name == "file" || layer.Name == "root") {
			layers[layer.Name] = feed.Parsing(original, layer)
			isContainer = isContainer || layer.Spec == "pac_container"
		}
	}
	s, rootLayer := newStyle("301", 0, 0), layers["file"]
	if isContainer {
		c := gen.NewPacContainer()
		if err := c.Read(layers["file"], nil, c); err != nil {
			return s, err
		}
		s, rootLayer = newStyle(c.Version, c.Flags.Bits, c.CodecFlags.Bits), layers["root"]
		s.archiveID, s.Parents = new(c.ArchiveId), original.Parents
	}
	root := gen.NewPacImage()
	if err := root.Read(rootLayer, nil, root); err != nil {
		return s, err
	}
	switch isSplit, _ := root.Kind.IsSplit(); {
	case isContainer && root.Version == "301":
		return s, fault.WithOption(errors.New("a container with a Sonic Forces image in it, which no game uses"), "format", "names the game")
	case isContainer:
	case root.Version != "301":
		return s, errors.New("a decompressed image, which does not say what container it belongs in; name the archive that it came from")
	case isSplit:
		return s, errors.New("a split file; name its archive, the file without the number")
	default:
		s.archiveID = new(root.ArchiveId)
	}
	return s, s.copyRoot(root)
}

func (s *Style) copyRoot(root *gen.PacImage) error {
	s.imageMagic, s.imageVersion, s.packerFlags = string(root.Magic), root.Version, root.PackerFlags
	isRoot, _ := root.Kind.IsRoot()
	switch hasSplits, _ := root.Kind.HasSplits(); {
	case isRoot && hasSplits:
		s.kindWithSplits = root.Kind.Bits
	case isRoot:
		s.kindAlone = root.Kind.Bits
	}
	table, err := root.SplitTable()
	if table == nil {
		return err
	}
	splits, err := table.Splits()
	for _, split := range splits {
		label, err := split.Name()
		if err != nil {
			return err
		}
		s.Labels = append(s.Labels, label)
	}
	return err
}

// HasSplitFiles reports whether splits are files beside the archive.
func (s *Style) HasSplitFiles() bool { return s.version == "301" }

// HoldsParents reports whether there is a place for a list of parents.
func (s *Style) HoldsParents() bool { return s.version >= "403" || s.containerFlags&hasMetadata != 0 }

func (s *Style) isLZ4() bool     { return s.codecFlags&codecLZ4 != 0 }
func (s *Style) isDeflate() bool { return s.codecFlags&codecDeflate != 0 && !s.isLZ4() }

func (s *Style) codec() codec {
	switch {
	case s.isLZ4():
		return encodeLZ4
	case s.isDeflate():
		return encodeDeflate
	}
	return store
}

// flagsForParents returns the container's flags, made to agree with the list of parents.
func (s *Style) flagsForParents() uint16 {
	switch {
	case len(s.Parents) > 0:
		return s.containerFlags | hasParents | hasMetadata
	case s.containerFlags&hasParents != 0 && !s.isLZ4():
		return s.containerFlags &^ (hasParents | hasMetadata) // nothing else is in the block
	}
	return s.containerFlags &^ hasParents
}
