package asmod

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf16"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/format/talktable"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/pcc"
)

// le1Languages end the names of a DLC's talk packages. English has no ending.
var le1Languages = []string{"", "_DE", "_ES", "_FE", "_FR", "_GE", "_IE", "_IT", "_JA", "_PL", "_PLPC", "_RA", "_RU"}

// writeLE1 writes a new DLC's mount file, and the talk packages that have its name.
func (m *Mod) writeLE1(ctx context.Context) error {
	d := m.dlc
	talk, err := m.talkPackage(ctx)
	if err != nil {
		return err
	}
	for _, language := range le1Languages {
		name := d.cooked(d.name + "_GlobalTlk" + language + ".pcc")
		if _, exists := mods.Find(m.Folder.Dir, name); exists {
			continue
		}
		output, err := m.Folder.Path(name)
		if err == nil {
			_, err = write.Save(ctx, talk, output, write.Options{Warn: m.Warn})
		}
		if err != nil {
			return err
		}
	}
	return m.WriteNew(ctx, path.Join(d.folder, mods.AutoLoadFile), lines(
		"[Packages]", "GlobalTalkTable1="+d.name+"_GlobalTlk.GlobalTlk_tlk", "",
		"[GUI]", fmt.Sprint("NameStrRef=", d.NameID), "",
		"[ME1DLCMOUNT]", "ModName="+strings.TrimPrefix(d.name, "DLC_MOD_"), fmt.Sprint("ModMount=", d.Priority)))
}

// talkPackage returns one with a table for each gender, whose only string is the mod's name.
func (m *Mod) talkPackage(ctx context.Context) (*draft.Draft, error) {
	const objectFlags = 0xF000400080000 // as in real mods
	blank := pcc.BlankLE1()
	archive, err := decompress.Options{Name: m.dlc.name + "_GlobalTlk.pcc"}.NewReader(bytes.NewReader(blank), int64(len(blank)))
	if err != nil {
		return nil, err
	}
	table, slots, err := talktable.WriteExport(ctx, []talktable.Entry{{ID: m.dlc.NameID, Text: utf16.Encode([]rune(m.title))}}, nil)
	if err != nil {
		return nil, err
	}
	f := kinds.Open(archive, doc.Options{})
	class := f.ImportNamed(f.ImportNamed(0, "SFXGame", "Core", "Package"), "BioTlkFile", "Core", "Class")
	netIndex := make([]byte, 4)
	list := props.ReaderOf(f).Encode([]props.Property{{Name: props.Name{Text: "m_nHashTableSize"}, Type: "IntProperty", Value: int64(slots)}})
	for i, name := range []string{"GlobalTlk_tlk", "GlobalTlk_tlk_M"} {
		if err := f.SetHeaders(map[int32]draft.Header{int32(i + 1): {Class: class, Name: f.Name(name), ObjectFlags: objectFlags}}); err != nil {
			return nil, err
		}
		f.SetBytes(f.Member(i+1), slices.Concat(netIndex, list, table))
	}
	return f.Draft, nil
}
