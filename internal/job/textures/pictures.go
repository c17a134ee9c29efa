package textures

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/inputs"
)

// A pictureFile is a PNG or a DDS in a folder of pictures.
type pictureFile struct {
	path string
	part int // which face, layer or slice its name gives, or 0

	mu sync.Mutex
	// kept is set once the picture differs from a texture. Others are let go, since there may be thousands.
	kept *texture.Picture
	// matched is whether any texture has its name, and unchanged whether any looks like it.
	matched, unchanged bool
}

// A shelf is the pictures that are meant for one input or for any, by their folded stems.
type shelf map[string][]*pictureFile

// partSuffix undoes partStem.
var partSuffix = regexp.MustCompile(partMark + `(?:face|layer|slice)(\d{1,5})$`)

// put files a picture under its slash-separated, folded name.
func (s shelf) put(name, path string) *pictureFile {
	file, stem := &pictureFile{path: path}, withoutExtension(name)
	if found := partSuffix.FindStringSubmatch(stem); found != nil && strings.HasSuffix(name, pngExtension) {
		file.part, _ = strconv.Atoi(found[1]) // five digits always fit
		stem = strings.TrimSuffix(stem, found[0])
	}
	s[stem] = append(s[stem], file)
	return file
}

// listFolder shelves the pictures in one folder: those in an input's subfolder for that input, and others for any.
func (im *Import) listFolder(folder string) error {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return fmt.Errorf("--textures needs a folder, and %s is none", folder)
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
			im.files = append(im.files, im.shelves[owner].put(inner, full))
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
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if owner, ok := owners[folder]; ok {
			return owner, name[len(folder)+1:]
		}
	}
	return anyInput, name
}

// readPicture refuses a file of more than limit bytes.
func readPicture(path string, limit int64) (*texture.Picture, error) {
	file, err := inputs.OpenStream(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, min(limit, math.MaxInt64-1)+1))
	if int64(len(data)) > limit {
		return nil, fault.InFile(fault.OverLimit("tables", limit, "takes at least %d bytes", len(data)), path)
	}
	return texture.NewPicture(path, data), err
}

// differsFrom reports whether the picture is not what would be written for a texture.
func (f *pictureFile) differsFrom(ctx context.Context, t *texture.Texture, limit int64) (differs bool, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.matched = true
	picture := f.kept
	if picture == nil {
		// A named pipe that lies in the folder would wait for a writer.
		if info, err := os.Stat(f.path); err == nil && !ospath.IsFile(info.Mode()) {
			return false, fmt.Errorf("%s: is not a file", f.path)
		}
		if picture, err = readPicture(f.path, limit); err != nil {
			return false, err
		}
	}
	same, err := t.Matches(ctx, picture, f.part)
	if same {
		f.unchanged = true
	} else {
		f.kept = picture
	}
	return !same, err
}
