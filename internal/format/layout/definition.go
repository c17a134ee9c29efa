package layout

import (
	"strings"

	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/stream"
)

// Definition parses as much of an export as says how values are stored, from its
// first bytes alone. It returns a type of pcc_definition, or nil for an export that
// is damaged or defines nothing. Unlike a Reader, it is safe for concurrent use.
func Definition(pkg Package, class string, head []byte) any {
	const netIndex, none = 4, 8 // a definition has no properties
	start := netIndex + none
	if class == "Class" {
		start = netIndex
	}
	s := stream.FromBytes(head[min(start, len(head)):], stream.Options{})
	game := fragment.NewPccData_Game(uint8(pkg.GameNumber()), pkg.IsLegendary(), nil)
	var definition any
	var err error
	switch {
	case class == "Class":
		scope := fragment.NewPccDefinition_Scope(game)
		definition, err = scope, scope.Read(s, nil, nil)
	case class == "Function", class == "State", class == "Const":
		member := fragment.NewPccDefinition_Member()
		definition, err = member, member.Read(s, nil, nil)
	case class == "ScriptStruct", class == "Enum", strings.HasSuffix(class, "Property"):
		top := fragment.NewPccExportData(class, game, false, 0, nil)
		err = top.Read(s, nil, top)
		definition = top.Body
	}
	if err != nil {
		return nil
	}
	return definition
}
