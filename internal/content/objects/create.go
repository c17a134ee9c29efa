package objects

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/classes"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/write/draft"
)

// The object flags that real files have for each sort of object.
const (
	isLoadedEverywhere = 0x0007000000000000 // for client, server and editor
	isTransactional    = 0x100000000
	isPublic           = 0x400000000
	isStandalone       = 0x0008000000000000
)

// builtIn returns a class that every copy of the game has, and imports it if need be.
func (p *Package) builtIn(file, class string) int32 {
	if own := p.table.FindOfClass(class, "Class"); own > 0 && strings.EqualFold(p.table.FileName(), file) {
		return own
	}
	return p.ImportNamed(p.ImportNamed(0, file, "Core", "Package"), class, "Core", "Class")
}

// outerAndName takes the path of an object that is to be added. Outers that are missing are added as groups.
func (p *Package) outerAndName(path string) (outer int32, name string, err error) {
	cut := strings.LastIndexByte(path, '.')
	if cut < 0 {
		return 0, path, nil
	}
	above, name := path[:cut], path[cut+1:]
	switch found := p.table.Find(above); {
	case len(found) > 1:
		return 0, "", fmt.Errorf("%d objects have the path %.200s", len(found), above)
	case len(found) == 1 && found[0] < 0 && !p.isGroup(found[0]):
		return 0, "", fmt.Errorf("the package only imports %s", p.describe(found[0]))
	case len(found) == 1 && p.table.IsTrash(found[0]):
		return 0, "", fmt.Errorf("%.200s is for what was removed", above)
	case len(found) == 1:
		return found[0], name, nil
	case int64(strings.Count(path, ".")) >= p.Limits().Depth:
		return 0, "", fault.OverLimit("depth", p.Limits().Depth, "it would have more outers")
	}
	outer, group, err := p.outerAndName(above)
	if err == nil && !p.isGroup(outer) {
		err = fmt.Errorf("the package has no object %.200s", above)
	}
	if err == nil {
		outer, err = p.addEmpty(outer, group, p.builtIn("Core", "Package"), isPublic, nil)
	}
	return outer, name, err
}

// addEmpty adds an export with a prefix, of which the net index is left out, and no properties.
func (p *Package) addEmpty(outer int32, name string, class int32, flags uint64, prefix []byte) (int32, error) {
	if err := p.checkFree(outer, name); err != nil {
		return 0, err
	}
	ref, err := p.add(draft.Header{Class: class, Outer: outer, Name: p.Name(name), ObjectFlags: isLoadedEverywhere | flags})
	if err == nil {
		p.part(ref).Store(slices.Concat(prefix, words(-1), p.tags.Encode(nil)))
		p.Note(fmt.Sprintf("made %s, now export %d", p.describe(ref), ref))
	}
	return ref, err
}

// create adds an export without properties, and lists it where its kind is listed.
func (p *Package) create(ctx context.Context, path, className string) error {
	class, err := p.findClass(strings.TrimSpace(className))
	if err != nil {
		return err
	}
	outer, name, err := p.outerAndName(path)
	if err != nil {
		return err
	}
	isActor, isComponent := p.sortOf(ctx, class, outer)
	if isActor && outer == 0 {
		outer = p.first("Level")
	}
	var flags uint64
	var prefix []byte
	isSequenceObject := p.isSequenceObject(class)
	switch {
	case isActor && p.is(outer, "Level"):
		flags, prefix = isTransactional|draft.HasStack, p.stateFrame(class)
	case isSequenceObject || p.is(p.outermost(outer), "World"):
		flags = isTransactional
	case p.name(class) == "Package":
		flags = isPublic
	case p.isGroup(outer):
		flags = isPublic | isStandalone
	}
	if isComponent {
		prefix = p.componentPrefix(class, outer, name)
	}
	ref, err := p.addEmpty(outer, name, class, flags, prefix)
	if err == nil {
		err = p.addEmptyData(ctx, ref)
	}
	if err != nil {
		return err
	}
	var holder int32
	switch {
	case p.is(outer, "Level"):
		holder, err = p.joinLevel(ctx, outer, ref)
	case p.isSequence(outer) && isSequenceObject:
		holder, err = outer, p.joinSequence(ctx, outer, ref)
	case p.isCollection(outer) && isComponent:
		holder, err = outer, p.joinCollection(ctx, outer, ref, nil)
	default:
		holder, err = p.joinReferencer(ctx, ref)
	}
	if holder != 0 && err == nil {
		p.Note(p.joinNote(ref, holder))
	}
	return err
}

