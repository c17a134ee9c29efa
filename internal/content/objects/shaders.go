package objects

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/write/draft"
)

// A material's compiled shaders are in its package's shader cache, or else in the
// game's own. A material map, whose key is the material's, names them by their ids.

const shaderCache = "ShaderCache"

// cacheLists are the lists of a shader cache in stored order, each with the field that tells its items apart.
var cacheLists = []struct{ id, key string }{
	{"shader_types", "name"}, {"second_types", "name"}, {"shaders", "id"}, {"vertex_factories", "name"}, {"material_maps", "key"},
}

// keyOf spells a value of binary data so that it is the same in any package.
func (r *record) keyOf(v parsed.Value) string {
	var key strings.Builder
	done := v.Start
	for _, link := range r.linksIn(v.Range) {
		name, _ := r.in.table.Name(uint32(link.Value), 0) // a key holds no other kind of link
		key.Write(r.Data[done:link.At])
		key.WriteString(strings.ToLower(name) + "\x00")
		done = link.At + layout.LinkSize
	}
	key.Write(r.Data[done:v.End])
	return key.String()
}

// bringShaders adds the shaders of the copied materials.
func (c *carrier) bringShaders(ctx context.Context) error {
	keys := map[string]bool{}
	for _, each := range c.copies {
		if c.from == c.to || !slices.Contains(materialClasses, c.from.layout.Class(each.source)) || each.unlaid != nil || each.binary().Size() == 0 {
			continue
		}
		material, err := each.open()
		if err != nil {
			return err
		}
		if parameters := material.field("parameters"); parameters.Exists() {
			keys[material.keyOf(parameters)] = true
			continue
		}
		emptyLists := words(0, 0) // of switches and masks
		if c.from.table.EngineNumber() == 3 {
			emptyLists = words(0, 0, 0) // and of normals
		}
		keys[material.keyOf(material.field("id"))+string(emptyLists)] = true
	}
	if cache := c.from.first(shaderCache); cache != 0 && len(keys) > 0 {
		return c.addShaders(ctx, cache, keys)
	}
	return nil
}

// addShaders gives the package's shader cache the material maps with some keys, and what those
// need, unless it has them. For nil keys it takes all that the other cache has.
func (c *carrier) addShaders(ctx context.Context, cache int32, keys map[string]bool) error {
	source, err := c.from.open(ctx, cache)
	if err != nil {
		return err
	}
	wanted := source.cacheItems(keys)
	if len(wanted["material_maps"])+len(wanted["shaders"]) == 0 && keys != nil {
		return nil
	}
	own, err := c.ownCache(ctx, source)
	if err != nil {
		return err
	}
	for _, list := range cacheLists {
		has := map[string]bool{}
		for _, item := range own.items(list.id) {
			has[own.keyOf(item.Get(list.key))] = true
		}
		wanted[list.id] = slices.DeleteFunc(wanted[list.id], func(item parsed.Value) bool { return has[source.keyOf(item.Get(list.key))] })
	}
	c.to.part(own.Ref).Store(c.cacheWith(own, true, source, wanted))
	if shaders, maps := len(wanted["shaders"]), len(wanted["material_maps"]); shaders+maps > 0 {
		c.shaderNotes = append(c.shaderNotes, fmt.Sprintf("copied %s and %s to %s",
			plural.Count(shaders, "shader"), plural.Count(maps, "material map"), c.to.describe(own.Ref)))
	}
	return nil
}

// cacheItems returns, by list, the material maps with some keys, their shaders, and the entries for the names in those.
func (r *record) cacheItems(keys map[string]bool) map[string][]parsed.Value {
	items, ids, names := map[string][]parsed.Value{}, map[string]bool{}, map[int64]bool{}
	choose := func(id string, isNeeded func(parsed.Value) bool) {
		items[id] = slices.DeleteFunc(r.items(id), func(item parsed.Value) bool { return keys != nil && !isNeeded(item) })
		for _, item := range items[id] {
			for _, link := range r.linksIn(item.Range) {
				names[link.Value] = names[link.Value] || link.Kind == layout.Name
			}
		}
	}
	choose("material_maps", func(m parsed.Value) bool { return keys[r.keyOf(m.Get("key"))] })
	for _, m := range items["material_maps"] {
		m.Walk(func(v parsed.Value) bool {
			if v.Field.ID == "shader" {
				ids[r.keyOf(v)] = true
			}
			return true
		})
	}
	choose("shaders", func(shader parsed.Value) bool { return ids[r.keyOf(shader.Get("id"))] })
	for _, id := range []string{"shader_types", "second_types", "vertex_factories"} {
		choose(id, func(entry parsed.Value) bool { return names[entry.Get("name").Get("index").Int()] })
	}
	return items
}

// ownCache opens the package's shader cache. If there is none, it adds an empty one like the source.
func (c *carrier) ownCache(ctx context.Context, source *record) (*record, error) {
	if err := source.checkNumbers(); err != nil {
		return nil, err
	}
	cache := c.to.first(shaderCache)
	if cache == 0 {
		const name, flags = "SeekFreeShaderCache", 0x000F000000000000
		err := c.to.checkFree(0, name)
		if err == nil {
			cache, err = c.to.add(draft.Header{Class: c.to.builtIn("Engine", shaderCache), Name: c.to.Name(name), ObjectFlags: flags})
		}
		if err != nil {
			return nil, err
		}
		c.to.part(cache).Store(c.cacheWith(source, false, source, nil))
	}
	return c.to.open(ctx, cache)
}

// cacheWith returns the bytes of the package's cache: those of frame, with or without its own items, and more from source.
func (c *carrier) cacheWith(frame *record, keepsItems bool, source *record, more map[string][]parsed.Value) []byte {
	origin := c.to.Member(int(c.to.first(shaderCache))).Offset()
	same := relinker{frame.in, c.to, func(int32) int32 { return 0 }} // a cache holds no object
	out, done := slices.Concat(frame.Data[:frame.export.Start], same.tags(frame.properties)), frame.export.End
	for _, list := range cacheLists {
		count, items := frame.field("num_"+list.id), frame.field(list.id)
		if !count.Exists() {
			continue
		}
		kept := schema.Range{Start: count.End, End: count.End}
		n := len(more[list.id])
		if keepsItems && items.Len() > 0 {
			kept, n = items.Range, n+items.Len()
		}
		out = append(append(out, frame.Data[done:count.Start]...), words(int32(n))...)
		out = same.appendRange(out, frame.export, kept, origin)
		for _, item := range more[list.id] {
			out = c.appendRange(out, source.export, item.Range, origin)
		}
		done = max(count.End, items.End)
	}
	return append(out, frame.Data[done:]...)
}
