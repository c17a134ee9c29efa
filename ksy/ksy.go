// Package ksy embeds the Kaitai Struct specs from which package gen is compiled.
package ksy

import "embed"

// FS holds each spec as NAME.ksy, NAME being its meta/id.
//
//go:embed *.ksy
var FS embed.FS
