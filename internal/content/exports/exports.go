// Package exports forwards to internal/format/exports, which is to be imported instead.
package exports

import "example.com/kdump/internal/format/exports"

// These are those of internal/format/exports.
var (
	Each           = exports.Each
	Locate         = exports.Locate
	OfClass        = exports.OfClass
	ParseMips      = exports.ParseMips
	Plain          = exports.Plain
	PlainSize      = exports.PlainSize
	TextureClasses = exports.TextureClasses
)
