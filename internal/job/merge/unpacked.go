package merge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
)

// needsUnpacking reports whether a named base is an archive of files that cannot be
// written, as PACx 201 and SFAR cannot. Any other that cannot is refused, even if a
// copy of one mod's would do.
func (j *Job) needsUnpacking(ctx context.Context, base *mods.Entry) (bool, error) {
	if base.Archive == nil {
		return false, nil
	}
	archive, err := base.Archive.Open(ctx, j.Runner.Options)
	if err != nil {
		return false, err
	}
	defer archive.Close()
	err = write.Can(archive)
	if errors.Is(err, decompress.ErrUnsupported) && archive.HasMembers() && !archive.IsPackage() && !archive.IsSplitFile() {
		return true, nil
	}
	return false, err
}

// saveUnpacked writes the merged members to the output folder, which then holds no others.
func (m *merging) saveUnpacked(ctx context.Context) ([]Result, error) {
	d, output := m.draft, m.outputs[0]
	if d == nil {
		d = draft.New(m.copyOf.archive)
	}
	stale, err := m.checkUnpacked(ctx, d, output)
	if err != nil {
		return nil, err
	}
	dir, err := safe.Open(output, safe.Options{Force: m.Force})
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	result := m.result(output)
	for _, member := range d.Members() {
		content, err := d.Open(member)
		file := dir.Create(member.Name, -1)
		if err == nil {
			_, err = io.Copy(file, io.NewSectionReader(content, 0, content.Size()))
		}
		if err := file.Finish(errors.Join(err, ctx.Err())); err != nil {
			return nil, fmt.Errorf("%s: %w", dir.Path(member.Name), err)
		}
		result.Files = append(result.Files, dir.Path(member.Name))
	}
	for _, name := range stale {
		if _, err := (&write.Folder{Dir: output, Force: true}).Withdraw(ctx, name, ""); err != nil {
			return nil, err
		}
	}
	return []Result{result}, nil
}

// checkUnpacked refuses a folder that has files, unless they are members and may be
// replaced. It returns the names of those that the merge removes.
func (m *merging) checkUnpacked(ctx context.Context, d *draft.Draft, output string) (stale []string, _ error) {
	if info, err := os.Stat(output); err != nil {
		return nil, nil
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s: is a file; an archive of this format cannot be written, so the output is a folder of its members", output)
	}
	there, err := folder.Scan(ctx, output, folder.Options{})
	if err != nil {
		return nil, err
	}
	isKept := map[string]bool{}
	for _, v := range m.withBase(m.all) {
		if v.archive != nil {
			for _, member := range v.archive.Members() {
				isKept[membername.Fold(member.Name)] = false
			}
		}
	}
	for _, member := range d.Members() {
		isKept[membername.Fold(member.Name)] = true
	}
	var strangers []string
	for _, file := range there.Files {
		switch kept, isMember := isKept[membername.Fold(file.Name)]; {
		case !isMember:
			strangers = append(strangers, file.Path)
		case !m.Force:
			return nil, fmt.Errorf("%s: %w", file.Path, safe.ErrExists)
		case !kept:
			stale = append(stale, file.Name)
		}
	}
	if strangers != nil {
		return nil, fmt.Errorf("%s: is no member of these archives, and would pass for one; name a new folder for the members", plural.Some(strangers))
	}
	return stale, nil
}
