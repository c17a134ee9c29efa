package props_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/dev/pcctest"
)

func (b bench) replace(t testing.TB, text string) error {
	batches, err := table.Kinds[0].Forms[0].Read(t.Context(), "p.jsonl", strings.NewReader(text), decompress.Limits{})
	if err != nil {
		return err
	}
	edits, err := batches[0].Edits(t.Context(), b.File)
	if err != nil {
		return err
	}
	return b.File.Apply(t.Context(), edits)
}

func TestJSONComesBackAsNoChange(t *testing.T) {
	for _, name := range pcctest.Games {
		p, games := pcctest.Robot(name, robot), []*game.Game{nil, installed(t, name)}
		for _, printedWith := range games {
			line := asJSON(newBench(t, p, printedWith).read(t))
			var indented bytes.Buffer
			if err := json.Indent(&indented, []byte("["+line+"]"), "", "  "); err != nil {
				t.Fatal(err)
			}
			for _, text := range []string{line, "\n" + line, indented.String()} {
				for _, takenWith := range games {
					b := newBench(t, p, takenWith)
					checkOutcome(t, b, fmt.Sprintln(name, printedWith != nil, takenWith != nil), b.outcome(t, b.replace(t, text)), "")
				}
			}
		}
	}
}

func TestEditedJSON(t *testing.T) {
	const first, at = `"properties":[`, "refused: p.jsonl: line 2: "
	const rob = at + "Rob.Robot: "
	g, p := installed(t, "LE3"), pcctest.Robot("LE3", robot)
	add := func(property string) [2]string { return [2]string{first, first + property + ","} }
	for _, c := range []struct {
		game *game.Game
		edit [2]string
		want string
	}{
		{g, [2]string{`"value":7`, `"value":8.0`}, "Count: 7 > 8"},
		{g, [2]string{`{"value":1,"target":"Bit"}`, `{"value":0,"target":"Bit"}`}, rob + "Tools[0]: object 0 is None, not Bit"},
		{g, [2]string{`{"value":0,"target":null}`, `{"target":"Bit"},1.0`}, "Tools[1]: None > Bit; Tools[2]:  > Bit"},
		// As released, with the bytes beside the value.
		{g, [2]string{`"target":null}]`, `"target":null}],"raw":"0100000000000000","as_int32":[1,0]`}, ""},
		{g, [2]string{`{"value":0,"target":null}]`, `1],"raw":"0100000000000000","as_int32":[1,0]`}, "Tools[1]: None > Bit"},
		{g, [2]string{`"target":null}]`, `"target":null}],"as_int32":[0,1]`}, rob + `Tools: its "value" is what the package has, and its "raw" or "as_int32" is not`},
		{g, [2]string{`"target":null}]`, `"target":null}],"raw":"0000000001000000"`}, rob + `Tools: its "value" is what the package has`},
		{g, add(`{"name":"Levle","type":"IntProperty","value":3}`), rob + "Levle: Robot has no such property"},
		{g, add(`{"name":"level","value":3}`), "Level:  > 3"},
		{nil, add(`{"name":"Up","type":"StructProperty","struct":"Rotator","value":[{"name":"Pitch","value":1},{"name":"Yaw","value":2},{"name":"Roll","value":3}]}`), "Up.Pitch:  > 1; Up.Yaw:  > 2; Up.Roll:  > 3"},
		{nil, add(`{"name":"Ids","type":"ArrayProperty","element_type":"IntProperty","value":[4,5]}`), "Ids[0]:  > int32:4; Ids[1]:  > int32:5"},
		{nil, add(`{"name":"M","type":"ByteProperty","enum":"E","value":"M_Busy"}`), "M:  > M_Busy"},
		{nil, [2]string{`"raw":"0100000000000000","as_int32":[1,0]`, `"as_int32":[2,0]`}, "Tools[0]: int32:1 > int32:2"},
		{nil, [2]string{`"type":"IntProperty"`, `"type":"FloatProperty"`}, "Count: Int 7 > Float 7"},
		{nil, [2]string{`"as_int32":[1,0]`, `"as_int32":[2,0]`}, rob + `Tools: "raw" and "as_int32" differ`},
		{nil, [2]string{`"count":2,"element_size":4`, `"count":3,"element_size":4`}, rob + `Tools: 8 bytes are not a "count" of 3`},
		{nil, add(`{"name":"Level","value":3}`), rob + "Level: it is not stored, and its type is not known"},
		{nil, add(`{"name":"M","type":"ByteProperty","value":"M_Busy"}`), rob + "M: its enum is not known"},
		{nil, add(`{"name":"None","type":"IntProperty","value":1}`), rob + "None: None ends a list"},
		{nil, add(`{"name":"P","type":"Int","value":1}`), rob + `P: "Int" is no type; there are IntProperty`},
		{nil, add(`{"name":"Count","type":"IntProperty","value":1}`), rob + "Count is given twice"},
		{g, add(`{"name":"Lines","value":null,"count":1,"raw":"0102"}`), rob + "Lines: the raw bytes are not what is declared"},
		{g, [2]string{`"type":"IntProperty"`, `"type":"FloatProperty"`}, rob + "Count: it is declared as IntProperty, and given as \"FloatProperty\""},
		{g, [2]string{`"element_type":"ObjectProperty"`, `"element_type":"IntProperty"`}, rob + "Tools: its elements are of type ObjectProperty"},
		{g, [2]string{`"value":7`, `"value":"7"`}, rob + "Count: expected a whole number"},
		{g, [2]string{`"value":7`, `"valeu":7`}, rob + `Count: it needs a "value"`},
		{g, [2]string{`{"value":1,"target":"Bit"}`, `{"value":1,"target":"Press"}`}, rob + "Tools[0]: object 1 is Bit, not Press"},
		{g, [2]string{`{"name":"bLocked","type":"BoolProperty","array_index":0,"value":true},`, ``}, rob + "Neck: Joint always has all its fields, and bLocked is missing"},
		{g, [2]string{`"object":"Rob"`, `"object":"Bob"`}, at + "export 3 is Rob, not Bob"},
		{g, [2]string{`"value":7`, `"value":7,`}, at + "expected JSON"},
		{g, [2]string{`"trailing_bytes":4}`, "\"trailing_bytes\":4\n{}"}, at + "expected JSON"},
		{g, [2]string{`"dig"`, "\"d\xE9\""}, at + "the text is not Unicode"},
		{g, [2]string{"\n", "\n{\"index\":3,\"properties\":[]}"}, "refused: p.jsonl: line 3: export 3 (Rob) is on line 2 too"},
	} {
		b := newBench(t, p, c.game)
		line := asJSON(b.read(t))
		if !strings.Contains(line, c.edit[0]) {
			t.Fatalf("no %s in %s", c.edit[0], line)
		}
		checkOutcome(t, b, c.edit[1], b.outcome(t, b.replace(t, "\n"+strings.Replace(line, c.edit[0], c.edit[1], 1))), c.want)
	}
}

