package props

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/content/classes"
)

// shownObject matches "Outer.Name (12)".
var shownObject = regexp.MustCompile(`^(.*) \((-?\d+)\)$`)

// ParseObject returns the object that a user means by a path, a number, both or None.
// One that only the game has is imported. old is the reference that it replaces.
func (r *Reader) ParseObject(text string, old Ref) (Ref, error) {
	r.followDraft()
	if text == r.objects.Text(old) {
		return old, nil
	}
	return r.newBuilder(nil).object(&given{text: text}, slot{Property: Property{Value: old}})
}

// object takes a reference by its number, its path or both.
func (b *builder) object(g *given, s slot) (Ref, error) {
	number, target := g.text, g.target
	switch text := strings.TrimSpace(g.text); g.form {
	case formObject, formNumber:
	case formTyped, formString:
		_, notNumber := strconv.Atoi(text)
		number = text
		if match := shownObject.FindStringSubmatch(text); match != nil {
			number, target = match[2], &match[1]
		} else if notNumber != nil {
			number, target = "", &text
		}
	default:
		return 0, b.expected("an object's number or path, or None", g)
	}
	old, hadOld := s.Value.(Ref)
	var ref Ref
	var err error
	if number == "" {
		ref, err = b.objectAt(*target, old)
	} else {
		ref, err = b.numberedObject(g, number, target, s.Value)
	}
	if err != nil || ref == 0 || hadOld && ref == old || b.fits(ref, s.field) != classes.No {
		return ref, err
	}
	return 0, b.refuseObject(ref, s.field)
}

func (b *builder) numberedObject(g *given, number string, target *string, old any) (Ref, error) {
	objects := b.reader.objects
	n, ok := wholeNumber(number, math.MinInt32, math.MaxInt32)
	if !ok {
		return 0, b.expected("an object's number or path, or None", g)
	}
	ref := Ref(n)
	if ref != 0 && ref != old && !objects.Has(ref) {
		return 0, b.refuse("there is no object %d: the package has the exports 1 to %d and the imports -1 to %d",
			ref, objects.NumExports(), -objects.NumImports())
	}
	if path, _ := objects.Path(ref); target == nil || strings.EqualFold(path, *target) || objects.spell(ref, false) == *target {
		return ref, nil
	}
	return 0, b.refuse("object %d is %s, not %.200s; give only the number or only the path", ref, objects.spell(ref, false), *target)
}

// objectAt finds an object by its path. One that only the game has is imported.
func (b *builder) objectAt(path string, old Ref) (Ref, error) {
	objects := b.reader.objects
	switch found := objects.Find(path); {
	case strings.EqualFold(path, "None"):
		return 0, nil
	case slices.Contains(found, int32(old)):
		return old, nil
	case len(found) == 1:
		return Ref(found[0]), nil
	case len(found) > 1:
		return 0, b.refuse("%d objects have that path; give the number of one, such as %d or %d", len(found), found[0], found[1])
	}
	if ref, err := b.importFromGame(path); ref != 0 || err != nil {
		return ref, err
	}
	var alike []string
	for _, ref := range objects.Named(path[strings.LastIndexByte(path, '.')+1:]) {
		alike = append(alike, objects.Show(Ref(ref)))
	}
	return 0, b.refuse("the package has no object %.200q%s", path, choices("it has", alike, path))
}

// importFromGame returns 0 unless the game has a package with that export.
func (b *builder) importFromGame(path string) (Ref, error) {
	ref, err := b.reader.classes.Import(strings.Split(path, "."))
	if err != nil {
		return 0, b.refuse("%w", err)
	}
	return Ref(ref), nil
}

// fits says whether an object is what the field declares.
func (b *builder) fits(ref Ref, field *classes.Field) classes.Answer {
	wanted, set := field.Class(), b.reader.classes
	if wanted == "" {
		return classes.Maybe
	}
	class := set.Class(b.reader.entry(ref).Class)
	if ref < 0 {
		classPackage, _ := b.reader.objects.ClassPackage(int32(ref))
		name, _ := b.reader.objects.ClassName(int32(ref))
		class = set.ClassNamed(classPackage, name)
	}
	isClass, wantsClass := class == nil || class.Name == "Class", field.Type == "ClassProperty"
	switch {
	case isClass && !wantsClass && slices.Contains([]string{"Object", "Field", "Struct", "State", "Class"}, wanted):
		return classes.Yes
	case isClass != wantsClass:
		return classes.No
	case isClass:
		class = set.Class(int32(ref))
	}
	return class.DerivesFrom(wanted)
}

func (b *builder) refuseObject(ref Ref, field *classes.Field) error {
	objects := b.reader.objects
	var fitting []string
	for other := Ref(-objects.NumImports()); int(other) <= objects.NumExports(); other++ {
		if other == 0 || b.fits(other, field) != classes.Yes {
			continue
		}
		size, err := b.reader.pathSize(other)
		if err := cmp.Or(err, b.reader.decoder(b.export.Member, nil).spendText(size)); err != nil {
			return err
		}
		fitting = append(fitting, objects.Show(other))
	}
	wanted := "an object of class " + field.Class()
	if field.Type == "ClassProperty" {
		wanted = "the class " + field.Class() + " or one derived from it"
	}
	class, _ := objects.ClassName(int32(ref))
	return b.refuse("expected %s, found %s of class %s%s", wanted, objects.Show(ref), class, choices("it takes", append(fitting, "None"), objects.spell(ref, false)))
}

// delegate takes "Function of Object".
func (b *builder) delegate(g *given, s slot) (any, error) {
	object, function := *g, given{form: formString, text: g.function}
	if g.form == formTyped {
		function.text, object.text, _ = strings.Cut(strings.TrimSpace(g.text), " of ")
	}
	if function.text == "" || object.text == "" && object.target == nil {
		return nil, b.expected("a function and its object, as in Glow of Sample.Lamp", g)
	}
	var inner slot
	old, hadOld := s.Value.(Delegate)
	if hadOld {
		inner.Value = old.Object
	}
	ref, err := b.object(&object, inner)
	if err != nil {
		return nil, err
	}
	name, err := b.name(&function, old.Function)
	if err != nil {
		return nil, err
	}
	return Delegate{ref, name.(Name)}, nil
}
