package exportdata

import (
	"errors"
	"fmt"
	"math"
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

// newCell takes the type that the edit asks for, or else the one that the cell has, if the text fits it.
func (ed *tableEditor) newCell(e doc.Edit, r *row, column string) (c cell, err error) {
	wanted := slices.Index(cellTypes[:], e.Type)
	if old, has := r.cells[column]; wanted < 0 && has {
		wanted = int(old.kind)
	}
	number := strings.TrimSpace(e.Value)
	whole, notWhole := strconv.ParseInt(number, 10, 32)
	float, notFloat := strconv.ParseFloat(number, 32)
	isPlain := notFloat == nil && strings.Trim(number, "+-.eE0123456789") == ""
	hasNames, hasNumbers := ed.hasNames[column], ed.hasNumbers[column]
	isName := wanted == int(nameCell) && (e.Node != nil || e.Value == r.cells[column].text || hasNames && !hasNumbers)
	switch {
	case isName:
	case notFloat == nil && wanted == int(floatCell), isPlain && strings.ContainsAny(number, ".eE"):
		return cell{floatCell, decimal.Float(float, 32), le.AppendUint32(nil, math.Float32bits(float32(float)))}, nil
	case notWhole == nil:
		return cell{intCell, strconv.FormatInt(whole, 10), le.AppendUint32(nil, uint32(whole))}, nil
	case isPlain || errors.Is(notFloat, strconv.ErrRange):
		return c, fmt.Errorf("%.40s is too large for a cell, which has 32 bits", number)
	case hasNumbers && !hasNames:
		if err := ed.Risk("%.40q is no number like -1.5, and the column %s has only numbers", e.Value, column); err != nil {
			return c, err
		}
	}
	c = cell{kind: nameCell, text: e.Value}
	c.stored, err = ed.encodeName(e.Value)
	return c, err
}
