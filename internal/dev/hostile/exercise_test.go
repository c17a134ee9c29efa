package hostile

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/tree"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/render"
)

// A seed is a test file, or a decompressed layer of one, so that damage also
// reaches the tables that compression hides.
type seed struct {
	name string
	data []byte
}

func seeds(t testing.TB, pattern string) (all []seed) {
	paths, _ := filepath.Glob(samples.Path(pattern))
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, seed{filepath.Base(path), data})
		file, err := openFile(data)
		if err != nil {
			continue
		}
		for layer, err := range file.Layers() {
			var plain bytes.Buffer
			if err == nil && layer.Name != "file" && layer.Name != "names" && layer.Copy(context.Background(), &plain) == nil {
				all = append(all, seed{filepath.Base(path) + ":" + layer.Name, plain.Bytes()})
			}
		}
	}
	if len(all) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	return all
}

func openFile(data []byte) (*decompress.File, error) {
	splitFiles := os.DirFS(samples.Path("pac"))
	if bytes.HasPrefix(data, []byte("PACx201")) {
		splitFiles = os.DirFS(samples.Path("pac201"))
	}
	options := decompress.Options{Salvage: true, Folder: splitFiles, Workers: 2, Limits: decompress.Limits{Shared: 1 << 20}}
	return options.NewFile(bytes.NewReader(data), int64(len(data)))
}

func wantKnownKind(t testing.TB, err error) {
	t.Helper()
	for _, kind := range []error{decompress.ErrUnknownFormat, decompress.ErrUnsupported, decompress.ErrCorrupt, decompress.ErrLimit} {
		if err == nil || errors.Is(err, kind) {
			return
		}
	}
	t.Fatalf("an error of no kind: %v", err)
}

type hashSink struct{ hash.Hash }

func (hashSink) Finish(error) error { return nil }

// exerciseLibrary uses every way to the members, checks that they agree, and
// returns what Verify found.
func exerciseLibrary(t testing.TB, data []byte) error {
	file, err := openFile(data)
	if wantKnownKind(t, err); err != nil {
		return err
	}
	defer file.Close()
	archive, err := file.ReadTables()
	if wantKnownKind(t, err); err != nil {
		return err
	}
	verified := archive.Verify(context.Background())
	for _, p := range verified {
		wantKnownKind(t, p.Err)
	}
	if archive.MemberSize > 4<<20 {
		return verified.Err()
	}
	sums := make([]hash.Hash, archive.NumMembers+1)
	copied := archive.CopyAll(context.Background(), func(m *decompress.Member) (decompress.Sink, error) {
		sums[m.Index] = sha256.New()
		return hashSink{sums[m.Index]}, nil
	})
	failed := map[*decompress.Member]bool{}
	for _, p := range copied {
		for _, m := range p.Members {
			failed[m] = true
		}
	}
	for _, m := range archive.Members() {
		if !fs.ValidPath(m.Name) || strings.ContainsFunc(m.Name, unicode.IsControl) {
			t.Fatalf("member %d is named %q", m.Index, m.Name)
		}
		sum := sha256.New()
		content, err := archive.Open(m.Name)
		if err == nil {
			_, err = io.CopyBuffer(sum, content, make([]byte, min(m.Size+1, 32<<10)))
		}
		wantKnownKind(t, err)
		switch {
		case failed[m]:
		case err != nil:
			t.Fatalf("%s is copied, but reading it gives: %v", m.Name, err)
		case sums[m.Index] == nil || !bytes.Equal(sum.Sum(nil), sums[m.Index].Sum(nil)):
			t.Fatalf("copying %s and reading it differ", m.Name)
		}
	}
	return verified.Err()
}

// dumpOf returns the dump of data, or nothing if its format is not known.
func dumpOf(t testing.TB, data []byte, options render.DumpOptions) []byte {
	file, err := openFile(data)
	if err != nil {
		return nil
	}
	defer file.Close()
	var text bytes.Buffer
	out := bufio.NewWriter(&text)
	ctx := context.Background()
	wantKnownKind(t, render.Dump(ctx, out, tree.New(ctx, file, nil), "sample", options))
	out.Flush()
	if bytes.ContainsFunc(text.Bytes(), func(r rune) bool { return unicode.IsControl(r) && r != '\n' }) {
		t.Fatalf("a control character in the %s dump", options.Format)
	}
	return text.Bytes()
}

func exerciseDump(t testing.TB, data []byte) {
	dumpOf(t, data, render.DumpOptions{Format: "tree"})
	if text := dumpOf(t, data, render.DumpOptions{Format: "json", Refs: true}); text != nil && !json.Valid(text) {
		t.Fatalf("the dump is not JSON: %s", text)
	}
}
