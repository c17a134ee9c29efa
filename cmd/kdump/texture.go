package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
)

type textureRecord struct {
	Index        int    `json:"index"`
	Object       string `json:"object"`
	Format       string `json:"format"`
	Width        int    `json:"width"`
	Height       int    `json:"height"`
	Mips         int    `json:"mips"`
	Path         string `json:"path"`
	MissingCache string `json:"missing_cache,omitempty"`
}

type textureFlags struct {
	output               string
	cacheFolders         []string
	asPNG, force, asJSON bool
}

func newTextureCommand(a *app) *cobra.Command {
	var f textureFlags
	command := &cobra.Command{
		Use:   "texture FILE [EXPORT] -o DIR",
		Short: "Write a Mass Effect package's textures as DDS or PNG",
		Long: `Write one texture of a Mass Effect package, or all, as DDS with its mips or as a PNG
of the largest. EXPORT is an index, an object path or a member name.

The larger mips are often in a texture cache (.tfc), which is looked for under
--tfc and beside the package. Without it, the largest mip at hand is written.`,
		Example: `  kdump texture BioD_Nor.pcc -o textures
  kdump texture BioD_Nor.pcc 812 --png -o . --tfc 'Mass Effect 3/BIOGame'`,
		Args:              needs("a package, and at most one of its exports", 1, 2),
		ValidArgsFunction: completeMember,
		RunE: func(_ *cobra.Command, args []string) error {
			if f.output == "" {
				return errors.New("texture needs -o DIR, the folder to write into")
			}
			for _, folder := range f.cacheFolders {
				if info, err := os.Stat(folder); err != nil || !info.IsDir() {
					return fmt.Errorf("--tfc needs a folder, and %s is none", folder)
				}
			}
			a.outlivesReader = true
			found := named(args[0])
			found[0].Info, found[0].Err = os.Stat(args[0])
			a.each(found, "writing", func(t *task) error { return f.write(t, args[1:]) })
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "write into `DIR`")
	flags.BoolVar(&f.asPNG, "png", false, "write the largest mip as PNG")
	flags.StringArrayVar(&f.cacheFolders, "tfc", nil, "look for caches in `DIR` and its subfolders (repeatable)")
	flags.BoolVar(&f.force, "force", false, "replace files that exist")
	flags.BoolVar(&f.asJSON, "json", false, "print a line of JSON for each file written")
	return command
}

func (f *textureFlags) write(t *task, query []string) error {
	t.options.Progress = nil // the bar counts textures, and not the package's blocks
	archive, err := openPackage(t, "textures")
	if err != nil {
		return err
	}
	defer archive.Close()
	all := texture.Exports(archive)
	members, err := chooseTextures(archive, all, query, t.Path)
	if err != nil {
		return err
	}
	report := textureReport{exportDamage: exportDamage{task: t}, asJSON: f.asJSON, missing: map[string]int{}, stale: map[string]int{}}
	defer report.finish(archive, len(query) == 0)
	if len(members) == 0 {
		t.warn(fmt.Errorf("%s: has no textures", t.Path))
		return nil
	}

	extension, encode := ".dds", texture.DDS
	if f.asPNG {
		extension, encode = ".png", texture.PNG(t.options.Limits.Tables)
	}
	names := texture.FileNames(all, extension)
	dir, err := safe.Open(f.output, safe.Options{Force: f.force, Keep: inputs.Files([]inputs.Input{t.Input})})
	if err != nil {
		return err
	}
	defer dir.Close()
	options := texture.Options{Limits: t.options.Limits, ForDecoding: f.asPNG, Caches: &texture.Caches{Trees: f.cacheFolders, Beside: filepath.Dir(t.Path)}}
	defer options.Caches.Close()
	var done int64
	err = texture.SaveAll(t.ctx, archive, members, options, t.options.Workers,
		func(tex *texture.Texture) error { return tex.Save(t.ctx, dir, names[tex.Member], encode) },
		func(tex *texture.Texture, err error) {
			done++
			t.advance(done, int64(len(members)))
			report.addTexture(tex, dir.Path(names[tex.Member]), err)
		})
	report.summarizeFiles()
	return fault.InFile(err, t.Path)
}

func chooseTextures(archive *decompress.Archive, all []*decompress.Member, query []string, path string) ([]*decompress.Member, error) {
	if len(query) == 0 {
		return all, nil
	}
	member, err := findMember(archive, query[0])
	switch {
	case err != nil:
		return nil, err
	case !slices.Contains(all, member):
		return nil, fmt.Errorf("%s: export %d (%s), of class %s, is not a texture with mips", path, member.Index, member.Object, member.Class)
	}
	return []*decompress.Member{member}, nil
}

// textureReport prints each texture's outcome, but gathers those that tend to be true of many.
type textureReport struct {
	exportDamage
	asJSON         bool
	missing, stale map[string]int // textures by cache
	existing       []string
}

func (r *textureReport) addTexture(tex *texture.Texture, path string, saveErr error) {
	t := r.task
	r.add(tex.Err)
	if tex.Warning != nil {
		t.warn(fault.InFile(tex.Warning, t.Path))
	}
	if tex.MissingCache != "" {
		r.missing[tex.MissingCache]++
	}
	if tex.StaleCache != "" {
		r.stale[tex.StaleCache]++
	}
	switch {
	case errors.Is(saveErr, safe.ErrExists):
		r.existing = append(r.existing, path)
	case saveErr != nil:
		r.add(exports.Locate(fmt.Errorf("cannot write %s: %w", path, saveErr), tex.Member))
	case len(tex.Mips) > 0:
		r.print(textureRecord{tex.Index, tex.Object, tex.Format, tex.Mips[0].Width, tex.Mips[0].Height, len(tex.Mips), path, tex.MissingCache})
	case tex.MissingCache != "" && tex.Err == nil:
		r.add(exports.Locate(fmt.Errorf("has no mip outside %s", tex.MissingCache), tex.Member))
	}
}

func (r *textureReport) print(record textureRecord) {
	if r.asJSON {
		_ = r.task.printJSON(record) // the files matter more than the reader of their list
		return
	}
	note := ""
	if record.MissingCache != "" {
		note = ", without " + safetext.Line(record.MissingCache)
	}
	r.task.printf("%s: %dx%d %s, %s%s\n", safetext.Line(record.Path), record.Width, record.Height, record.Format, plural.Count(record.Mips, "mip"), note)
}

func (r *textureReport) summarizeFiles() {
	t := r.task
	for _, name := range slices.Sorted(maps.Keys(r.missing)) {
		t.warn(fmt.Errorf("%s: cannot find %s, which has larger mips of %s; give its folder with --tfc", t.Path, name, plural.Count(r.missing[name], "texture")))
	}
	for _, path := range slices.Sorted(maps.Keys(r.stale)) {
		t.warn(fmt.Errorf("%s: %s has another guid than its %s; it may be the wrong version", t.Path, path, plural.Count(r.stale[path], "texture")))
	}
	if len(r.existing) > 0 {
		t.fail(fmt.Errorf("%s: %s left as found, such as %s: %w", t.Path, plural.Count(len(r.existing), "file"), r.existing[0], safe.ErrExists))
	}
}
