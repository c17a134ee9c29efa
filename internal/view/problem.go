package view

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/base/safetext"
)

// The ways out that the page has a button for. The first three are parameters with which it asks again.
const (
	wayAnyway    = "anyway"
	wayOverwrite = "overwrite" // lose a member's pending changes
	wayHere      = "here"      // import rows that name something else
	wayGame      = "game"
	wayTypes     = "types"
	wayMod       = "mod"
	wayMerged    = "merged"
	wayOpen      = "open"
	wayStruct    = "struct"
	waySupply    = "supply" // choose a missing cache or split file
	wayChanges   = "changes"
	wayMods      = "mods"
)

// buttons has the page's way for each option or command that has one.
var buttons = map[string]string{"force": wayAnyway, "merge": wayMods}

func init() {
	for _, way := range []string{wayAnyway, wayOverwrite, wayHere, wayGame, wayTypes, wayMod, wayMerged, wayOpen, wayStruct, waySupply, wayChanges} {
		buttons[way] = way
	}
}

// A problem is an error or a warning, with what the user can do about it.
type problem struct {
	Text string   `json:"error"`
	Ways []string `json:"ways"`
}

func (r *request) problem(err error) problem { return problem{r.explain(err), waysOf(err)} }

// problems leaves out what is nil, and what is too much to read.
func (r *request) problems(errs []error) (all []problem) {
	const most = 20
	for i, err := range errs {
		if len(all) == most {
			return append(all, problem{Text: fmt.Sprintf("and %d more", len(errs)-i)})
		}
		if err != nil {
			all = append(all, r.problem(err))
		}
	}
	return all
}

var missingSplit = regexp.MustCompile(`split file .* is missing`)

func waysOf(err error) (ways []string) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			ways = append(ways, waysOf(err)...)
		}
	}
	for _, way := range fault.WaysOut(err) {
		name, _, _ := strings.Cut(cmp.Or(way.Option, way.Command), " ")
		if buttons[name] != "" {
			ways = append(ways, buttons[name])
		}
	}
	if err != nil && missingSplit.MatchString(err.Error()) {
		ways = append(ways, waySupply)
	}
	slices.Sort(ways)
	return slices.Compact(ways)
}

// explain words an error for the page, which knows what file it has asked about. It is empty for nil.
func (r *request) explain(err error) string {
	if err == nil {
		return ""
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return strings.Join(r.explainAll(joined.Unwrap()), "\n")
	}
	text := err.Error()
	if pathErr, ok := err.(*fs.PathError); ok {
		text = pathErr.Path + ": " + pathErr.Err.Error()
	}
	if r.opened != nil && r.handle != nil {
		text = strings.TrimPrefix(text, r.handle.Options().Name+": ")
	}
	return safetext.Lines(r.server.hide(text))
}

func (r *request) explainAll(errs []error) (texts []string) {
	for _, p := range r.problems(errs) {
		texts = append(texts, p.Text)
	}
	return texts
}

// hide cuts the paths in a message down to where they start in the page: at a folder that the user chose.
func (s *Server) hide(text string) string {
	above := []string{s.scratch.path(), s.home}
	for _, path := range slices.Concat(s.reach(), s.options.Paths, s.opener.Types, []string{s.settings.mod(), s.settings.merged()}) {
		if path != "" {
			above = append(above, filepath.Dir(ospath.Absolute(path)))
		}
	}
	slices.SortFunc(above, func(a, b string) int { return len(b) - len(a) })
	for _, folder := range above {
		if folder != filepath.Dir(folder) && folder != filepath.Dir(s.scratch.path()) {
			text = strings.ReplaceAll(text, folder+string(filepath.Separator), "")
		}
	}
	return strings.ReplaceAll(text, filepath.Dir(s.scratch.path())+string(filepath.Separator), "")
}
