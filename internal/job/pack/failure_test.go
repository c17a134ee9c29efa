package pack_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/job/pack"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
)

func TestFailureLeavesTheOldOutput(t *testing.T) {
	t.Parallel()
	rewrite := func(name string, size int) func(string, context.CancelFunc) error {
		return func(dir string, _ context.CancelFunc) error {
			return os.WriteFile(filepath.Join(dir, name), make([]byte, size), 0o666)
		}
	}
	for name, test := range map[string]struct {
		midway func(dir string, cancel context.CancelFunc) error
		want   string
	}{
		"interrupted": {func(_ string, cancel context.CancelFunc) error { cancel(); return nil }, "canceled"},
		"shrinks":     {rewrite("z.dds", 2), "z.dds: changed while"},
		"grows":       {rewrite("z.dds", 20), "z.dds: changed while"},
		"fills":       {rewrite("empty.dds", 1), "empty.dds: changed while"},
		"vanishes":    {func(dir string, _ context.CancelFunc) error { return os.Remove(filepath.Join(dir, "z.dds")) }, "z.dds"},
	} {
		for _, format := range []string{"forces", "frontiers", "pak"} {
			t.Run(name+"/"+format, func(t *testing.T) {
				dir := files{"a.dds": make([]byte, 1<<20), "empty.dds": nil, "z.dds": []byte("last")}.write(t, t.TempDir())
				before := files{"out": []byte("old"), "out.000": []byte("old split")}
				target := before.write(t, t.TempDir())
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				var once sync.Once
				o := pack.Options{Dir: dir, Output: filepath.Join(target, "out"), Format: format, Force: true}
				o.Reading.Progress = func(_, _ int64) {
					once.Do(func() {
						if err := test.midway(dir, cancel); err != nil {
							t.Error(err)
						}
					})
				}
				if _, err := pack.Pack(ctx, o); err == nil || !strings.Contains(err.Error(), test.want) {
					t.Errorf("error %v, want %q", err, test.want)
				}
				filesIn(t, os.DirFS(target)).mustEqual(t, before)
			})
		}
	}
}

func TestOutputOverALimitIsWarnedOf(t *testing.T) {
	t.Parallel()
	temp := t.TempDir()
	dir := filepath.Join(temp, "x")
	if err := os.MkdirAll(dir+strings.Repeat("/d", 301), 0o777); err != nil {
		t.Skip(err)
	}
	files{strings.Repeat("d/", 301) + "a": nil}.write(t, dir)
	_, warnings := mustPack(t, pack.Options{Dir: dir, Output: filepath.Join(temp, "out"), Format: "pak"})
	if !strings.Contains(warnings, "over the depth limit") {
		t.Errorf("warnings: %q", warnings)
	}
}

// Whatever byte of the original is wrong, an update is refused or has every member that it lists.
func TestDamagedOriginals(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	for _, name := range []string{"pac/tokyo1_onesplit.pac", "pac/forces_prefixes.pac", "pac/frontiers_parents.pac", "pak/shared_data.pak"} {
		sound, temp := samples.Read(t, name), t.TempDir()
		o := pack.Options{
			Dir: files{}.write(t, filepath.Join(temp, "x")), Original: filepath.Join(temp, "damaged"), Update: true,
			Report: func(decompress.Problem) {},
		}
		refused := 0
		for at := 0; at < len(sound); at += 1 + at/15 {
			sound[at] ^= 0x81
			check(t, os.WriteFile(o.Original, sound, 0o666))
			sound[at] ^= 0x81
			o.Output = filepath.Join(temp, fmt.Sprint(at))
			if _, err := pack.Pack(t.Context(), o); err != nil {
				refused++
				if _, statErr := os.Stat(o.Output); !errors.Is(statErr, os.ErrNotExist) || strings.Contains(err.Error(), "back") {
					t.Errorf("%s, byte %d: %v; the output: %v", name, at, err, statErr)
				}
				continue
			}
			damaged, err := decompress.Options{Salvage: true}.Open(o.Original)
			check(t, err)
			if got := open(t, o.Output); got.NumMembers != damaged.NumMembers || got.MemberSize != damaged.MemberSize {
				t.Errorf("%s, byte %d: wrote %+v from %+v", name, at, got.Info, damaged.Info)
			}
			damaged.Close()
		}
		if refused == 0 {
			t.Errorf("%s: no damage was refused", name)
		}
	}
}

func TestMisfiledMemberIsWarnedOf(t *testing.T) {
	temp := t.TempDir()
	original, d := filepath.Join(temp, "original.pac"), draft.New(nil)
	d.Added = []draft.Addition{{StoredName: "a.lit-anim", Type: "ResTextMeta", Content: strings.NewReader("light")}}
	_, err := write.Save(t.Context(), d, original, write.Options{Format: "frontiers"})
	check(t, err)
	_, warnings := mustPack(t, pack.Options{Dir: files{"b.lua": nil}.write(t, filepath.Join(temp, "x")), Output: original, Original: original, Update: true})
	if !strings.Contains(warnings, "a.lit-anim: filed under ResTextMeta, where its extension calls for ResAnimLightContainer") {
		t.Errorf("warnings: %q", warnings)
	}
}
