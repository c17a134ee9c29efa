package decompress_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

func open(t testing.TB, path string) *decompress.Archive {
	t.Helper()
	archive, err := decompress.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { archive.Close() })
	return archive
}

type hashSink struct{ hash.Hash }

func (hashSink) Finish(error) error { return nil }

func TestMembersAreAsExpected(t *testing.T) {
	samples.Each(t, func(t *testing.T, sample samples.Sample) {
		archive := open(t, sample.Path)
		sums := make([]hash.Hash, archive.NumMembers+1)
		problems := archive.CopyAll(context.Background(), func(m *decompress.Member) (decompress.Sink, error) {
			sums[m.Index] = sha256.New()
			return hashSink{sums[m.Index]}, nil
		})
		if problems = append(problems, archive.Verify(context.Background())...); len(problems) > 0 {
			t.Fatal(problems)
		}
		table := samples.Table(t, sample.Table)
		if len(table) != archive.NumMembers {
			t.Fatalf("%d members, want %d", archive.NumMembers, len(table))
		}
		wanted := map[string]map[string]string{}
		for _, row := range table {
			wanted[row["name"]+row["index"]] = row
		}
		for _, m := range archive.Members() {
			got := map[string]string{"size": fmt.Sprint(m.Size), "sha256": fmt.Sprintf("%x", sums[m.Index].Sum(nil))}
			if archive.Package == nil {
				got["name"] = m.Name
			} else {
				got["index"], got["object"], got["class"] = fmt.Sprint(m.Index), m.Object, m.Class
			}
			if want := wanted[got["name"]+got["index"]]; !maps.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestPlainPackages(t *testing.T) {
	for _, row := range samples.Table(t, samples.Corpus(t, "expected/real/pcc/plain.tsv")) {
		archive := open(t, filepath.Join(samples.Corpus(t, "real/pcc"), row["file"]))
		var plain *decompress.Layer
		for plain = range archive.Layers() {
		}
		sum := sha256.New()
		if err := plain.Copy(context.Background(), sum); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%x", sum.Sum(nil)); got != row["plain_sha256"] || archive.Game != row["game"] {
			t.Errorf("%s: %s with hash %s, want %v", row["file"], archive.Game, got, row)
		}
	}
}

func TestEveryImageAndPlainPackageOpens(t *testing.T) {
	samples.Each(t, func(t *testing.T, sample samples.Sample) {
		whole := open(t, sample.Path)
		for layer := range whole.Layers() {
			if layer.Name == "file" || layer.Name == "names" || layer.Name == "content" {
				continue
			}
			part, err := decompress.NewReader(layer, layer.Size)
			if err != nil {
				t.Fatalf("%s: %v", layer.Name, err)
			}
			if !strings.HasPrefix(layer.Name, "split") && part.NumMembers != whole.NumMembers {
				t.Errorf("%s has %d members, want %d", layer.Name, part.NumMembers, whole.NumMembers)
			}
			if err := part.Verify(context.Background()).Err(); err != nil {
				t.Errorf("%s: %v", layer.Name, err)
			}
		}
	})
}

func TestFS(t *testing.T) {
	for _, name := range []string{
		"pac/frontiers_splits.pac", "pac/forces_onesplit.pac", "pac/ppt2_deflate_onesplit.pac", "pac/tokyo1_empty.pac",
		"pak/utf8_names.pak", "pak/latin1_name.pak", "pak/empty_members.pak", "pcc/le1_small.pcc",
		"pac201/synthetic_big_endian.pac", "sfar/synthetic_lzma.sfar", "sfar/synthetic_patched.sfar",
	} {
		archive := open(t, samples.Path(name))
		var names []string
		for _, m := range archive.Members() {
			names = append(names, m.Name)
		}
		if err := fstest.TestFS(archive, names...); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestConcurrentReads(t *testing.T) {
	for _, name := range []string{"pac/frontiers_splits.pac", "pac/ppt2_deflate_multichunk.pac", "pak/android000.png",
		"pac201/synthetic_merged.pac", "sfar/synthetic_lzma.sfar"} {
		archive := open(t, samples.Path(name))
		table := samples.Table(t, samples.Path("expected/"+name+".tsv"))
		var readers sync.WaitGroup
		for _, row := range slices.Repeat(table, 4) {
			readers.Go(func() {
				content, err := fs.ReadFile(archive, row["name"])
				if err != nil || fmt.Sprintf("%x", sha256.Sum256(content)) != row["sha256"] {
					t.Errorf("%s: %s is wrong: %v", name, row["name"], err)
				}
			})
		}
		readers.Wait()
	}
}

type countingReader struct {
	io.ReaderAt
	bytes atomic.Int64
}

func (r *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	r.bytes.Add(int64(len(p)))
	return r.ReaderAt.ReadAt(p, offset)
}

func TestReadsOnlyTheBlocksNeeded(t *testing.T) {
	data := pak{blockSize: 4096, stream: bytes.Repeat([]byte("12345678"), 1<<17), entries: []pakEntry{{"a", 500_000, 8}}}.bytes()
	file := &countingReader{ReaderAt: bytes.NewReader(data)}
	archive, err := decompress.NewReader(file, int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	if content, err := fs.ReadFile(archive, "a"); string(content) != "12345678" {
		t.Fatalf("got %q, %v", content, err)
	}
	if read := file.bytes.Load(); read > int64(len(data))/10 {
		t.Errorf("read %d of %d bytes", read, len(data))
	}
}

func TestFind(t *testing.T) {
	archive := mustRead(t, pcc{game: me3, names: []string{"A", "B", "a"}, exports: []export{
		{name: 0}, {name: 1, outer: 1}, {name: 1, outer: 1}, {name: 1, number: 3}, {name: 2}, {name: 1, number: 8, outer: 2},
	}}.bytes())
	for query, want := range map[string]string{
		"2":           "A/B.Class",
		"A/B~3.Class": "A/B~3.Class",
		`a\b.class`:   "A/B.Class",
		"B_2":         "B_2.Class",
		"b_2":         "B_2.Class",
		"a":           "a~5.Class",
		"A.B":         `"A.B" fits 2 members; name one, such as "A/B.Class" (index 2) or "A/B~3.Class" (index 3)`,
		"b_7":         "A/B/B_7.Class",
		"B.B_7":       "A/B/B_7.Class",
		"_7":          `no member "_7"`,
		"B":           `"B" fits 2 members; name one, such as "A/B.Class" (index 2) or "A/B~3.Class" (index 3)`,
		"7":           "no export 7: the package has 6",
		"":            `no member ""`,
	} {
		var got string
		if m, err := archive.Find(query); err != nil {
			got = err.Error()
		} else {
			got = m.Name
		}
		if got != want {
			t.Errorf("Find(%q) gives %s, want %s", query, got, want)
		}
	}
}
