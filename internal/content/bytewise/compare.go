// Package bytewise compares and merges bytes whose layout is not known.
package bytewise

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"iter"

	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/feed"
)

// Content is the bytes of a member or a file.
type Content = draft.Content

// chunkSize is a whole number of words.
const chunkSize = 256 << 10

// A Chunk is the same range of several contents.
type Chunk struct {
	Offset int64
	Data   [][]byte
}

// Chunks reads contents side by side, up to the end of the shortest. It reuses the buffers.
func Chunks(ctx context.Context, contents ...Content) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		size := contents[0].Size()
		for _, content := range contents {
			size = min(size, content.Size())
		}
		chunk := Chunk{Data: make([][]byte, len(contents))}
		for i := range contents {
			chunk.Data[i] = make([]byte, min(size, chunkSize))
		}
		for ; chunk.Offset < size; chunk.Offset += chunkSize {
			err := ctx.Err()
			for i, content := range contents {
				chunk.Data[i] = chunk.Data[i][:min(size-chunk.Offset, chunkSize)]
				err = cmp.Or(err, feed.ReadAt(content, chunk.Data[i], chunk.Offset))
			}
			if !yield(chunk, err) || err != nil {
				return
			}
		}
	}
}

// Equal reports whether two contents have the same bytes.
func Equal(ctx context.Context, a, b Content) (bool, error) {
	if a.Size() != b.Size() {
		return false, nil
	}
	for chunk, err := range Chunks(ctx, a, b) {
		if err != nil || !bytes.Equal(chunk.Data[0], chunk.Data[1]) {
			return false, err
		}
	}
	return true, nil
}

// A Range is the bytes from Start up to, and not including, End.
type Range struct{ Start, End int64 }

func (r Range) String() string {
	if r.End-r.Start == 1 {
		return fmt.Sprint("byte ", r.Start)
	}
	return fmt.Sprintf("bytes %d-%d", r.Start, r.End-1)
}

// Ranges are the places where something differs, in order.
type Ranges []Range

// Add takes in a range that lies after all others. It joins those that are less than
// a word apart, and lets the last of many grow over all that follows.
func (r *Ranges) Add(start, end int64) {
	const most = 32
	if n := len(*r); n == most || n > 0 && start-(*r)[n-1].End < wordSize {
		(*r)[n-1].End = end
	} else {
		*r = append(*r, Range{start, end})
	}
}

// A Difference is a range of the new content that is not as the old one.
type Difference struct {
	// Range is empty where bytes were only taken out.
	Range
	// Place spells the range, by the longer of its two versions.
	Place string
	// Old and New are the first bytes in hex, or nil where there are none.
	Old, New *string
}

// Compare returns the ranges that differ. If the sizes do, that is the one range
// between what the contents begin and end with alike.
func Compare(ctx context.Context, old, new Content) (found []Difference, err error) {
	growth := new.Size() - old.Size()
	var ranges Ranges
	if growth == 0 {
		ranges, err = differingRanges(ctx, old, new, false)
	} else {
		ranges, err = differingMiddle(ctx, old, new)
	}
	if err != nil {
		return nil, err
	}
	for _, r := range ranges {
		d := Difference{Range: r, Place: Range{r.Start, max(r.End, r.End-growth)}.String()}
		if d.Old, err = excerpt(old, Range{r.Start, r.End - growth}); err != nil {
			return nil, err
		}
		if d.New, err = excerpt(new, r); err != nil {
			return nil, err
		}
		found = append(found, d)
	}
	return found, nil
}

// differingRanges compares up to the end of the shorter content.
func differingRanges(ctx context.Context, old, new Content, onlyFirst bool) (ranges Ranges, _ error) {
	for chunk, err := range Chunks(ctx, old, new) {
		if err != nil {
			return nil, err
		}
		a, b := chunk.Data[0], chunk.Data[1]
		if bytes.Equal(a, b) {
			continue
		}
		for i := range a {
			if a[i] != b[i] {
				ranges.Add(chunk.Offset+int64(i), chunk.Offset+int64(i)+1)
			}
		}
		if onlyFirst {
			break
		}
	}
	return ranges, nil
}

// differingMiddle returns one range of new, which is empty where bytes were only taken out.
func differingMiddle(ctx context.Context, old, new Content) (Ranges, error) {
	shorter := min(old.Size(), new.Size())
	head, err := differingRanges(ctx, old, new, true)
	if err != nil {
		return nil, err
	}
	start := shorter
	if len(head) > 0 {
		start = head[0].Start
	}
	rest := shorter - start
	tail, err := differingRanges(ctx, io.NewSectionReader(old, old.Size()-rest, rest), io.NewSectionReader(new, new.Size()-rest, rest), false)
	end := new.Size() - rest
	if len(tail) > 0 {
		end += tail[len(tail)-1].End
	}
	return Ranges{{start, end}}, err
}

// excerpt spells the beginning of a range in hex. It is nil for an empty one.
func excerpt(content Content, r Range) (*string, error) {
	const shown = 16
	if r.Start == r.End {
		return nil, nil
	}
	data := make([]byte, min(r.End-r.Start, shown))
	err := feed.ReadAt(content, data, r.Start)
	text := hex.EncodeToString(data)
	if r.End-r.Start > shown {
		text += "..."
	}
	return &text, err
}
