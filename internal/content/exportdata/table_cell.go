package exportdata

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/decimal"
	"example.com/kdump/internal/content/doc"
)

// editCell empties a cell that is set to nothing, as a spreadsheet does.
func (ed *tableEditor) editCell(e doc.Edit, label, key string) error {
	column, r := ed.column(key), ed.rowOf[strings.ToLower(label)]
	switch {
	case e.Op != doc.OpSet && e.Op != doc.OpUnset:
		return e.RefuseOp()
	case e.Op == doc.OpUnset && e.Node != nil && r != nil:
		delete(r.cells, key)
		return nil
	case column == nil:
		return fmt.Errorf("the table has no column %.80s; to add it, set #data.columns[%d]", key, len(ed.columns))
	case e.Op == doc.OpUnset && r == nil:
		return e.RefuseUnknown()
	}
	r, err := ed.row(label)
	if err != nil {
		return err
	}
	if e.Op == doc.OpUnset || strings.TrimSpace(e.Value) == "" && e.Node == nil {
		delete(r.cells, column.key)
		return nil
	}
	c, err := ed.newCell(e, r, column.key)
	if old, has := r.cells[column.key]; err == nil && !(has && old.kind == c.kind && old.text == c.text) {
		r.cells[column.key] = c
	}
	return err
}

// A kindSet tells which kinds of cell a column has.
type kindSet [len(cellTypes)]bool

func (k kindSet) hasNumbers() bool { return k[intCell] || k[floatCell] }

// likely returns the kind that a new cell should have if its text allows that.
func (k kindSet) likely() cellKind {
	switch {
	case k[floatCell] && !k[intCell]:
		return floatCell
	case k[nameCell] && !k.hasNumbers():
		return nameCell
	}
	return intCell
}

var (
	plainNumber = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)
	// A comma is a decimal point, unless it could part thousands.
	commaNumber = regexp.MustCompile(`^[+-]?(\d+,(\d{1,2}|\d{4,})|0,\d+)$`)
)

// newCell gives a text the type that the edit asks for, that the cell has, or that its column has, if it fits that.
func (ed *tableEditor) newCell(e doc.Edit, r *row, column string) (c cell, err error) {
	kinds := ed.kindsIn[column]
	old, hasOld := r.cells[column]
	wanted := kinds.likely()
	if asked := slices.Index(cellTypes[:], e.Type); asked >= 0 {
		wanted = cellKind(asked)
	} else if hasOld {
		wanted = old.kind
	}
	number := strings.TrimSpace(e.Value)
	if !kinds[nameCell] && commaNumber.MatchString(number) {
		number = strings.Replace(number, ",", ".", 1)
	}
	switch {
	case hasOld && old.kind == wanted && old.text == e.Value:
		return old, nil
	case wanted == nameCell && (e.Node != nil || !kinds.hasNumbers()):
	case plainNumber.MatchString(number) || e.Node != nil:
		return numberCell(number, wanted == floatCell)
	case kinds.hasNumbers() && !kinds[nameCell]:
		if err := ed.Risk("%.40q is no number like -1.5, and the column %s has only numbers", e.Value, column); err != nil {
			return c, err
		}
	}
	c = cell{kind: nameCell, text: e.Value}
	c.stored, err = ed.encodeName(e.Value)
	return c, err
}

// numberCell takes 40.0 for a whole number, since a spreadsheet may write one so.
func numberCell(text string, isFloat bool) (cell, error) {
	number, _ := strconv.ParseFloat(text, 64) // one out of range is infinite
	switch isWhole := !isFloat && number == math.Trunc(number); {
	case isWhole && strings.ContainsAny(text, "eE"):
		return cell{}, fmt.Errorf("%.40s may have lost digits in a spreadsheet; write the whole number out", text)
	case isWhole && number >= math.MinInt32 && number <= math.MaxInt32:
		return cell{intCell, strconv.Itoa(int(number)), le.AppendUint32(nil, uint32(int32(number)))}, nil
	case !isWhole:
		if number, err := strconv.ParseFloat(text, 32); err == nil {
			return cell{floatCell, decimal.Float(number, 32), le.AppendUint32(nil, math.Float32bits(float32(number)))}, nil
		}
	}
	return cell{}, fmt.Errorf("%.40s is too large for a cell, which has 32 bits", text)
}
