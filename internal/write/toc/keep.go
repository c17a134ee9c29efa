package toc

import (
	"bytes"
	"context"
	"fmt"

	"example.com/kdump/internal/write/output"
)

// Keep holds the tables around an output against its new size. If the output asks
// for it, they are updated as part of its set; otherwise the user is told to.
func Keep(ctx context.Context, out *output.Output, size int64) error {
	file, tables := out.Main().Path, Around(out.Main().Path)
	isListed := false
	for _, table := range tables {
		entry, err := Find(table, file)
		switch {
		case err != nil && out.TOC:
			return err
		case err != nil:
			out.Warn(err)
		case entry == nil:
			continue
		case out.TOC && !bytes.Equal(entry.Updated(size), entry.table):
			if err := update(ctx, out, table, size); err != nil {
				return err
			}
		case !out.TOC && size > entry.Size:
			out.Warn(fmt.Errorf("%s: its %d bytes outgrow the %d of its entry in %s, which can crash the game; --toc updates the entry", file, size, entry.Size, table))
		}
		isListed = true
	}
	switch {
	case isListed:
	case len(tables) > 0 && (out.TOC || out.Main().Old == nil):
		out.Warn(fmt.Errorf("%s: has no entry in %s, and kdump adds none; before the game can load it, rebuild the table with a mod manager's AutoTOC", file, tables[0]))
	case out.TOC:
		out.Warn(fmt.Errorf("%s: no folder above it has a %s to update", file, Name))
	}
	return nil
}

func update(ctx context.Context, out *output.Output, table string, size int64) error {
	staged, err := out.Shared(ctx, table)
	if err != nil {
		return err
	}
	// Another run may have changed the table before it was ours.
	entry, err := Find(table, out.Main().Path)
	if err != nil {
		return err
	}
	if entry == nil {
		return fmt.Errorf("%s: changed while it was being read; try again", table)
	}
	_, err = staged.WriteAt(entry.Updated(size), 0)
	return err
}
