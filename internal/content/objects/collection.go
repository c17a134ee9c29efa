package objects

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/kdump/internal/parse/parsed"
)

// collections has the property in which each collection actor lists its components.
var collections = map[string]string{"StaticMeshCollectionActor": "StaticMeshComponents", "StaticLightCollectionActor": "LightComponents"}

func (p *Package) isCollection(ref int32) bool {
	return ref > 0 && collections[p.class(ref)] != "" && !p.entry(ref).IsClassDefault
}

// components returns those of a collection actor, and its binary data, which has a matrix for each.
func (p *Package) components(ctx context.Context, collection int32) ([]int32, *record, error) {
	r, err := p.open(ctx, collection)
	if err != nil {
		return nil, nil, err
	}
	refs, err := r.list(collections[p.class(collection)])
	if n := len(r.items("matrices")); err == nil && n != len(refs) {
		err = fmt.Errorf("%s has %d components, but %d matrices", p.describe(collection), len(refs), n)
	}
	return refs, r, err
}

// matrixOf returns where a component stands in its collection, or nil if it is in none.
func (p *Package) matrixOf(ctx context.Context, component int32) ([]byte, error) {
	if !p.isCollection(p.outer(component)) {
		return nil, nil
	}
	refs, r, err := p.components(ctx, p.outer(component))
	if i := slices.Index(refs, component); err == nil && i >= 0 {
		return r.bytesOf(r.items("matrices")[i]), nil
	}
	return nil, err
}

func (p *Package) setComponents(ctx context.Context, collection int32, refs []int32, matrices [][]byte) error {
	if err := p.change(ctx, collection, func(r *record) { r.putItems("matrices", matrices) }); err != nil {
		return err
	}
	e, err := p.read(ctx, collection)
	if err != nil {
		return err
	}
	e.setList(collections[p.class(collection)], refs)
	return e.storeProperties()
}

// joinCollection puts a component without a matrix at the origin.
func (p *Package) joinCollection(ctx context.Context, collection, ref int32, matrix []byte) error {
	refs, r, err := p.components(ctx, collection)
	if err != nil || slices.Contains(refs, ref) {
		return err
	}
	if one := int32(math.Float32bits(1)); matrix == nil {
		matrix = words(one, 0, 0, 0, 0, one, 0, 0, 0, 0, one, 0, 0, 0, 0, one)
	}
	return p.setComponents(ctx, collection, append(refs, ref), append(r.itemsWhere("matrices", every), matrix))
}

// leaveCollection takes components out of a collection actor, with their matrices.
func (p *Package) leaveCollection(ctx context.Context, collection int32, isGone map[int32]bool) error {
	refs, r, err := p.components(ctx, collection)
	if err != nil {
		return err
	}
	matrices := r.itemsWhere("matrices", func(matrix parsed.Value) bool { return !isGone[refs[matrix.Index]] })
	if len(matrices) == len(refs) {
		return nil
	}
	return p.setComponents(ctx, collection, slices.DeleteFunc(refs, func(ref int32) bool { return isGone[ref] }), matrices)
}
