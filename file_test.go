package kdump_test

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"image"
	"image/color"
	"image/draw"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump"
	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string, options *kdump.Options) *kdump.File {
	t.Helper()
	f, err := kdump.Open(path, options)
	check(t, err)
	t.Cleanup(func() { f.Close() })
	return f
}

func wantValue(t *testing.T, f *kdump.File, address, want string) {
	t.Helper()
	if got, err := f.Get(t.Context(), address); got != want || err != nil {
		t.Errorf("%s is %q, %v; want %q", address, got, err, want)
	}
}

func TestChangesAreSavedOverTheFileItself(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "m.pac")
	check(t, os.WriteFile(path, samples.Read(t, "pac-members/members.pac"), 0o666))
	f := open(t, path, nil)
	red := image.NewNRGBA(image.Rect(0, 0, 16, 16))
	draw.Draw(red, red.Rect, image.NewUniform(color.NRGBA{R: 255, A: 255}), image.Point{}, draw.Src)
	check(t,
		f.Set(ctx, "dialogue_en.cnvrs-text:menu_title", `"Start"`),
		f.Unset(ctx, "dialogue_en.cnvrs-text:shout"),
		f.Copy(ctx, nil, "dialogue_en.cnvrs-text", "twin.cnvrs-text"),
		f.Replace(ctx, "new.bin", []byte("bytes")),
		f.Remove(ctx, "bc3.dds"),
		f.SetImage(ctx, "bc1.dds", red),
		f.Save(ctx, path),
		f.Set(ctx, "twin.cnvrs-text:menu_title", "Twin"),
		f.Save(ctx, path))

	saved := open(t, path, nil)
	wantValue(t, saved, "dialogue_en.cnvrs-text:menu_title", `"Start"`)
	wantValue(t, saved, "twin.cnvrs-text:menu_title", "Twin")
	if _, err := saved.Get(ctx, "twin.cnvrs-text:shout"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a removed line gives %v", err)
	}
	if names := saved.Members(""); !slices.Contains(names, "new.bin") || slices.Contains(names, "bc3.dds") {
		t.Errorf("the members are %q", names)
	}
	img, err := saved.Image(ctx, "bc1.dds")
	check(t, err)
	if r, g, _, _ := img.At(0, 0).RGBA(); r != 0xFFFF || g != 0 {
		t.Errorf("the texture starts with %v", img.At(0, 0))
	}
}

func TestEachValueIsAtItsAddress(t *testing.T) {
	for _, name := range []string{"pac-members/members.pac", "pcc/me1_contents.pcc", "tlk/sample_INT.tlk", "sonic/player.rfl"} {
		f, count := open(t, samples.Path(name), &kdump.Options{Types: []string{samples.Path("sonic/types")}}), 0
		for v, err := range f.Values(t.Context()) {
			check(t, err)
			wantValue(t, f, v.Address, v.Text)
			count++
		}
		if count == 0 {
			t.Errorf("%s has no values", name)
		}
	}
}

func TestErrors(t *testing.T) {
	ctx, f := t.Context(), open(t, samples.Path("pcc/me3_contents.pcc"), nil)
	second := func(_ any, err error) error { return err }
	for i, c := range []struct{ err, kind error }{
		{second(kdump.Open("go.sum", nil)), decompress.ErrUnknownFormat},
		{second(kdump.Open("missing.pac", nil)), fs.ErrNotExist},
		{second(kdump.Open(samples.Path("pcc/me3_contents.pcc"), &kdump.Options{Limits: decompress.Limits{Count: 2}})), decompress.ErrLimit},
		{open(t, samples.Path("pac201/synthetic_plain.pac"), nil).Remove(ctx, "a"), decompress.ErrUnsupported},
		{second(f.Get(ctx, "Nobody:Watts")), fs.ErrNotExist},
		{second(f.Get(ctx, "Sample.DeskLamp")), fs.ErrInvalid},
		{f.Set(ctx, "Nobody:Watts", "1"), fs.ErrNotExist},
		{f.Set(ctx, "Sample.DeskLamp:Mode", "LM_Typo"), nil},
		{f.Remove(ctx, "Sample.Wall"), nil},
	} {
		if c.err == nil || c.kind != nil && !errors.Is(c.err, c.kind) || strings.Contains(c.err.Error(), "--") {
			t.Errorf("case %d gives %v, want %v without a flag", i, c.err, c.kind)
		}
	}
	check(t, open(t, samples.Path("pcc/me3_contents.pcc"), &kdump.Options{Anyway: true}).Set(ctx, "Sample.DeskLamp:Mode", "LM_New"))
}

// The names are frozen once they are released, so there are to be few.
func TestThePackageHasAtMost25Names(t *testing.T) {
	var names []string
	paths, _ := filepath.Glob("*.go")
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		check(t, err)
		ast.FileExports(file)
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				names = append(names, n.Name.Name)
				return false
			case *ast.TypeSpec:
				names = append(names, n.Name.Name)
			case *ast.Field:
				for _, name := range n.Names {
					names = append(names, name.Name)
				}
			}
			return true
		})
	}
	if len(names) > 25 || !slices.Contains(names, "Open") {
		t.Errorf("it has %d: %q", len(names), names)
	}
}
