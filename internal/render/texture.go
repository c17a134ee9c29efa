package render

import (
	"fmt"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/job/textures"
)

// TextureLine describes a picture that was written.
func TextureLine(f textures.File) string {
	line := fmt.Sprintf("%s: %dx%d %s, %s", f.Path, f.Width, f.Height, f.Format, plural.Count(f.Mips, "mip"))
	if f.Part != nil {
		line += fmt.Sprintf(", %s %d", f.PartKind, *f.Part)
	} else if f.PartKind != "" {
		line += ", " + plural.Count(f.Depth*f.Layers, f.PartKind)
	}
	if f.MissingCache != "" {
		line += ", without " + f.MissingCache
	}
	return safetext.Line(line)
}

// TextureSummary ends a run over many inputs, of which some may have failed.
func TextureSummary(totals textures.Totals, failed int) string {
	line := fmt.Sprintf("%s written from %s", plural.Count(totals.Files, "picture"), plural.Count(totals.Archives, "file"))
	if totals.Copies > 0 {
		line += fmt.Sprintf("; %s not written again", plural.Count(totals.Copies, "shared texture"))
	}
	if failed > 0 {
		line += fmt.Sprintf("; %s failed", plural.Count(failed, "file"))
	}
	return line
}
