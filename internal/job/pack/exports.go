package pack

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/write/feed"
)

// keepsExports refuses to add or remove any, since other data holds their numbers.
func (j *job) keepsExports(added []*folder.File) error {
	var refusals []error
	for _, file := range added {
		err := fmt.Errorf("%s: is no export of %s, and none can be added from a file; give it the path that it was extracted to", file.Path, j.Original)
		refusals = append(refusals, fault.WithOption(err, "exclude", "leaves it out"))
	}
	if removed := j.draft.Removed(); len(removed) > 0 {
		refusals = append(refusals, fault.With(fmt.Errorf("%s: lacks %s, and no export can be removed from a package", j.Dir, someMembers(removed)), updateWay))
	}
	return errors.Join(refusals...)
}

// addMovedExports counts an export as the same as its file if it has only moved
// since that was extracted, as when a folder is packed over its package twice. The
// file's offsets into the package are then the stale ones.
func (j *job) addMovedExports(ctx context.Context, same map[*decompress.Member]bool) error {
	limits := j.Reading.Limits.WithDefaults()
	for _, m := range j.original.Members() {
		content := j.replacing[m]
		if content == nil || same[m] || content.Size() != m.Size || m.Size > limits.Tables {
			continue
		}
		export, err := j.draft.Bytes(ctx, m, limits)
		if errors.Is(err, decompress.ErrCorrupt) {
			continue // and the file mends it
		} else if err != nil {
			return err
		}
		file := make([]byte, m.Size)
		if err := feed.ReadAt(content, file, 0); err != nil {
			return err
		}
		if differsOnlyInOffsets(m, export, file) {
			same[m] = true
		}
	}
	return nil
}

// differsOnlyInOffsets reports whether all that differs is offsets. One
// points just past itself. Those of a shader cache point further on, and have all
// moved by the same distance.
func differsOnlyInOffsets(m *decompress.Member, export, file []byte) bool {
	const size = 4
	var distance uint32
	// offsetAround returns the end of the offset that has byte i in it, or 0.
	offsetAround := func(i int) int {
		for end := max(i+1, size); end <= min(i+size, len(export)); end++ {
			now, then := binary.LittleEndian.Uint32(export[end-size:]), binary.LittleEndian.Uint32(file[end-size:])
			target := int64(now) - m.Offset()
			if target == int64(end) {
				return end
			}
			if m.Class == "ShaderCache" && target > int64(end) && target <= m.Size && (distance == 0 || now-then == distance) {
				distance = now - then
				return end
			}
		}
		return 0
	}
	for i := 0; i < len(export); {
		if export[i] == file[i] {
			i++
			continue
		}
		i = offsetAround(i)
		if i == 0 {
			return false
		}
	}
	return true
}
