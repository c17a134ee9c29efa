package textures

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/job/runner"
)

// ExportOptions say which textures to write, and how.
type ExportOptions struct {
	Output string
	// Member, unless it is empty, names the one texture to write. Globs select among the members.
	Member string
	Globs  inputs.Globs
	// PNG writes the largest mip in place of a DDS, and Opaque leaves out its alpha.
	PNG, Opaque bool
	Force       bool
	Finder      *game.Finder
	// Game, if set, is that of every input, in place of the one around it.
	Game *game.Game
	// Written is told of each file, on the goroutine of its task.
	Written func(*runner.Task, File)
}

// A File is a picture that was written. Its numbers are its own, and not the whole texture's.
type File struct {
	Index        int    `json:"index"`
	Object       string `json:"object,omitempty"`
	Format       string `json:"format"`
	Width        int    `json:"width"`
	Height       int    `json:"height"`
	Mips         int    `json:"mips"`
	Path         string `json:"path"`
	MissingCache string `json:"missing_cache,omitempty"`
	Archive      string `json:"file"`
	Member       string `json:"member"`
	// Depth and Layers are set for a DDS that has more than one, and Part for each PNG of such a texture.
	Depth  int  `json:"depth,omitempty"`
	Layers int  `json:"layers,omitempty"`
	Part   *int `json:"part,omitempty"`
	// PartKind is "face", "layer" or "slice".
	PartKind string `json:"part_kind,omitempty"`
}

// Totals count what an Export has done.
type Totals struct {
	Selected int // textures
	Archives int // that have one
	Files    int // written
	Copies   int // textures that were not written again
}

// An Export writes the textures of many inputs to one folder.
type Export struct {
	ExportOptions
	Totals

	many     bool
	folders  []string // within the output, for each input
	parent   func() (*safe.Dir, error)
	closeDir func()
	firstHad map[texture.Identity]int // the input that each shared texture is written for
}

// NewExport prepares to write the inputs' textures. With many, each input gets a folder.
func NewExport(found []inputs.Input, many bool, options ExportOptions) *Export {
	e := &Export{ExportOptions: options, many: many, folders: archiveFolders(options.Output, found, many), firstHad: map[texture.Identity]int{}}
	e.parent, e.closeDir = safe.Lazy(options.Output, safe.Options{Force: options.Force, Keep: inputs.Files(found)})
	return e
}

// Close closes the output folder.
func (e *Export) Close() { e.closeDir() }

// Write is the work on one of the inputs.
func (e *Export) Write(task *runner.Task) error {
	task.Options.Progress = nil // the bar counts textures, and not the archive's blocks
	archive, err := task.Open()
	if err != nil {
		return err
	}
	defer archive.Close()
	f := kinds.Open(archive, doc.Options{})
	all := texturesOf(f)
	if !archive.HasMembers() && len(all) == 0 {
		if task.WasFound() {
			return nil
		}
		return fmt.Errorf("%s: is a %s file, which has no textures", task.Path, strings.ToUpper(archive.Format))
	}
	stems := fileStems(all)
	members, err := e.choose(f, all, stems)
	if err != nil {
		return err
	}
	report := newReport(task, archive)
	defer report.finish(e.Member == "")
	if len(all) == 0 && len(members) == 0 && !e.many {
		task.Warn(fmt.Errorf("%s: has no textures", task.Path))
	}
	if len(members) == 0 || !awaitTurn(task) {
		return nil
	}
	e.Selected += len(members)
	e.Archives++
	dir, err := e.parent()
	if err != nil {
		return err
	}
	s := &saver{Export: e, task: task, dir: dir, folder: e.folders[task.Index], stems: stems, report: report, total: len(members)}
	if archive.IsLoose() {
		s.folder = path.Dir(s.folder) // its picture takes its own place
	}
	return fault.InFile(s.saveAll(archive, members), task.Path)
}

func (e *Export) choose(f *doc.File, all []*decompress.Member, stems map[*decompress.Member]string) ([]*decompress.Member, error) {
	if e.Member != "" {
		m, err := find(f, stems, e.Member)
		if e.many && isAbsent(err) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		if _, named := stems[m]; !named {
			stems[m] = withoutExtension(m.Name)
		}
		all = []*decompress.Member{m}
	}
	if len(e.Globs) == 0 {
		return all, nil
	}
	matches := e.Globs.Matcher()
	return slices.DeleteFunc(all, func(m *decompress.Member) bool {
		return !matches(m.Name) && !matches(stems[m]) && !matches(stems[m]+e.extension())
	}), nil
}

func (e *Export) extension() string {
	if e.PNG {
		return pngExtension
	}
	return ddsExtension
}

// awaitTurn waits until the tasks before this one have ended. So a shared texture
// always goes to the first input that has it, and the Export needs no lock. The
// textures of one input keep the cores busy.
func awaitTurn(task *runner.Task) bool {
	turn := make(chan struct{})
	task.Then(func() { close(turn) })
	select {
	case <-turn:
		return true
	case <-task.Context.Done():
		return false
	}
}
