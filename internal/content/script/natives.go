package script

import (
	"context"
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/format/exports"
	"example.com/kdump/internal/format/layout"
)

// nativeTable has a line for each native function of Core and Engine: its index,
// its name, and the games of the trilogy that have it there. The games' programs
// fix these, so a listing reads the same whether or not a game is at hand. Those of
// Engine in the first game are taken to be the ones on which the other two agree.
//
//go:embed natives.tsv
var nativeTable string

type nativeKey struct{ game, index int }

var natives = sync.OnceValue(func() map[nativeKey]string {
	names := map[nativeKey]string{}
	for line := range strings.Lines(nativeTable) {
		fields := strings.Fields(line)
		index, _ := strconv.Atoi(fields[0])
		for _, digit := range fields[2] {
			names[nativeKey{int(digit - '0'), index}] = fields[1]
		}
	}
	return names
})

// NativeIn returns the name of a native function that code in a package calls, or "".
// One that the table lacks is looked for in the class packages of g, which may be nil.
func NativeIn(ctx context.Context, g *game.Game, a *decompress.Archive, index int) string {
	name := natives()[nativeKey{a.Package.GameNumber(), index}]
	for _, home := range []string{"Core", "Engine"} {
		if name != "" {
			break
		}
		if classes := g.Package(home, a); classes != nil {
			type key struct{ *decompress.Archive }
			name = game.Once(g, key{classes}, func() map[int]string { return declaredNatives(ctx, classes) })[index]
		}
	}
	return name
}

// declaredNatives returns the functions of a class package by their indexes. Damage only leaves some without a name.
func declaredNatives(ctx context.Context, a *decompress.Archive) map[int]string {
	names, limits := map[int]string{}, a.Options().Limits
	reader := layout.NewReader(a.Package, limits)
	_ = exports.Each(ctx, a, limits, exports.OfClass(a, "Function"), func(m *decompress.Member, data []byte, _ error) error {
		e := layout.Export{Ref: int32(m.Index), Data: data}
		if bounds, err := reader.Bounds(e.Ref, data); err == nil {
			top, _ := reader.Read(e, bounds.End)
			if index := top.Get("body").Get("native_index").Int(); index != 0 {
				names[int(index)], _ = a.Package.ObjectName(e.Ref)
			}
		}
		return nil
	})
	return names
}

type place int

const (
	asCall place = iota
	before
	between
	after
)

type operator struct {
	symbol string
	place  place
}

// symbols has the operators by how their functions' names start, as in Add_IntInt.
var symbols = map[string]string{
	"Add": "+", "Subtract": "-", "Multiply": "*", "Divide": "/", "Percent": "%", "MultiplyMultiply": "**",
	"AddEqual": "+=", "SubtractEqual": "-=", "MultiplyEqual": "*=", "DivideEqual": "/=", "AddAdd": "++", "SubtractSubtract": "--",
	"EqualEqual": "==", "NotEqual": "!=", "ComplementEqual": "~=", "Less": "<", "Greater": ">", "LessEqual": "<=", "GreaterEqual": ">=",
	"Not": "!", "AndAnd": "&&", "OrOr": "||", "XorXor": "^^", "And": "&", "Or": "|", "Xor": "^", "Complement": "~",
	"LessLess": "<<", "GreaterGreater": ">>", "GreaterGreaterGreater": ">>>",
	"Concat": "$", "ConcatEqual": "$=", "At": "@", "AtEqual": "@=", "Dot": "dot", "Cross": "cross",
}

// operatorOf says how a native function with so many operands is written.
func operatorOf(name string, operands int) operator {
	start, types, hasTypes := strings.Cut(name, "_")
	switch symbol := symbols[start]; {
	case symbol == "" || !hasTypes:
	case operands == 2:
		return operator{symbol, between}
	case operands == 1 && strings.HasPrefix(types, "Pre"):
		return operator{symbol, before}
	case operands == 1:
		return operator{symbol, after}
	}
	return operator{}
}
