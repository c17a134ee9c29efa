package props_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/write"
)

// A model is what a Robot should hold, kept without the editor's help: the text
// of each plain property, and of each element of an array.
type model struct {
	*rand.Rand
	values map[string]string
	arrays map[string][]string
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// value returns one for a property or its elements, spelled as props would show it.
func (m *model) value(path string) string {
	switch strings.TrimRight(path, "[0123456789]") {
	case "Count", "Gears", "Title", "Lines":
		return fmt.Sprint(int32(m.Uint32()))
	case "Speed", "Chore.Weights":
		return fmt.Sprint(pick(m.Rand, float64(m.IntN(4000)-2000)/8, math.NaN(), math.Copysign(0, -1)))
	case "bAwake":
		return pick(m.Rand, "true", "false")
	case "Level", "Mask":
		return fmt.Sprint(m.IntN(256))
	case "Mood", "Moods":
		return pick(m.Rand, "M_Calm", "M_Busy")
	case "Tag":
		return fmt.Sprint("N", m.IntN(50), pick(m.Rand, "", "_0", "_12", "_03"))
	case "Note", "Words", "Chore.Label":
		return strconv.Quote(strings.Repeat(pick(m.Rand, "a, ", "é", "世", "🚀", "\"\n"), m.IntN(4)))
	case "Held", "Tools":
		return pick(m.Rand, "None", "Bit (1)")
	case "OnDone":
		return fmt.Sprintf("F%d of Press (2)", m.IntN(9))
	case "Scale", "Path":
		return fmt.Sprintf("{X=%d, Y=%d, Z=%d}", m.IntN(9), m.IntN(9), m.IntN(9))
	case "Tasks":
		return fmt.Sprintf("{Label=%s, Weights=[%s]}", m.value("Note"), m.value("Speed"))
	}
	return fmt.Sprintf("{Limits=%s, Limits[1]=2, bLocked=%s, Mood=%s, Stops=[%s], Tool=%s}", m.value("Count"), m.value("bAwake"), m.value("Mood"), m.value("Path"), m.value("Held"))
}

// edit returns a random edit for bench.apply, and makes it in the model.
func (m *model) edit() string {
	if m.IntN(2) == 0 {
		path := pick(m.Rand, "Count", "Gears", "Gears[2]", "Title", "Speed", "bAwake", "Level", "Mask", "Mood", "Tag", "Note", "Held", "OnDone", "Scale", "Neck", "Chore.Label")
		if _, isSet := m.values[path]; isSet && m.IntN(3) == 0 {
			delete(m.values, path)
			return path
		}
		m.values[path] = m.value(path)
		return path + "=" + m.values[path]
	}
	name := pick(m.Rand, "Lines", "Moods", "Words", "Tools", "Path", "Tasks", "Joints", "Chore.Weights")
	elements, value := m.arrays[name], m.value(name)
	i := m.IntN(len(elements) + 1)
	path := fmt.Sprintf("%s[%d]", name, i)
	switch {
	case i == len(elements):
		m.arrays[name] = append(elements, value)
	case m.IntN(3) == 0:
		m.arrays[name] = slices.Delete(elements, i, i+1)
		return path
	default:
		elements[i] = value
	}
	return path + "=" + value
}

func (m *model) check(t *testing.T, e *props.Export) {
	t.Helper()
	want, got := maps.Clone(m.values), map[string]string{}
	for name, elements := range m.arrays {
		want[name] = "[" + strings.Join(elements, ", ") + "]"
	}
	for _, p := range e.Properties {
		if p.Label() != "Chore" {
			got[p.Label()] = e.Objects.Show(p.Value)
			continue
		}
		for _, field := range p.Value.(props.Struct) {
			got["Chore."+field.Label()] = e.Objects.Show(field.Value)
		}
	}
	if !maps.Equal(got, want) || string(e.Data[e.End:]) != "tail" {
		t.Fatalf("got  %v\nwant %v", got, want)
	}
}

func TestRandomEditsAreReadBack(t *testing.T) {
	for seed, name := range pcctest.Games {
		t.Run(name, func(t *testing.T) {
			m := &model{rand.New(rand.NewPCG(13, uint64(seed))), map[string]string{}, map[string][]string{}}
			g, folder := installed(t, name), t.TempDir()
			empty := pcctest.Robot(name, func(*pcctest.Package) [][]byte { return nil })
			b := newBench(t, empty, g)
			for round := range 8 {
				for range 25 {
					edit := m.edit()
					if err := b.apply(t.Context(), edit); err != nil {
						t.Fatal(edit, err)
					}
				}
				path := filepath.Join(folder, fmt.Sprint(round, ".pcc"))
				if _, err := write.Save(t.Context(), b.File.Draft, path, write.Options{}); err != nil {
					t.Fatal(err)
				}
				saved, err := decompress.Open(path)
				if err != nil {
					t.Fatal(err)
				}
				defer saved.Close()
				b = bench{fileOf(saved, g).Parts()[2]}
				m.check(t, b.read(t))

				// Its JSON must make the same of an empty export, even without the game.
				other := newBench(t, empty, nil)
				other.File.Anyway = true // for the enum values that it lacks
				if err := other.replace(t, asJSON(b.read(t))); err != nil {
					t.Fatal(err)
				}
				other = bench{table.NewFile(other.File.Draft, doc.Options{Game: g}).Part(other.Member)}
				m.check(t, other.read(t))
			}
		})
	}
}
