package render

import (
	"fmt"
	"io"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
)

// Info is the summary of an archive, and its record in JSON.
type Info struct {
	File       string      `json:"file"`
	Format     string      `json:"format"`
	Kind       string      `json:"kind,omitempty"` // of a loose member
	Version    string      `json:"version"`
	Game       string      `json:"game"`
	Codec      string      `json:"codec"`
	Members    int         `json:"members"`
	Size       int64       `json:"size"`
	MemberSize int64       `json:"member_size"`
	Parents    []string    `json:"parents"`
	Layers     []InfoLayer `json:"layers"`
}

// An InfoLayer is a layer that can be had.
type InfoLayer struct {
	Name string `json:"name"`
	Spec string `json:"spec"`
	Size int64  `json:"size"`
}

// NewInfo describes the archive at path.
func NewInfo(path string, a *decompress.Archive) Info {
	info := Info{
		File: path, Format: a.Format, Version: a.Version, Game: a.Game, Codec: a.Codec,
		Members: a.NumMembers, Size: a.StoredSize, MemberSize: a.MemberSize, Parents: a.Parents,
	}
	for layer, err := range a.Layers() {
		if err == nil { // the archive's problems have the others
			info.Layers = append(info.Layers, InfoLayer{layer.Name, layer.Spec, layer.Size})
		}
	}
	return info
}

// WriteText writes the file's path, and a line for each fact that it has.
func (info Info) WriteText(w io.Writer) error {
	if info.Kind != "" {
		return writeFacts(w, info.File, [][2]string{{"format", "a loose member"}, {"kind", info.Kind}, {"size", plural.Count(info.Size, "byte")}})
	}
	layers := make([]string, len(info.Layers))
	for i, layer := range info.Layers {
		layers[i] = layer.Name
	}
	return writeFacts(w, info.File, [][2]string{
		{"format", info.Format + " " + info.Version},
		{"game", info.Game},
		{"codec", info.Codec},
		{"size", plural.Count(info.Size, "byte")},
		{"members", fmt.Sprintf("%d, with %s", info.Members, plural.Count(info.MemberSize, "byte"))},
		{"layers", strings.Join(layers, ", ")},
		{"parents", strings.Join(info.Parents, ", ")},
	})
}
