package write

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/write/draft"
)

// A Folder is where one run writes changed files, under their names in the game.
// Names are slash-separated and match whatever their case. No link leads a write
// out of it, and a rerun leaves no change in it that has been undone. It is safe
// for concurrent use.
type Folder struct {
	Dir string
	// Force lets Withdraw remove a file.
	Force bool
	// Anyway lets a rerun keep the earlier outputs that it says nothing of.
	Anyway bool
	// Warn, if set, is told of the earlier outputs that are kept.
	Warn func(error)

	speller    ospath.Speller
	neighbours splitUsers
}

// Path returns where the file of a name belongs.
func (f *Folder) Path(name string) (string, error) {
	name = f.speller.Spell(f.Dir, name)
	place := filepath.Join(f.Dir, filepath.FromSlash(name))
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", fmt.Errorf("%s: lies outside the output folder %s", place, f.Dir)
	}
	root, err := os.OpenRoot(ospath.Folder(f.Dir))
	if errors.Is(err, fs.ErrNotExist) {
		return place, nil
	} else if err != nil {
		return "", err
	}
	defer root.Close()
	// A Root follows a link only as far as it stays inside, Windows' junctions included.
	if _, err := root.Stat(name); err == nil || errors.Is(err, fs.ErrNotExist) {
		return place, nil
	}
	for part := name; part != "."; part = path.Dir(part) {
		if _, err := root.Readlink(part); err == nil {
			return "", fmt.Errorf("%s: is a link, which would lead the write out of %s; remove it, or name where it leads as the output",
				filepath.Join(f.Dir, filepath.FromSlash(part)), f.Dir)
		}
	}
	return place, nil // writing it reports what is wrong
}

// Stage is the function of that name for a file of the folder.
func (f *Folder) Stage(ctx context.Context, d *draft.Draft, name string, o Options) (*Staged, error) {
	place, err := f.Path(name)
	if err != nil {
		return nil, err
	}
	s, err := stageDraft(ctx, d, place, o, &f.neighbours)
	if err == nil {
		s.removesStale = !s.out.InPlace
	}
	return s, err
}

// Check is called before anything is written. asked has the names that the run
// will write or withdraw, and unasked those of the game's other files.
//
// An earlier output among the unasked may be other work, or a change that has been
// taken out of the requests. Nothing on disk tells which. So it stays if the run
// only adds files, and a run that replaces any is refused.
func (f *Folder) Check(asked, unasked []string) error {
	var refusals []error
	isRerun := false
	for _, name := range asked {
		place, err := f.Path(name)
		if err != nil && !slices.ContainsFunc(refusals, func(other error) bool { return other.Error() == err.Error() }) {
			refusals = append(refusals, err)
		}
		isRerun = isRerun || isFile(place)
	}
	var earlier []string
	for _, name := range unasked {
		if place, _ := f.Path(name); isFile(place) {
			earlier = append(earlier, place)
		}
	}
	switch {
	case refusals != nil || earlier == nil:
		return errors.Join(refusals...)
	case isRerun && !f.Anyway:
		return fault.WithOption(fmt.Errorf("%s: is left from an earlier run, and this one says nothing of it; delete it if its change is undone", plural.Some(earlier)), "anyway", "keeps it")
	case !f.Anyway && f.Warn != nil:
		f.Warn(fmt.Errorf("%s: is kept from an earlier run", plural.Some(earlier)))
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// Withdraw removes what an earlier run wrote for a file that no longer differs from
// its original, with its split files. It returns the path, or "" if nothing was
// removed. The original itself stays, and so does a plain copy of it.
func (f *Folder) Withdraw(ctx context.Context, name, original string) (string, error) {
	return f.WithdrawIf(ctx, name, original, func(place string) error {
		return fault.WithOption(fmt.Errorf("%s: holds a change that this run does not make", place), "force", "removes it")
	})
}

// WithdrawIf is Withdraw, but without Force it asks mayRemove.
func (f *Folder) WithdrawIf(ctx context.Context, name, original string, mayRemove func(path string) error) (string, error) {
	place, err := f.Path(name)
	if err != nil {
		return "", err
	}
	if _, err := safe.Recover(ctx, place); err != nil || !isFile(place) {
		return "", err
	}
	splits := folder.SplitFiles(place)
	isCopy := hasSameBytes(place, original) && !slices.ContainsFunc(splits, func(split string) bool {
		return !hasSameBytes(split, original+strings.TrimPrefix(split, place))
	})
	if isCopy {
		return "", nil
	}
	if !f.Force {
		if err := mayRemove(place); err != nil {
			return "", err
		}
	}
	set, err := safe.Begin(ctx, place)
	if err != nil {
		return "", err
	}
	defer set.Discard()
	splits = slices.DeleteFunc(splits, func(split string) bool { return len(f.neighbours.usersOf(split, place)) > 0 })
	return place, set.Remove(append([]string{place}, splits...))
}

func hasSameBytes(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil || errB != nil || infoA.Size() != infoB.Size() {
		return false
	}
	if os.SameFile(infoA, infoB) {
		return true
	}
	sumA, sumB := sha256.New(), sha256.New()
	_, errA = io.Copy(sumA, folder.FileAt(a, infoA).Content())
	_, errB = io.Copy(sumB, folder.FileAt(b, infoB).Content())
	return errA == nil && errB == nil && bytes.Equal(sumA.Sum(nil), sumB.Sum(nil))
}
