//go:build sweep

package kinds_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"example.com/kdump/internal/content/doc"
)

// TestDamageToEveryKind cuts and corrupts each sample, and then compares, merges and edits it.
// Any outcome will do but a panic, a hang, or an edit whose result cannot be read.
func TestDamageToEveryKind(t *testing.T) {
	const places = 250
	for _, s := range samplesOfEachKind(t) {
		t.Run(s.name(), func(t *testing.T) {
			t.Parallel()
			trials, random := s.trials(t), rand.New(rand.NewPCG(3, 4))
			base := s.open(t, s.file())
			sound, _ := base.Part.Bytes(t.Context())
			for at := 0; at < len(sound); at += len(sound)/places + 1 {
				flipped, huge := bytes.Clone(sound), bytes.Clone(sound)
				flipped[at] ^= 1 << random.IntN(8)
				copy(huge[at:], "\xff\xff\xff\x7f")
				for _, data := range [][]byte{sound[:at], flipped, huge} {
					s.exercise(t, base, data, trials, random)
				}
			}
		})
	}
}

func (s sample) exercise(t *testing.T, base *doc.Document, data []byte, trials []trial, random *rand.Rand) {
	f := s.file()
	part := f.Part(base.Part.Member)
	part.Store(data)
	if _, err := f.Changes(t.Context()); err != nil {
		t.Fatalf("damage is not even compared as bytes: %v", err)
	}
	mod, err := part.Open(t.Context())
	for c := range doc.Walk("", mod) {
		doc.Show(c.Node)
	}
	if err != nil || len(trials) == 0 {
		return
	}
	if _, err := doc.HostOf(base, []*doc.Document{mod}); err == nil {
		edits := doc.MergeOnto(base, base, []*doc.Document{mod, mod}, func(c doc.Conflict) int { return c.Mods[0] })
		if merged := s.file(); merged.Apply(t.Context(), edits) == nil {
			s.open(t, merged)
		}
	}
	if f.Apply(t.Context(), []doc.Edit{trials[random.IntN(len(trials))].Edit}) == nil {
		s.open(t, f)
	}
}
