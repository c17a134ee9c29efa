// Package imports reads the files of changes that users hand in: rows of any kind,
// and the forms that the kinds offer. The content tells which it is.
package imports

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/records"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/files/mods"
)

const (
	// maxSize is many times the text of any game in all its languages.
	maxSize  = 1 << 30
	headSize = 64 << 10
)

// Read returns the batches of a file. If it is of no form, the error is that of
// dialogue or of rows, as isDialogue says.
func Read(ctx context.Context, name string, r io.Reader, limits decompress.Limits, isDialogue bool) ([]doc.Batch, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxSize {
		return nil, fmt.Errorf("%s: is larger than 1 GiB; split it", name)
	}
	if data, err = records.Decode(data); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	forms := []*doc.Form{rowsForm}
	for _, k := range kinds.Table.Kinds {
		if k.IsDialogue && isDialogue {
			forms = slices.Concat(k.Forms, forms)
		} else {
			forms = append(forms, k.Forms...)
		}
	}
	i := slices.IndexFunc(forms, func(f *doc.Form) bool { return f.Starts != nil && f.Starts(name, data[:min(len(data), headSize)]) })
	return forms[max(i, 0)].Read(ctx, name, bytes.NewReader(data), limits)
}

// Bind sorts batches by the path of their archive, and refuses those that are for
// none. folder and paths are as for [mods.Match]. In a folder, the batches that
// name no file are under "".
func Bind(batches []doc.Batch, folder string, paths []string) (map[string][]doc.Batch, error) {
	var files []string
	for _, b := range batches {
		if b.File != "" {
			files = append(files, b.File)
		}
	}
	pathOf, whyNot := mods.Match(files, folder, paths)
	if folder == "" {
		pathOf[""] = paths[0]
	}
	byPath := map[string][]doc.Batch{}
	var refusals []error
	for _, b := range batches {
		err := whyNot[b.File]
		if b.File == "" && folder != "" && b.Anywhere == nil {
			err = errors.New(`names no "file"; add that, or edit one file and not a folder`)
		}
		refusals = append(refusals, doc.Edit{Origin: b.Origin}.Refuse(err))
		byPath[pathOf[b.File]] = append(byPath[pathOf[b.File]], b)
	}
	return byPath, FirstRefusals(refusals...)
}

// FirstRefusals joins the first of many errors, in the order of their lines, and counts the others.
func FirstRefusals(errs ...error) error {
	const mostShown = 10
	all := flatten(errs)
	line := func(err error) int {
		if r, ok := errors.AsType[*doc.Refusal](err); ok {
			return r.Edit.Origin.Line
		}
		return 0
	}
	slices.SortStableFunc(all, func(a, b error) int { return cmp.Compare(line(a), line(b)) })
	if hidden := len(all) - mostShown; hidden > 0 {
		all = append(all[:mostShown], fmt.Errorf("%s not shown", plural.Count(hidden, "more fault")))
	}
	return errors.Join(all...)
}

func flatten(errs []error) (all []error) {
	for _, err := range errs {
		if joined, ok := err.(interface{ Unwrap() []error }); ok {
			all = append(all, flatten(joined.Unwrap())...)
		} else if err != nil {
			all = append(all, err)
		}
	}
	return all
}
