package objects

import (
	"context"
	"fmt"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/parse/schema"
)

// CarryRange returns a range of an export's binary data with the numbers that its names and
// objects have in another version of the package. Its file offsets stay as they are.
func CarryRange(ctx context.Context, from doc.Part, span schema.Range, to doc.Part) ([]byte, error) {
	c, err := newCarrier(Of(from.File), Of(to.File))
	if err != nil {
		return nil, err
	}
	c.isExact = true
	data, err := from.Bytes(ctx)
	if err != nil {
		return nil, err
	}
	e, err := c.from.parse(ctx, int32(from.Member.Index), data)
	if err != nil {
		return nil, err
	}
	return c.carryRange(e, span, e.Origin+span.Start)
}

// carryRange relinks a range of binary data that is to lie at the file offset origin.
func (c *carrier) carryRange(e *export, span schema.Range, origin int64) ([]byte, error) {
	part := export{in: e.in, Export: e.Export, Contents: e.Contents, unlaid: e.unlaid}
	hasDefaults := e.Defaults > 0 && span.End > e.Defaults
	if hasDefaults {
		part.defaults, span.End = e.defaults, e.Defaults
	}
	part.Links = e.linksIn(span)
	if err := part.checkNumbers(); err != nil {
		return nil, err
	}
	for _, ref := range part.objects() {
		if _, err := c.place(ref); err != nil {
			return nil, fmt.Errorf("it refers to %s: %w", c.from.describe(ref), err)
		}
	}
	if err := c.checkUnknowns(&part); err != nil {
		return nil, err
	}
	out := c.appendRange(nil, &part, span, origin)
	if hasDefaults {
		out = append(out, c.tags(e.defaults)...)
	}
	return out, nil
}
