package pixels

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"path/filepath"
	"strconv"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

func TestBC6HOfCorpus(t *testing.T) {
	for _, dir := range []string{"real/pac", "synthetic/pac-members"} {
		for _, row := range samples.Table(t, samples.Corpus(t, "expected/"+dir+"/bc6h.tsv")) {
			archive, err := decompress.Open(filepath.Join(samples.Corpus(t, dir), row["file"]))
			if err != nil {
				t.Fatal(err)
			}
			data, err := fs.ReadFile(archive, row["member"])
			archive.Close()
			if err != nil {
				t.Fatal(err)
			}
			level, _ := strconv.Atoi(row["mip"])
			if got := hashOfHalves(Named("BC6H"), mipOfMember(data, level)); got != row["sha256"] {
				t.Errorf("%s in %s: got %s", row["member"], row["file"], got)
			}
		}
	}
}

// mipOfMember returns the first mip of a DDS file with both headers, or the one
// of a stand-in, which lies before those headers.
func mipOfMember(data []byte, level int) Mip {
	const headersSize = 148
	header, pixels := data, data[headersSize:]
	if bytes.HasPrefix(data, []byte("NTSI")) {
		header, pixels = data[len(data)-headersSize:], data[0x18+binary.LittleEndian.Uint32(data[0x0C:]):]
	}
	return Mip{int(binary.LittleEndian.Uint32(header[0x10:]) >> level), int(binary.LittleEndian.Uint32(header[0x0C:]) >> level), pixels}
}
