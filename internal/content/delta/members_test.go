package delta

import (
	"slices"
	"testing"

	"example.com/kdump/decompress"
)

func TestExportsPairByPathAndClassInOrder(t *testing.T) {
	export := func(name, object, class string) *decompress.Member {
		return &decompress.Member{Name: name, Object: object, Class: class}
	}
	a := []*decompress.Member{
		export("P/x.Tex", "P.x", "Tex"), export("P/x~2.Tex", "P.x", "Tex"), export("P/x~3.Tex", "P.x", "Tex"), export("y.Tex", "y", "Tex"),
	}
	b := []*decompress.Member{
		export("y.Mesh", "y", "Mesh"), export("P/x.Tex", "P.x", "Tex"), export("P/x~3.Tex", "P.x", "Tex"),
	}
	if got, want := PairMembers(a, b, true).OfA, []int{1, 2, -1, -1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
