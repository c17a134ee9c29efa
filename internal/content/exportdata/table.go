package exportdata

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/decimal"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/parsed"
)

// A table is a 2DA: the labels of its rows, which are a property, with its binary data.
type table struct {
	isNumbered, isSparse bool
	columns              []*heading
	rows                 []*row
}

// A heading names a column or a row.
type heading struct {
	text string
	// key is the text, with a number if an earlier heading has that too.
	key    string
	stored any // of a row as in its property, and of a column its bytes
}

type row struct {
	heading
	cells map[string]cell // by the column's key
}

// A cell that is absent is empty.
type cell struct {
	kind   cellKind
	text   string
	stored []byte // without the kind
}

// A cellKind is as in the spec.
type cellKind uint8

const (
	intCell cellKind = iota
	nameCell
	floatCell
)

var cellTypes = [...]string{intCell: "int32", nameCell: "name", floatCell: "float32"}

func (t *table) labelProperty() string {
	if t.isNumbered {
		return "m_lstRowNumbers"
	}
	return "m_sRowLabel"
}

// readTable returns nil unless the export is a 2DA whose cells all have a row and a column.
func (d *document) readTable(ctx context.Context) *table {
	class := d.layouts.Class(d.Ref)
	if !strings.HasPrefix(class, "Bio2DA") || d.unlaid != nil {
		return nil
	}
	t := &table{isNumbered: class == "Bio2DANumberedRows"}
	e := props.ReaderOf(d.File).Read(ctx, d.part.Member, d.Data)
	labels, _ := props.Find(e.Properties, t.labelProperty()).(*props.Array)
	if e.Err != nil || !d.readLabels(t, labels) || d.values != nil && !d.readCells(t, d.values.Top().Get("body")) {
		return nil
	}
	return t
}

func (d *document) readLabels(t *table, labels *props.Array) (ok bool) {
	seen := map[string]int{}
	for i := 0; labels != nil && i < labels.Count; i++ {
		var label any
		switch size := labels.ElementSize(); { // without the class package, the array has no type
		case labels.Elements != nil:
			label = labels.Elements[i]
		case t.isNumbered && size == props.WordSize:
			label = labels.Raw.Word(i)
		case !t.isNumbered && size == 2*props.WordSize:
			text, isName := d.objects.Name(uint32(labels.Raw.Word(2*i)), 0)
			if isName {
				label = props.Name{Text: text, Number: int32(labels.Raw.Word(2*i + 1))}
			}
		}
		_, isNumber := label.(int64)
		if _, isName := label.(props.Name); t.isNumbered && !isNumber || !t.isNumbered && !isName {
			return false
		}
		t.rows = append(t.rows, &row{newHeading(d.objects.Text(label), label, seen), map[string]cell{}})
	}
	return true
}

func newHeading(text string, stored any, seen map[string]int) heading {
	h := heading{text, text, stored}
	for seen[strings.ToLower(h.key)] > 0 {
		seen[strings.ToLower(text)]++
		h.key = text + "#" + strconv.Itoa(seen[strings.ToLower(text)])
	}
	seen[strings.ToLower(h.key)] = 1
	return h
}

func (d *document) readCells(t *table, body parsed.Value) (ok bool) {
	data, seen := body.Any.(*fragment.Pcc2da), map[string]int{}
	for i, column := range data.Columns {
		name := body.Get("columns").Item(i).Get("name")
		h := newHeading(d.nameText(column.Name), d.Data[name.Start:name.End], seen)
		if t.columns = append(t.columns, &h); int64(column.Index) != int64(i) {
			return false
		}
	}
	put := func(position int64, v parsed.Value) bool {
		if position >= int64(len(t.rows))*int64(len(t.columns)) {
			return false
		}
		cells, key := t.rows[position/int64(len(t.columns))].cells, t.columns[position%int64(len(t.columns))].key
		_, isTaken := cells[key]
		cells[key] = d.cellOf(v)
		return !isTaken
	}
	dense, sparse := body.Get("dense"), body.Get("sparse")
	for i := range dense.Len() {
		if !put(int64(i), dense.Item(i)) {
			return false
		}
	}
	for i, placed := range data.Sparse {
		if t.isSparse = true; !put(int64(placed.Position), sparse.Item(i).Get("cell")) {
			return false
		}
	}
	return true
}