// findClass takes the name or the path of a class that the package has, or that the game always has loaded.
func (p *Package) findClass(name string) (int32, error) {
	found := slices.DeleteFunc(slices.Concat(p.table.Find(name), p.table.Named(name)), func(ref int32) bool { return !p.is(ref, "Class") })
	switch {
	case slices.ContainsFunc(found, func(ref int32) bool { return !strings.EqualFold(p.path(ref), p.path(found[0])) }):
		return 0, fmt.Errorf("several classes are named %.80s; give the path of one, such as %.200s", name, p.path(found[0]))
	case len(found) > 0:
		return found[0], nil
	case strings.EqualFold(name, "Package") || strings.EqualFold(name, "Core.Package"):
		return p.builtIn("Core", "Package"), nil
	}
	paths := [][]string{strings.Split(name, ".")}
	for _, file := range classes.LoadedBefore(p.Original.Game, p.table.FileName()) {
		paths = append(paths, []string{file, name})
	}
	for _, path := range paths {
		if host, ref := p.tags.Classes().Find(path); host != nil && host.Member(int(ref)).Class == "Class" {
			return p.tags.Classes().Import(path)
		}
	}
	err := fault.WithOption(fmt.Errorf("neither the package nor its game has a class %.200q", name), "game DIR", "finds the game's classes")
	file, class, _ := strings.Cut(name, ".")
	if checkName(file) != nil || checkName(class) != nil {
		return 0, err
	}
	if err := p.Risk("%w", err); err != nil {
		return 0, err
	}
	return p.builtIn(file, class), nil
}

// sortOf tells actors and components. Where the ancestors of a class are out of reach,
// it goes by the package's other objects of the class, and then by names.
func (p *Package) sortOf(ctx context.Context, class, outer int32) (isActor, isComponent bool) {
	t, name := p.tags.Classes().Class(class), p.name(class)
	actor, component := t.DerivesFrom("Actor"), t.DerivesFrom("Component")
	if actor == classes.Yes || component == classes.Yes || actor == classes.No && component == classes.No {
		return actor == classes.Yes, component == classes.Yes
	}
	if peer := p.first(name); peer != 0 {
		if e, err := p.read(ctx, peer); err == nil && e.Prefix != nil {
			return e.Prefix.HasStack, e.Prefix.IsComponent
		}
	}
	isComponent = strings.HasSuffix(name, "Component") || strings.HasPrefix(name, "Distribution")
	return p.is(outer, "Level") && !isComponent && !p.isSequenceObject(class), isComponent
}

// stateFrame is the prefix of an actor that is in no state.
func (p *Package) stateFrame(class int32) []byte {
	const allProbes, noCode = -1, -1
	latentAction := make([]byte, 4)
	if p.table.EngineNumber() == 3 {
		latentAction = latentAction[:2]
	}
	return slices.Concat(words(class, class, allProbes, allProbes), latentAction, words(0, noCode))
}

func (p *Package) componentPrefix(class, outer int32, name string) []byte {
	prefix := words(0) // no class owns its template
	if p.table.EngineNumber() == 3 && slices.Contains([]string{"DominantDirectionalLightComponent", "DominantSpotLightComponent"}, p.name(class)) {
		prefix = words(0, 0) // after an empty shadow map
	}
	if strings.HasPrefix(p.name(outer), defaultPrefix) || p.layout.IsTemplate(outer) {
		stored := p.Name(name)
		prefix = append(prefix, words(int32(stored.Index), stored.Number)...)
	}
	return prefix
}

// addEmptyData appends the binary data of a class whose layout is only a few lists, as real files have it with none.
// Any other class that has a layout is refused, since the game would read on past the export.
func (p *Package) addEmptyData(ctx context.Context, ref int32) error {
	const mostLists = 3
	class := p.layout.Class(ref)
	if class == "" || strings.Contains(class, "MaterialInstance") { // which has data only with static parameters
		return nil
	}
	data, err := p.part(ref).Bytes(ctx)
	if err != nil {
		return err
	}
	for lists := 0; lists <= mostLists && !p.isDefinition(ref); lists++ {
		whole := slices.Concat(data, words(make([]int32, lists)...))
		if _, err := p.layout.Read(layout.Export{Ref: ref, Data: whole}, int64(len(data))); err == nil {
			p.part(ref).Store(whole)
			return nil
		}
	}
	return fmt.Errorf("a %s cannot be made from nothing, as it needs binary data; copy one and change that", p.class(ref))
}
