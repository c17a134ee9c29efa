package leviathan

// decodeComposite decodes an array that is made of other arrays, either joined
// end to end or spliced as a multi-array of one string.
func (d *decoder) decodeComposite(dst, src []byte, depth int) (err error) {
	first := src[0]
	if first&0x7F < 2 {
		return corrupt("a composite array has fewer than two parts")
	}
	var buf [0x7F]int
	ends := buf[:1]
	if first < 0x80 {
		ends = buf[:first]
		src, err = d.joinArrays(dst, ends, src[1:], depth)
	} else {
		src, err = d.multiArray(dst, ends, src, depth)
	}
	if err == nil && (ends[len(ends)-1] != len(dst) || len(src) != 0) {
		return corrupt("the parts of a composite array do not add up to its size")
	}
	return err
}

// joinArrays decodes len(ends) arrays one after another into dst, and records
// where each ends.
func (d *decoder) joinArrays(dst []byte, ends []int, src []byte, depth int) (rest []byte, err error) {
	end := 0
	for i := range ends {
		var n int
		if n, src, err = d.array(dst[end:], src, depth); err != nil {
			return nil, err
		}
		end += n
		ends[i] = end
	}
	return src, nil
}

const (
	maxSources    = 63
	maxPieceWidth = 16
)

// multiArray decodes len(ends) strings one after another into dst, which they
// must fit, and records where each ends. The strings are spliced from pieces of
// source arrays, so that similar data can share an entropy table.
func (d *decoder) multiArray(dst []byte, ends []int, src []byte, depth int) (rest []byte, err error) {
	const errCut = corrupt("a multi-array is cut short")
	if len(src) == 0 {
		return nil, errCut
	}
	if src[0] < 0x80 {
		return nil, corrupt("a multi-array has an invalid first byte")
	}
	sourceCount := int(src[0] & maxSources)
	src = src[1:]
	if sourceCount == 0 {
		return d.joinArrays(dst, ends, src, depth)
	}
	defer d.scratch.release(d.scratch.mark())

	var buf [maxSources][]byte
	sources := buf[:sourceCount]
	total := 0
	for i := range sources {
		if sources[i], src, err = d.tempArray(src, len(dst)-total, depth); err != nil {
			return nil, err
		}
		total += len(sources[i])
	}

	if len(src) < 2 {
		return nil, errCut
	}
	header := le16(src)
	list := pieceList{packed: header&0x8000 != 0}
	if list.entries, src, err = d.tempArray(src[2:], total, depth); err != nil {
		return nil, err
	}
	pieces := len(list.entries) - len(ends)
	if pieces <= 0 {
		return nil, errPieces
	}
	if !list.packed {
		if list.widths, src, err = d.tempArray(src, pieces, depth); err != nil {
			return nil, err
		}
	}
	sizeBytes := header & 0x3FFF
	if sizeBytes > len(src) {
		return nil, errCut
	}
	list.sizes = src[:sizeBytes]
	return src[sizeBytes:], list.splice(dst[:total], ends, sources)
}

const errPieces = corrupt("the pieces of a multi-array do not match its sources")

// pieceList says how to cut the sources of a multi-array into its strings.
type pieceList struct {
	entries []byte // source numbers from 1; 0 ends a string
	packed  bool   // each entry has its width in its high 4 bits
	widths  []byte // otherwise, the width for each entry that is not 0
	sizes   []byte // a bit field of each width, from both ends in turn
}

// splice fills dst, which is as long as all sources together.
func (l *pieceList) splice(dst []byte, ends []int, sources [][]byte) error {
	readers := readerPair(l.sizes)
	pos, sizesRead := 0, 0
	for _, source := range l.entries {
		if len(ends) == 0 {
			return errPieces
		}
		size := 0
		if l.packed || source != 0 {
			var width byte
			switch {
			case l.packed:
				source, width = source&15, source>>4
			case sizesRead < len(l.widths) && l.widths[sizesRead] <= maxPieceWidth:
				width = l.widths[sizesRead]
			default:
				return errPieces
			}
			size = readers[sizesRead&1].lead(int(width))
			sizesRead++
		}
		if source == 0 {
			ends[0], ends = pos, ends[1:]
			continue
		}
		if int(source) > len(sources) || size > len(sources[source-1]) {
			return errPieces
		}
		from := &sources[source-1]
		pos += copy(dst[pos:], (*from)[:size])
		*from = (*from)[size:]
	}
	if len(ends) != 0 || pos != len(dst) || !meet(l.sizes, readers[0].pos, readers[1].pos) {
		return errPieces
	}
	return nil
}