func TestElementsThatMoveKeepTheirBytes(t *testing.T) {
	b := newBench(t, pcctest.Robot("ME2", robot), installed(t, "ME2"))
	line := strings.NewReplacer(`["NaN",0.5]`, `[1,"NaN",0.5]`, `["","w"]`, `["w",""]`).Replace(asJSON(b.read(t)))
	if err := b.replace(t, line); err != nil {
		t.Fatal(err)
	}
	for _, want := range [][]byte{join(3, 1.0, oddNaN, 0.5), join(2, -2, uint16('w'), uint16(0), 1, byte(0))} {
		if data := b.read(t).Data; !bytes.Contains(data, want) {
			t.Errorf("no %x in %x", want, data)
		}
	}
}

// FuzzEdits gives the fuzzer's text to --props, and then to --set or --unset.
func FuzzEdits(f *testing.F) {
	p, games := pcctest.Robot("LE3", robot), []*game.Game{nil, installed(f, "LE3")}
	for _, g := range games {
		f.Add(asJSON(newBench(f, p, g).read(f)), `Tasks[1]={Label="a", Weights=[1, 2]}`)
	}
	f.Add(`{"index":3,"properties":[{"name":"OnDone","type":"DelegateProperty","value":{"object":1,"function":"F"}}]}`, "Joints[0].Stops[0]")
	f.Fuzz(func(t *testing.T, lines, edit string) {
		for _, g := range games {
			b := newBench(t, p, g)
			_ = b.replace(t, lines)
			_ = b.apply(t.Context(), edit)
			if e := b.read(t); string(e.Data[e.End:]) != "tail" {
				t.Errorf("the binary data is %q", e.Data[e.End:])
			}
		}
	})
}
