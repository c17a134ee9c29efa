package stream

import (
	"math"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/internal/parse/schema"
)

// Uncounted is the count of a list that goes on to the end, or until a condition.
const Uncounted = math.MinInt64

// Items is a list of a lazy stream. It keeps where its items start, and parses
// one anew whenever it is asked for. If all have one size, it knows that without
// reading any; otherwise it skims them once, which keeps no values and no marks.
type Items struct {
	s     *kaitai.Stream
	r     *reader
	owner any
	field *schema.Field
	start int64
	depth int64 // at which its owner was read
	count int   // as declared, or -1

	isEven    bool          // item i is at start + i*ItemSize
	isSkimmed bool          // ends and the failure are known
	ends      []int64       // of each item, the damaged one included
	spareBits map[int]uint8 // before each item that starts within a byte

	failure     error
	failedItem  int // or -1 if the list as a whole is at fault
	failedStart int64
}

// ItemsOf returns the list that a lazy stream left in a field, or nil if it is empty.
func ItemsOf(marks *schema.Marks, field int) *Items {
	if marks == nil || marks.Lazy == nil {
		return nil
	}
	items, _ := marks.Lazy[field].(*Items)
	return items
}

// IsLazy reports whether to call Defer in place of a list's loop.
func (f *Frame) IsLazy() bool { return f.r.Lazy }

// Defer steps over the list that was touched last, and leaves its [Items] in the marks.
func (f *Frame) Defer(owner any, count int64) error {
	if count <= 0 && count != Uncounted {
		return nil
	}
	if err := f.checkCount(count); err != nil {
		return err
	}
	field := &f.typ.Fields[f.field]
	size, used := field.List.ItemSize, field.List.Used
	l := &Items{s: f.s, r: f.r, owner: owner, field: field, start: f.r.pos, depth: f.r.depth, count: int(max(count, -1))}
	l.noteBits(0)
	l.isEven = size >= 0 && count > 0 && count*size <= f.Left()
	if f.r.Record || field.Reaches {
		marks := f.ownMarks()
		if marks.Lazy == nil {
			marks.Lazy = make([]any, len(marks.Fields))
		}
		marks.Lazy[f.field] = l
	}
	if field.Load != nil && !used {
		return nil // nothing follows an instance, so its end can wait
	}
	if used || !l.isEven {
		l.skim(used, nil)
	}
	l.seek(l.Len())
	if l.failure != nil {
		f.item, f.start = l.failedItem, l.failedStart
	}
	return l.failure
}

// Start returns where the list starts, without a skim.
func (l *Items) Start() int64 { return l.r.origin + l.start }

// IsLonger reports whether the list claims more than n items. That takes no skim, if it has a count.
func (l *Items) IsLonger(n int) bool { return l.count > n || l.count < 0 && l.Len() > n }

// Len counts the items up to the first damaged one that is known of.
func (l *Items) Len() int {
	if l.isEven && !l.isSkimmed {
		return l.count
	}
	l.FindDamage()
	return len(l.ends)
}

// Range returns the bytes of the items [from, to).
func (l *Items) Range(from, to int) schema.Range {
	span := schema.Range{Start: l.r.origin + l.startOf(from), End: l.r.origin + l.startOf(to)}
	if l.field.Coding.Bits > 0 && from < to && l.spareBits[from] > 0 {
		span.Start--
	}
	return span
}

// noteBits is called at the start of item i.
func (l *Items) noteBits(i int) {
	if bits := l.r.spareBits(); bits > 0 {
		if l.spareBits == nil {
			l.spareBits = map[int]uint8{}
		}
		l.spareBits[i] = bits
	}
}

func (l *Items) seek(i int) { l.r.moveTo(cursor{l.startOf(i), l.spareBits[i]}) }

func (l *Items) startOf(i int) int64 {
	if i == 0 || l.isEven && !l.isSkimmed {
		return l.start + int64(i)*l.field.List.ItemSize
	}
	return l.ends[i-1]
}

