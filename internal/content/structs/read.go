package structs

import (
	"cmp"
	"slices"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/format/bina"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/stream"
)

// maxNesting is how deep arrays may lie within arrays.
const maxNesting = 32

// A Splitter cuts the body of a member into blocks. No size is stored, so a block
// runs to where the next thing starts: give it every start, and then take each.
type Splitter struct {
	// HasEmptyArrays takes a pointer into the body with a count of 0 for an array, and not for damage.
	HasEmptyArrays bool
	// IsShared says that some bytes were taken twice. A change to them cannot be made in place.
	IsShared bool

	frame    *bina.File
	body     []byte
	pointers []bina.Pointer
	starts   []int
	// taken has the number of bytes that were taken at each start. It is nil until the first are.
	taken  []int
	budget int64
}

// NewSplitter returns the splitter of a member.
func NewSplitter(frame *bina.File) (*Splitter, error) {
	pointers, err := frame.Pointers()
	const maxCopies = 4
	return &Splitter{frame: frame, body: frame.Body, pointers: pointers, starts: []int{0, len(frame.Body)}, budget: maxCopies * int64(len(frame.Body))}, err
}

// Start notes where a record or a block starts.
func (s *Splitter) Start(at uint64) { s.starts = append(s.starts, int(min(at, uint64(len(s.body))))) }

// FindArrays ends the starts with those of the arrays, which are the pointers into
// the body that isRecord does not know as part of a record.
func (s *Splitter) FindArrays(isRecord func(at int) bool) {
	for _, p := range s.pointers {
		if !isRecord(p.At) && s.count(p) > 0 {
			s.Start(p.To)
		}
	}
	slices.Sort(s.starts)
	s.starts = slices.Compact(s.starts)
	s.taken = make([]int, len(s.starts))
}

// count returns the number of elements that a pointer leads to, or -1 if it is no array's.
func (s *Splitter) count(p bina.Pointer) int {
	if p.To == 0 || p.To > uint64(len(s.body)) || p.At+arraySize > len(s.body) {
		return -1
	}
	if count := le.Uint64(s.body[p.At+countAt:]); count <= uint64(len(s.body))-p.To {
		return int(count)
	}
	return -1
}

// Record takes size bytes at a start, for something that a spec has read.
func (s *Splitter) Record(at uint64, size int) ([]byte, error) {
	i, room := s.room(at)
	if size > room {
		return nil, corruptAt(at, "found %d bytes before the next record, but expected at least %d", room, size)
	}
	if size == 0 {
		return nil, nil
	}
	s.IsShared, s.taken[i] = s.IsShared || s.taken[i] > 0, max(s.taken[i], size)
	if s.budget -= int64(size); s.budget < 0 {
		return nil, corruptAt(at, "many pointers lead to the same bytes")
	}
	return s.body[at:][:size:size], nil
}

// room returns the index of a start, and the number of bytes up to the next.
func (s *Splitter) room(at uint64) (i, size int) {
	if at >= uint64(len(s.body)) {
		return 0, 0
	}
	i, _ = slices.BinarySearch(s.starts, int(at))
	return i, s.starts[i+1] - s.starts[i]
}

// Block takes all from a start to the next.
func (s *Splitter) Block(at uint64) (*Block, error) { return s.block(at, 0) }

func (s *Splitter) block(at uint64, depth int) (*Block, error) {
	if depth > maxNesting {
		return nil, corruptAt(at, "arrays lie more than %d deep within arrays", maxNesting)
	}
	_, size := s.room(at)
	data, err := s.Record(at, size)
	if err != nil || size == 0 {
		return &Block{}, err
	}
	if s.IsShared {
		data = slices.Clip(slices.Clone(data))
	}
	b, start := &Block{Data: data}, int(at)
	first, _ := slices.BinarySearchFunc(s.pointers, start, func(p bina.Pointer, at int) int { return cmp.Compare(p.At, at) })
	free := start // the end of the last link
	for _, p := range s.pointers[first:] {
		if p.At >= start+size {
			break
		}
		l, err := s.link(p, depth)
		if err != nil {
			return nil, err
		}
		if l.at = p.At - start; p.At < free || l.at+l.size() > size || l.at%bina.PointerSize != 0 {
			return nil, corruptAt(uint64(p.At), "found a pointer that overlaps another value, or the end of its struct")
		}
		b.links, free = append(b.links, l), p.At+l.size()
	}
	return b, nil
}

func (s *Splitter) link(p bina.Pointer, depth int) (l link, err error) {
	switch count := s.count(p); {
	case p.IsString:
		text, err := s.frame.Text(p)
		return link{kind: toString, text: text, mayBeArray: count == 0}, err
	case p.To == 0:
		return link{kind: toNothing}, nil
	case count < 0, count == 0 && !s.HasEmptyArrays:
		return link{kind: stray, mayBeArray: count == 0}, nil
	case count == 0:
		return link{kind: toArray, elements: &Block{}}, nil
	default:
		l = link{kind: toArray, count: count}
	}
	if l.elements, err = s.block(p.To, depth+1); err == nil && l.count > len(l.elements.Data) {
		err = corruptAt(uint64(p.At), "found an array of %d elements in %d bytes", l.count, len(l.elements.Data))
	}
	return l, err
}

func (l *link) size() int {
	if l.kind == toArray {
		return arraySize
	}
	return bina.PointerSize
}

// Leftover says why writing the records and blocks again would lose something, or is nil.
func (s *Splitter) Leftover() error {
	for i, start := range s.starts[:len(s.starts)-1] {
		rest := s.body[start+s.taken[i] : s.starts[i+1]]
		if at := slices.IndexFunc(rest, func(b byte) bool { return b != 0 }); at >= 0 {
			return fault.Unsupported("cannot be rewritten without loss: the byte at 0x%X belongs to no record that is known", bina.HeaderSize+start+s.taken[i]+at)
		}
	}
	return nil
}

func corruptAt(at uint64, format string, args ...any) error {
	return fault.At(fault.Corrupt(format, args...), "body", bina.HeaderSize+int64(at))
}

// A Header is the REF2 header that stands before a struct in Shadow Generations.
type Header struct {
	Data []byte
	// Hash changes with the layout of the struct.
	Hash uint32
}

// ReadHeader returns the header that data starts with, or nil.
func ReadHeader(data []byte) *Header {
	parsed := fragment.NewRef2Header()
	if parsed.Read(stream.FromBytes(data, stream.Options{}), nil, parsed) != nil {
		return nil
	}
	return &Header{Data: data[:HeaderSize], Hash: parsed.Hash}
}

// Word spells the hash, and gives "none" for a nil Header.
func (h *Header) Word() string {
	if h == nil {
		return "none"
	}
	return SpellWord(uint64(h.Hash))
}