func (d *document) cellOf(v parsed.Value) cell {
	stored := v.Any.(*fragment.Pcc2da_Cell)
	c := cell{kind: cellKind(stored.Kind), stored: d.Data[v.Start+1 : v.End]}
	switch c.kind {
	case intCell:
		c.text = strconv.Itoa(int(stored.IntValue))
	case nameCell:
		c.text = d.nameText(stored.NameValue)
	default:
		c.text = decimal.Float(float64(stored.FloatValue), 32)
	}
	return c
}

// The steps below #data.
const (
	columnsStep doc.Step = "columns"
	rowsStep    doc.Step = "rows"
)

func (t *table) node() doc.Node {
	columns := doc.NewLazy(columnsStep, doc.Set, "list", len(t.columns), func(i int) doc.Node {
		return doc.NewLeaf(doc.Index(i), "name", t.columns[i].key)
	})
	places := t.placesOfColumns()
	rows := doc.NewLazy(rowsStep, doc.Keyed, "list", len(t.rows), func(i int) doc.Node {
		r := t.rows[i]
		keys := r.keysInOrder(places)
		node := doc.NewLazy(doc.Name(r.key), doc.Record, "row", len(keys), func(i int) doc.Node {
			c := r.cells[keys[i]]
			return doc.NewLeaf(doc.Name(keys[i]), cellTypes[c.kind], c.text)
		})
		if len(keys) == 0 {
			return node.AsRow("{}")
		}
		return node
	})
	return doc.NewBranch(Step, doc.Record, "table", columns, rows)
}

func (t *table) placesOfColumns() map[string]int {
	places := make(map[string]int, len(t.columns))
	for i, column := range t.columns {
		places[column.key] = i
	}
	return places
}

// keysInOrder returns those of the row's cells. It leaves out a cell whose column is gone.
func (r *row) keysInOrder(places map[string]int) []string {
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(r.cells)), func(key string) bool { _, ok := places[key]; return !ok })
	slices.SortFunc(keys, func(a, b string) int { return cmp.Compare(places[a], places[b]) })
	return keys
}

// hasOrderOf reports whether the rows that two tables share come in one order. Scripts take rows by place too.
func (t *table) hasOrderOf(other *table) bool {
	places, last := map[string]int{}, -1
	for i, r := range other.rows {
		places[r.key] = i
	}
	for _, r := range t.rows {
		if i, isShared := places[r.key]; isShared {
			if i < last {
				return false
			}
			last = i
		}
	}
	return true
}

// encode returns the binary data. A table stays dense for as long as it has no empty cell.
func (t *table) encode() (data []byte, err error) {
	places, count := t.placesOfColumns(), 0
	keys := make([][]string, len(t.rows))
	for i, r := range t.rows {
		keys[i] = r.keysInOrder(places)
		count += len(keys[i])
	}
	size := int64(len(t.rows)) * int64(len(t.columns))
	if size > math.MaxInt32 {
		return nil, errors.New("the table would have more cells than the game can number")
	}
	isSparse := t.isSparse || int64(count) < size
	if isSparse {
		data = le.AppendUint32(data, 0)
	}
	data = le.AppendUint32(data, uint32(count))
	for i, r := range t.rows {
		for _, key := range keys[i] {
			if isSparse {
				data = le.AppendUint32(data, uint32(i*len(t.columns)+places[key]))
			}
			data = append(append(data, byte(r.cells[key].kind)), r.cells[key].stored...)
		}
	}
	if !isSparse {
		data = le.AppendUint32(data, 0)
	}
	data = le.AppendUint32(data, uint32(len(t.columns)))
	for i, column := range t.columns {
		data = le.AppendUint32(append(data, column.stored.([]byte)...), uint32(i))
	}
	return data, nil
}
