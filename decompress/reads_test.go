package decompress_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

// An outage fails a run of the reads of a root and its splits.
type outage struct {
	first, count int64
	err          error
	reads        atomic.Int64
}

type flakyFile struct {
	fs.File
	*outage
}

func (f flakyFile) ReadAt(p []byte, offset int64) (int, error) {
	if n := f.reads.Add(1) - 1; n >= f.first && n < f.first+f.count {
		return 0, f.err
	}
	return f.File.(io.ReaderAt).ReadAt(p, offset)
}

type flakyFolder struct {
	fs.FS
	*outage
}

func (f flakyFolder) Open(name string) (fs.File, error) {
	file, err := f.FS.Open(name)
	return flakyFile{file, f.outage}, err
}

func verifyDuring(o *outage, path string) decompress.Report {
	folder := flakyFolder{os.DirFS(filepath.Dir(path)), o}
	file, _ := folder.Open(filepath.Base(path))
	defer file.Close()
	info, _ := file.Stat()
	archive, err := decompress.Options{Workers: 1, Salvage: true, Folder: folder}.NewReader(file.(io.ReaderAt), info.Size())
	if err != nil {
		return decompress.Report{{Err: err}}
	}
	defer archive.Close()
	return archive.Verify(context.Background())
}

func TestFailedReadIsNeitherDamageNorLost(t *testing.T) {
	causes := []error{errors.New("bad sector"), io.ErrUnexpectedEOF, fmt.Errorf("connection closed: %w", io.EOF)}
	for _, name := range []string{
		"pac/forces_onesplit.pac", "pac/frontiers_parents.pac", "pac/ppt2_deflate_onesplit.pac", "pac201/synthetic_splits.pac",
		"pak/names_compressed.pak", "pcc/le2_two_chunks.pcc", "sfar/synthetic_lzma.sfar", "sfar/synthetic_patched.sfar", "tlk/sample_INT.tlk",
	} {
		var sound outage
		if report := verifyDuring(&sound, samples.Path(name)); len(report) > 0 {
			t.Fatal(report)
		}
		for first := range sound.reads.Load() {
			for i, count := range []int64{1, 2, 3, 1000, 1000, 1000} {
				cause := causes[i%len(causes)]
				report := verifyDuring(&outage{first: first, count: count, err: cause}, samples.Path(name))
				isDamage := func(p decompress.Problem) bool { return errors.Is(p.Err, decompress.ErrCorrupt) }
				if !errors.Is(report.Err(), cause) || slices.ContainsFunc(report, isDamage) {
					t.Errorf("%s: %d reads from number %d fail with %q: got %v", name, count, first, cause, report)
				}
			}
		}
	}
}

type countedCloser struct{ atomic.Int32 }

func (c *countedCloser) Close() error { c.Add(1); return nil }

func TestCloseAtOnce(t *testing.T) {
	archive := open(t, samples.Path("pac/forces_onesplit.pac"))
	var before, after countedCloser
	archive.CloseWith(&before)
	var closing sync.WaitGroup
	for range 8 {
		closing.Go(func() {
			if err := archive.Close(); err != nil {
				t.Error(err)
			}
		})
	}
	closing.Wait()
	archive.CloseWith(&after)
	if before.Load() != 1 || after.Load() != 1 {
		t.Errorf("closed %d and %d times, want once each", before.Load(), after.Load())
	}
}

func TestPayloadThroughTables(t *testing.T) {
	for _, method := range []int{0, zlibMethod} {
		archive := mustRead(t, pcc{game: me3, method: method, names: []string{"A"}, exports: []export{{data: "payload"}}}.bytes())
		exports, err := archive.Package.Tables.Exports()
		if err != nil {
			t.Fatal(err)
		}
		if data, err := exports[0].Data(); string(data) != "payload" {
			t.Errorf("got %q, %v", data, err)
		}
	}
	whole := pcc{game: me3, names: []string{"A"}, exports: []export{{data: "payload"}}}.bytes()
	exports, _ := mustRead(t, whole[:len(whole)-1]).Package.Tables.Exports()
	if data, err := exports[0].Data(); !errors.Is(err, decompress.ErrCorrupt) {
		t.Errorf("cut short: got %q, %v", data, err)
	}
}

func TestTails(t *testing.T) {
	for name, warns := range map[string]bool{
		"pak/minimal.pak": true, "pac/frontiers_small.pac": true, "pac/forces_small.pac": true,
		"pac201/synthetic_plain.pac": true, "pac201/synthetic_empty.pac": true, "tlk/sample_INT.tlk": true, "pcc/le1_small.pcc": false,
	} {
		data := samples.Read(t, name)
		if tails := mustRead(t, data).Tails(); len(tails) > 0 {
			t.Errorf("%s has the tails %v", name, tails)
		}
		// A whole archive is the hardest tail to tell from the archive's own end.
		for _, tail := range [][]byte{{0}, data} {
			archive := mustRead(t, slices.Concat(data, tail))
			file, _ := archive.Layer("file")
			if want := []decompress.Tail{{Layer: file, Offset: int64(len(data)), Size: int64(len(tail))}}; !slices.Equal(archive.Tails(), want) {
				t.Errorf("%s: got %v, want %v", name, archive.Tails(), want)
			}
			want := ""
			if warns {
				want = fmt.Sprint(len(tail), " bytes follow the archive")
			}
			wantProblem(t, name, archive.Verify(context.Background()), true, want)
		}
	}
}

func TestCommentOfErrorHasItsFields(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "errors.go", nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	var comments bytes.Buffer
	for _, group := range file.Comments {
		comments.WriteString(group.Text())
	}
	for field := range reflect.TypeFor[decompress.Error]().Fields() {
		if !regexp.MustCompile(`\t` + field.Name + ` +` + field.Type.String() + ` `).Match(comments.Bytes()) {
			t.Errorf("go doc does not show %s", field.Name)
		}
	}
}
