package delta

import "strings"

// asPixels makes one range of the many in which a repainted texture differs.
func asPixels(ranges []Detail) []Detail {
	const few = 4
	if len(ranges) <= few {
		return ranges
	}
	all := ranges[0]
	all.End = ranges[len(ranges)-1].End
	all.Where = "pixels, " + Range{all.Start, all.End}.String()
	for _, excerpt := range []*string{all.Old, all.New} {
		*excerpt = strings.TrimSuffix(*excerpt, "...") + "..."
	}
	return []Detail{all}
}
