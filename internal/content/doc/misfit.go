package doc

import "context"

// Misfit asks those of the part's kinds that have a [Kind.Misfit].
func (p Part) Misfit(ctx context.Context, kinds []*Kind) error {
	for _, k := range kinds {
		if k.Misfit == nil {
			continue
		}
		data, err := p.Bytes(ctx)
		if err == nil {
			err = k.Misfit(p, data)
		}
		if err != nil {
			return p.Locate(err)
		}
	}
	return nil
}

// LosesLayout returns the misfit of other bytes for a part that has none. They are then
// probably damaged, since the part shows which layout they should have.
func (p Part) LosesLayout(ctx context.Context, other Part) error {
	kinds := other.Kinds() // whose bytes are at hand
	if err := other.Misfit(ctx, kinds); err != nil && p.Misfit(ctx, kinds) == nil {
		return err
	}
	return nil
}
