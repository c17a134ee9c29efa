package decompress

import (
	"bytes"
	"path/filepath"
	"strings"

	"example.com/kdump/internal/base/fault"
)

const (
	unpackFirst  = "; unpack it first"
	textureCache = "a Mass Effect texture cache (.tfc), which has no table of its own; open a package that uses it"
)

// strangers are the files that users have beside their archives, or take for one.
var strangers = []struct {
	offset      int
	magic, what string
}{
	{0, "PK\x03\x04", "a zip archive" + unpackFirst},
	{0, "PK\x05\x06", "an empty zip archive" + unpackFirst},
	{0, "PK\x07\x08", "a part of a zip archive" + unpackFirst},
	{0, "7z\xBC\xAF\x27\x1C", "a 7z archive" + unpackFirst},
	{0, "Rar!\x1A\x07", "a RAR archive" + unpackFirst},
	{0, "\x1F\x8B\x08", "a gzip file" + unpackFirst},
	{0, "\xFD7zXZ\x00", "an xz file" + unpackFirst},
	{0, "\x28\xB5\x2F\xFD", "a Zstandard file" + unpackFirst},
	{4, "1AY&SY", "a bzip2 file" + unpackFirst},
	{257, "ustar", "a tar archive" + unpackFirst},
	{0, "CPK ", "a CRI CPK archive" + unpackFirst},
	{16, "\xC1\x83\x2A\x9E", textureCache}, // a GUID, then the first mip's chunk
	{0, "PSTN", "a Hedgehog Engine texture package (.ntsp); open a PAC that uses it"},
	{0, "NTSI", "a stand-in for a streamed texture (NTSI), not an archive"},
	{0, "DDS ", "a DDS texture, not an archive"},
	{0, "BINA", "a Hedgehog Engine resource (BINA), not an archive"},
	{0, "@UTF", "a CRI sound bank, not an archive"},
	{0, "AFS2", "a CRI sound bank, not an archive"},
	{0, "MZ\x90\x00", "a Windows program or library, not an archive"},
	{0, "<!DOCTYPE html", "a web page, which a download may have saved in the file's place"},
	{0, "<!doctype html", "a web page, which a download may have saved in the file's place"},
}

// describeStranger says what a file of none of the formats is. head is its start.
func (f *File) describeStranger(head []byte) error {
	switch {
	case len(head) == 0:
		return failedDownload("the file is empty")
	case bytes.HasPrefix(head, []byte("version https://git-lfs")):
		return failedDownload(`a Git LFS pointer, not the file itself; fetch that with "git lfs pull", or download it again`)
	case allZeros(head):
		if err := f.checkNotBlank(); err != nil {
			return err
		}
	}
	renamed := ""
	if f.options.IsLoose != nil {
		renamed = "; if it is a member that was renamed, give it back its extension, which may be all that tells its kind"
	}
	for _, s := range strangers {
		if bytes.HasPrefix(head[min(s.offset, len(head)):], []byte(s.magic)) {
			if s.magic == "BINA" {
				s.what += renamed
			}
			return fault.New(ErrUnknownFormat, "unknown format: %s", s.what)
		}
	}
	// A cache of uncompressed mips has no magic.
	if strings.EqualFold(filepath.Ext(f.options.Name), ".tfc") {
		return fault.New(ErrUnknownFormat, "unknown format: %s", textureCache)
	}
	return fault.New(ErrUnknownFormat, "unknown format: it starts with % X, as no PAC, PAK or Mass Effect file does%s", head[:min(8, len(head))], renamed)
}

// checkNotBlank refuses a file for which room was made, and nothing written.
func (f *File) checkNotBlank() error {
	const enough = 1 << 20
	start, err := f.readStart(enough)
	switch {
	case err != nil || !allZeros(start):
		return err
	case f.size > enough:
		return failedDownload("its first MiB is all zeros, as after a download or a copy that failed")
	}
	return failedDownload("the file is all zeros, as after a download or a copy that failed")
}

func allZeros(data []byte) bool { return bytes.Count(data, []byte{0}) == len(data) }

func failedDownload(what string) error {
	return fault.New(ErrUnknownFormat, "unknown format: %w", fault.Mark(what, fault.ErrFailedDownload))
}
