package script

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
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
		for _, game := range fields[2] {
			names[nativeKey{int(game - '0'), index}] = fields[1]
		}
	}
	return names
})

// Native returns the name of a native function in a game of the trilogy, or "" if it is not a known one.
func Native(game, index int) string { return natives()[nativeKey{game, index}] }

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
