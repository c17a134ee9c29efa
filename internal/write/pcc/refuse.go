package pcc

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/format/exports"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/parse/stream"
)

// refuseSharedMips fails for an ME1 package whose mips other packages may read
// by their offsets, which a new layout would leave stale in files that we do not see.
func refuseSharedMips(ctx context.Context, a *decompress.Archive, output string) error {
	if a.Package.EngineNumber() != 1 || !isUPK(a, output) {
		return nil
	}
	limits := a.Options().Limits
	reader := layout.NewReader(a.Package, limits)
	return exports.Each(ctx, a, limits, exports.OfClass(a, exports.TextureClasses...), func(m *decompress.Member, export []byte, err error) error {
		if err != nil {
			return exports.Locate(err, m)
		}
		bounds, err := reader.Bounds(int32(m.Index), export)
		if err != nil {
			return nil // no other package can have been cooked against it
		}
		texture, _ := exports.ParseMips(a.Package, stream.FromBytes(export, stream.Options{MaxItems: limits.Count}), bounds.End)
		if texture != nil && slices.ContainsFunc(texture.Mips, isLZO) {
			return fault.Unsupported("cannot be saved, as other ME1 packages may read the mips of %s by their offsets; "+
				"change the packages that use this one instead", m.Object)
		}
		return nil
	})
}

func isLZO(mip *gen.PccTexture_Mip) bool {
	const lzoFlags = 0x10 // of a bulk record whose data is in the export, under LZO
	return mip != nil && mip.Pixels != nil && mip.Pixels.Flags == lzoFlags
}

// isUPK goes by the names of the original and the output, or by the flags if neither tells.
func isUPK(a *decompress.Archive, output string) bool {
	var extensions []string
	for _, path := range []string{a.Options().Name, output} {
		extensions = append(extensions, strings.Split(strings.ToLower(filepath.Base(path)), ".")[1:]...)
	}
	if slices.Contains(extensions, "upk") {
		return true
	}
	if slices.Contains(extensions, "sfm") || slices.Contains(extensions, "u") || slices.Contains(extensions, "pcc") {
		return false
	}
	isMap, _ := a.Package.Tables.Flags.ContainsMap() // a test of bits cannot fail
	isScript, _ := a.Package.Tables.Flags.ContainsScript()
	return !isMap && !isScript
}
