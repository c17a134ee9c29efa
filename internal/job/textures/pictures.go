package textures

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/inputs"
)

// A pictureFile is a PNG or a DDS in a folder of pictures.
type pictureFile struct {
	*texture.Picture     // its Name is its path
	part             int // which face, layer or slice its name gives, or 0
	// matched is whether any texture has its name, and unchanged whether any looks like it.
	matched, unchanged atomic.Bool
}

// A shelf is the pictures that are meant for one input or for any, by their folded stems.
type shelf map[string][]*pictureFile

// put files a picture under its slash-separated, folded name.
func (s shelf) put(name string, picture *texture.Picture) *pictureFile {
	file, stem := &pictureFile{Picture: picture}, withoutExtension(name)
	if strings.HasSuffix(name, pngExtension) {
		stem, file.part = texture.SplitPart(stem)
	}
	s[stem] = append(s[stem], file)
	return file
}

// listFolder shelves the pictures in one folder: those in an input's subfolder for that input, and others for any.
func (im *Import) listFolder(folder string) error {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return fmt.Errorf("%s: is not a folder of pictures", folder)
	}
	owners := map[string]string{} // the inputs' paths, by their folded subfolders
	if im.Many {
		for i, subfolder := range archiveFolders(folder, im.Archives, true) {
			owners[membername.Fold(subfolder)] = im.Archives[i].Path
		}
	}
	var others []string
	before := len(im.files)
	err := fs.WalkDir(os.DirFS(ospath.Folder(folder)), ".", func(name string, entry fs.DirEntry, err error) error {
		full, folded := filepath.Join(folder, filepath.FromSlash(name)), membername.Fold(name)
		switch extension := path.Ext(folded); {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case entry.IsDir():
		case extension != ddsExtension && extension != pngExtension || strings.HasPrefix(entry.Name(), macOSCompanion):
			others = append(others, full)
		default:
			owner, inner := ownerOf(folded, owners)
			if im.shelves[owner] == nil {
				im.shelves[owner] = shelf{}
			}
			picture := im.pictureAt(full)
			picture.WasExported = true
			im.files = append(im.files, im.shelves[owner].put(inner, picture))
		}
		return im.ctx.Err()
	})
	if err == nil && len(im.files) == before {
		err = fmt.Errorf("%s: has no .png or .dds file", folder)
	}
	if err == nil && len(others) > 0 {
		im.warn(fmt.Errorf("%s: %s passed over as neither PNG nor DDS: %s", folder, plural.Count(len(others), "file"), plural.Some(others)))
	}
	return err
}

// macOSCompanion begins the name of a file in which macOS keeps another's attributes.
const macOSCompanion = "._"

// anyInput owns the pictures that lie in no input's subfolder.
const anyInput = ""

// ownerOf returns the input whose subfolder has a picture, and the picture's name within that.
func ownerOf(name string, owners map[string]string) (owner, inner string) {
	stem, _ := texture.SplitPart(withoutExtension(name))
	if loose, ok := owners[stem+ddsExtension]; ok {
		return loose, path.Base(name)
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if owner, ok := owners[folder]; ok {
			return owner, name[len(folder)+1:]
		}
	}
	return anyInput, name
}

// pictureAt returns a picture that is read each time it is used, since there may be thousands.
func (im *Import) pictureAt(path string) *texture.Picture {
	return &texture.Picture{Name: path, Store: im.encodings.store, Load: func() ([]byte, error) {
		// A named pipe would wait for a writer.
		if info, err := os.Stat(path); err == nil && !ospath.IsFile(info.Mode()) {
			return nil, fmt.Errorf("%s: is not a file", path)
		}
		return readFile(path, im.Options.Limits.Tables)
	}}
}

// readFile refuses a file or a stream of more than limit bytes.
func readFile(path string, limit int64) ([]byte, error) {
	file, err := inputs.OpenStream(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var data bytes.Buffer
	if info, err := os.Stat(path); err == nil && info.Size() <= min(limit, math.MaxInt32/2) {
		data.Grow(int(info.Size()) + bytes.MinRead)
	}
	size, err := data.ReadFrom(io.LimitReader(file, min(limit, math.MaxInt64-1)+1))
	if size > limit {
		return nil, fault.InFile(fault.OverLimit("tables", limit, "takes at least %d bytes", size), path)
	}
	return data.Bytes(), err
}
