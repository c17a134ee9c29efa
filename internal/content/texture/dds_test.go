package texture

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write/draft"
)

func TestFilesOfSample(t *testing.T) {
	checkTable(t, samples.Path("pac-members/members.pac"), samples.Path("expected/pac-members/members.pac.textures.tsv"))
}

func TestFilesOfCorpus(t *testing.T) {
	const suffix = ".textures.tsv"
	expected := samples.Corpus(t, "expected/real/pac")
	tables, _ := fs.Glob(os.DirFS(expected), "*"+suffix)
	if len(tables) == 0 {
		t.Fatal("no tables in", expected)
	}
	for _, table := range tables {
		t.Run(table, func(t *testing.T) {
			t.Parallel()
			checkTable(t, samples.Corpus(t, "real/pac/"+strings.TrimSuffix(table, suffix)), filepath.Join(expected, table))
		})
	}
}

func checkTable(t *testing.T, path, table string) {
	archive, err := decompress.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	rows, withPackages := samples.Table(t, table), beside(t, filepath.Dir(path))
	if len(rows) != len(Members(archive)) {
		t.Fatalf("%d textures, want %d", len(Members(archive)), len(rows))
	}
	for _, row := range rows {
		m := member(t, archive, row["member"])
		read := func(o Options) *Texture {
			tex, err := Open(t.Context(), partOf(t, draft.New(archive), m.Name, o), o.Need)
			if err != nil || cmp.Or(tex.Err, tex.Warning) != nil || tex.StaleCache {
				t.Fatal(err, tex)
			}
			return tex
		}
		described, tex := read(Options{Need: Header}), read(withPackages)
		packageName, isStandIn := StandIn(m)
		full := described.Full
		got := map[string]any{
			"member": m.Name, "format": described.Format, "package": strings.TrimSuffix(packageName, ".ntsp"),
			"width": full.Width, "height": full.Height, "mips": full.Mips, "depth": full.Depth, "layers": full.Layers,
		}
		if tex.Shape == full {
			got["rgba_sha256"] = pixelHash(t, tex)
		}
		if isStandIn {
			small := read(Options{})
			got["small_mip"], got["small_sha256"] = halvings(full.Width, small.Width), pixelHash(t, small)
			again := &Texture{}
			err := again.loadDDS(bytesOf(ddsOf(small)), AllMips)
			if err != nil || again.Shape != small.Shape || small.MissingCache != packageName {
				t.Errorf("%s: its small mip is no sound DDS: %v", m.Name, err)
			}
		}
		if isStandIn && tex.MissingCache == "" {
			got["dds_sha256"] = fmt.Sprintf("%x", sha256.Sum256(bytesOf(ddsOf(tex))))
		} else if !isStandIn && !slices.Equal(bytesOf(ddsOf(tex)), contentOf(t, m)) {
			t.Errorf("%s: its DDS is not the member", m.Name)
		}
		for column, want := range row {
			if value := fmt.Sprint(cmp.Or(got[column], "")); value != want {
				t.Errorf("%s: %s is %s, want %s", m.Name, column, value, want)
			}
		}
	}
}

func halvings(from, to int) (n int) {
	for from>>n > to {
		n++
	}
	return n
}

// pixelHash is as the tables have it: of 8 bits, without the blue of BC5, and empty for BC6H.
func pixelHash(t *testing.T, tex *Texture) string {
	if tex.Format == "BC6H" {
		return ""
	}
	r := rasterOf(imageOf(t, tex, 0))
	if tex.Format == "BC5" {
		r.fill(blue, 0)
	}
	bytes := make([]byte, r.samples())
	for i := range bytes {
		bytes[i] = byte(r.at(i) >> 8)
	}
	return fmt.Sprintf("%x", sha256.Sum256(bytes))
}

func poke(data []byte, offset int, value uint32) []byte {
	data = slices.Clone(data)
	binary.LittleEndian.PutUint32(data[offset:], value)
	return data
}

func TestFacesAndSlicesLieInOrder(t *testing.T) {
	d := draft.New(openSample(t))
	for name, c := range map[string]struct{ mip, layer, slice, offset, size int }{
		"bc6h_cube.dds": {1, 2, 0, 148 + 2*(64+16+16+16) + 64, 16},
		"bc7_array.dds": {0, 1, 0, 148 + 64 + 16, 64},
		"r8_volume.dds": {0, 0, 2, 128 + 2*36, 36},
	} {
		tex := readDraft(t, d, name)
		if !slices.Equal(tex.mip(c.mip, c.layer, c.slice).Data, contentOf(t, tex.Member)[c.offset:][:c.size]) {
			t.Errorf("%s: %+v is elsewhere", name, c)
		}
		if _, err := tex.Image(0, tex.Layers, 0); err == nil {
			t.Errorf("%s has a layer too many", name)
		}
	}
}