// FindDamage skims the list, unless that has been done. Until then, a list whose
// items have one size is taken to be sound.
func (l *Items) FindDamage() {
	if !l.isSkimmed {
		l.skim(false, nil)
	}
}

// Err returns why the list breaks off, as far as that is known. Its path starts at the list's id.
func (l *Items) Err() error {
	if l.failure == nil {
		return nil
	}
	return locate(l.failure, l.field, l.failedItem, l.r.origin+l.failedStart)
}

// Item parses an item below Len, with marks. ok is false if the list turns out
// to break off before it.
func (l *Items) Item(i int) (value any, ok bool) {
	r := l.r
	home, budget := r.cursor(), r.left
	if l.isSkimmed {
		r.left = math.MaxInt64 / 2 // the skim has paid for it
	}
	l.seek(i)
	item := schema.Item{Index: i}
	err := l.read(&item)
	r.moveTo(home)
	if l.isSkimmed {
		r.left = budget
	} else if err != nil {
		l.FindDamage()
	}
	return item.Value, i < l.Len()
}

// Each calls visit with each item up to a damaged one. The item has no marks yet and is only valid
// during the call. It is several times as fast as Item.
func (l *Items) Each(visit func(i int, value any) bool) {
	if !l.isSkimmed && !l.isEven {
		l.skim(false, visit)
	} else {
		l.Some(0, l.Len(), visit)
	}
}

// Some is Each for the items [from, to).
func (l *Items) Some(from, to int, visit func(i int, value any) bool) {
	defer l.r.moveTo(l.r.cursor())
	var item schema.Item
	for item.Index = from; item.Index < to; item.Index++ {
		l.seek(item.Index)
		if l.readUnmarked(&item) != nil || !visit(item.Index, item.Value) {
			return
		}
		l.recycle(&item)
	}
}

// skim reads every item, to learn where it ends. It goes on even when visit has had enough.
func (l *Items) skim(keep bool, visit func(i int, value any) bool) {
	r := l.r
	defer r.moveTo(r.cursor())
	l.isSkimmed, l.ends = true, make([]int64, 0, max(min(int64(l.count), r.size-l.start), 0))
	item := schema.Item{Keep: keep}
	for l.seek(0); item.Index != l.count && !item.Last; item.Index++ {
		start := r.pos
		if l.field.List.ToEnd && r.isAtEnd() {
			return
		}
		if int64(item.Index) == r.MaxItems {
			l.ends, l.failure, l.failedItem, l.failedStart = nil, r.tooManyItems(), -1, l.start
			return
		}
		err := l.readUnmarked(&item)
		end := r.cursor()
		l.noteBits(item.Index + 1)
		if err == nil || item.Value != nil {
			l.ends = append(Room(l.ends), end.pos)
		}
		if visit != nil && err == nil && !visit(item.Index, item.Value) {
			visit = nil
		}
		if err != nil {
			l.failure, l.failedItem, l.failedStart = err, item.Index, start
			return
		}
		r.moveTo(end)
		if !keep {
			l.recycle(&item)
		}
	}
}

func (l *Items) read(item *schema.Item) error {
	item.Value = nil
	if l.field.List.MayBeEmpty {
		if err := l.r.spend(); err != nil {
			return err
		}
	}
	depth := l.r.depth
	l.r.depth = l.depth
	err := l.field.List.Read(l.owner, l.s, item)
	l.r.depth = depth
	return err
}

func (l *Items) readUnmarked(item *schema.Item) error {
	wasRecording := l.r.Record
	l.r.Record = false
	err := l.read(item)
	l.r.Record = wasRecording
	return err
}

// recycle lets the next item take over the memory of this one, and of the marks that a visit gave it.
func (l *Items) recycle(item *schema.Item) {
	item.Spare = item.Value
	if !l.field.Reaches {
		return
	}
	if t := schema.Of(item.Value); t != nil && t.Marks(item.Value) != nil {
		l.r.spare = t.Marks(item.Value)
	}
}