func TestOddFiles(t *testing.T) {
	archive := openSample(t)
	m := member(t, archive, "bc7.dds")
	dds, standIn := contentOf(t, m), contentOf(t, member(t, archive, "no_package.dds"))
	for name, c := range map[string]struct {
		data           []byte
		mips           int
		format, reason string
	}{
		"bytes after it":   {append(slices.Clone(dds), 1), 6, "BC7", ""},
		"unknown format":   {poke(dds, 0x80, 130), 6, "DXGI_130", ""},
		"cut in its mips":  {dds[:148+1024+300], 2, "BC7", "is cut short: it has 1324 bytes of pixels, and its header calls for 1392"},
		"cut in the first": {dds[:200], 0, "BC7", "is cut short"},
		"cut header":       {dds[:20], 0, "", "bc7.dds: pitch_or_size at 0x14"},
		"empty":            {nil, 0, "", "has no pixels"},
		"a PNG":            {bytesOf(pngOf(t, gradient(4, 4))), 0, "", "is a PNG, not a DDS"},
		"no width":         {poke(dds, 0x10, 0), 0, "", "no image is 0x32"},
		"endless array":    {poke(dds, 0x8C, 1<<31), 0, "", "2147483648 layers"},
		"endless mips":     {poke(dds, 0x1C, 1<<31), 0, "", "2147483648 mips"},
		"small mip index":  {poke(standIn, 0x14, 4), 0, "BC4", "small mip is number 4 of 4"},
		"small mip size":   {poke(standIn, 0x14, 0), 0, "BC4", "small mip has 8 bytes"},
		"stand-in version": {poke(standIn, 4, 2), 0, "", "version"},
	} {
		d := draft.New(archive)
		d.SetBytes(m, c.data)
		tex, _ := Open(t.Context(), partOf(t, d, m.Name, Options{}), AllMips)
		problem := cmp.Or(tex.Err, tex.Warning)
		if tex.Mips != c.mips || tex.Format != c.format || (problem == nil) != (c.reason == "") || !strings.Contains(fmt.Sprint(problem), c.reason) {
			t.Errorf("%s: %d mips of %q, and %v", name, tex.Mips, tex.Format, problem)
		}
		if problem == nil && !slices.Equal(bytesOf(ddsOf(tex)), c.data) {
			t.Errorf("%s is not copied as it is", name)
		}
		if _, err := tex.Image(0, 0, 0); name == "unknown format" && !errors.Is(err, decompress.ErrUnsupported) {
			t.Errorf("decoding an unknown format gives %v", err)
		}
	}
}

func TestWrongStreamingPackages(t *testing.T) {
	archive, sound := openSample(t), samples.Read(t, "pac-members/ntsp/sample.ntsp")
	const entries, entrySize, blockSize = 0x18, 24, 16
	count := int(binary.LittleEndian.Uint32(sound[8:]))
	pokeEach := func(start, step, n int, value uint32) []byte {
		data := sound
		for i := range n {
			data = poke(data, start+i*step, value)
		}
		return data
	}
	blocks := int(binary.LittleEndian.Uint32(sound[12:]))
	otherPixels := slices.Clone(sound)
	for i := binary.LittleEndian.Uint64(sound[16:]); i < uint64(len(sound)); i++ {
		otherPixels[i]++
	}
	for name, c := range map[string]struct {
		file      []byte
		reason    string
		isWarning bool
	}{
		"sound":         {sound, "", false},
		"other pixels":  {otherPixels, "wrong version", true},
		"cut short":     {sound[:1000], "are not within", false},
		"other sides":   {pokeEach(entries+12, entrySize, count, 0x40_0040), "it is 64x64", false},
		"compressed":    {pokeEach(entries+count*entrySize+8, blockSize, blocks, 5), "has 5 bytes in", false},
		"stray blocks":  {pokeEach(entries+4, entrySize, count, 1<<31), "its blocks end at", false},
		"endless table": {poke(sound, 8, 1<<30), "no more entries than", false},
		"no package":    {[]byte("not one"), "magic", false},
	} {
		o := beside(t, folderWith(t, map[string][]byte{"SAMPLE.ntsp": c.file}))
		tex, _ := Open(t.Context(), partOf(t, draft.New(archive), "streamed_bc7.dds", o), AllMips)
		if isSound := c.reason == "" || c.isWarning; tex.HasPixels() != isSound || (tex.Err == nil) != isSound || !pcctest.IsFault(tex.Err) {
			t.Errorf("%s: %d mips, and %v", name, tex.Mips, tex.Err)
		}
		report, paths := CheckCaches(t.Context(), archive, o.Game)
		if len(paths) != 1 || len(report) != min(len(c.reason), 1) {
			t.Fatalf("%s: %v in %v", name, report, paths)
		}
		for _, p := range report {
			if text := p.Err.Error(); p.Warning != c.isWarning || !strings.Contains(text, c.reason) || !strings.Contains(text, "SAMPLE.ntsp") {
				t.Errorf("%s: %+v", name, p)
			}
		}
	}
}

func TestMembersThatShareBytesAreLimited(t *testing.T) {
	archive := openWith(t, samples.Read(t, "pac-members/members.pac"), decompress.Limits{Shared: 1 << 20})
	m := member(t, archive, "bc7.dds")
	for copies, want := range map[int]string{100: "", 1000: "shared"} {
		err := Each(t.Context(), archive, slices.Repeat([]*decompress.Member{m}, copies), Options{}, func(*Texture) error { return nil })
		if pcctest.LimitOf(err) != want || want == "" && err != nil {
			t.Errorf("%d copies: %v", copies, err)
		}
	}
}
