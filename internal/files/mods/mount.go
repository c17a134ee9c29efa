package mods

import (
	"encoding/binary"
	"math"
	"path"
	"unicode/utf16"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/stream"
)

// The files that make a game load a DLC folder.
const (
	MountFile    = "Mount.dlc"
	AutoLoadFile = "AutoLoad.ini"
)

// mountPaths are where a DLC folder may have its mount file.
var mountPaths = []string{"CookedPCConsole/" + MountFile, "CookedPC/" + MountFile, AutoLoadFile}

// A Mount is what a mount file says. What it does not store is empty.
type Mount struct {
	// Game is empty for an AutoLoad.ini, which is the same in ME1 and LE1.
	Game     string
	Priority int
	Flags    uint32
	// NameID is the string id of the DLC's name.
	NameID        int32
	Folder, Title string
}

var gamesByLicensee = map[uint32]string{130: decompress.GameME2, 168: decompress.GameLE2, 194: decompress.GameME3, 205: decompress.GameLE3}

// ReadMount reads a Mount.dlc or an AutoLoad.ini.
func ReadMount(file string) (Mount, error) {
	if fold(path.Ext(file)) == ".ini" {
		return readAutoLoad(file)
	}
	data, err := readSmall(file)
	if err != nil {
		return Mount{}, err
	}
	mount, err := parseMount(data)
	return mount, fault.InFile(err, file)
}

func parseMount(data []byte) (Mount, error) {
	f := fragment.NewMountFile()
	if err := f.Read(stream.FromBytes(data, stream.Options{MaxItems: 16}), nil, f); err != nil {
		return Mount{}, err
	}
	mount := Mount{Game: gamesByLicensee[f.Licensee], Priority: int(min(f.Priority, math.MaxInt32))}
	if f.Game3 != nil {
		mount.Flags, mount.NameID = f.Game3.Flags, f.Game3.NameId
		return mount, nil
	}
	mount.Flags, mount.NameID = f.Game2.Flags, f.Game2.NameId
	var err error
	if mount.Title, err = f.Game2.Name.Text(); err == nil {
		mount.Folder, err = f.Game2.Folder.Text()
	}
	return mount, err
}

func readAutoLoad(file string) (mount Mount, _ error) {
	const section, key = "ME1DLCMOUNT", "ModMount"
	f, err := ReadINI(file)
	if err != nil {
		return mount, err
	}
	if mount.Priority, err = f.number(section, key, math.MaxInt32); err != nil {
		return mount, err
	}
	if mount.Priority == 0 {
		return mount, f.errorAt(f.lineOf(section, key), "[%s] needs a %s above 0", section, key)
	}
	id, err := f.number("GUI", "NameStrRef", math.MaxInt32)
	if err != nil {
		id = 0 // the DLC loads without a name
	}
	mount.NameID, mount.Title = int32(id), f.Text(section, "ModName")
	return mount, nil
}

// Bytes returns the Mount.dlc of ME3, LE2 or LE3, with zeros for its GUIDs and build numbers.
func (m Mount) Bytes() (data []byte) {
	put := func(values ...uint32) {
		for _, v := range values {
			data = binary.LittleEndian.AppendUint32(data, v)
		}
	}
	priority, id := uint32(m.Priority), uint32(m.NameID)
	switch m.Game {
	case decompress.GameME3:
		put(1, 684, 194)
	case decompress.GameLE3:
		put(1, 685, 205)
	default:
		title := utf16.Encode([]rune(m.Title + "\x00"))
		put(684, 168, 0x1006B, priority, 0, 0, 0, 0, 0, 0, m.Flags, uint32(-len(title)))
		for _, unit := range title {
			data = binary.LittleEndian.AppendUint16(data, unit)
		}
		put(id, uint32(len(m.Folder)+1))
		data = append(data, m.Folder+"\x00"...)
		put(0, id)
		return data
	}
	put(0x3006B, priority, 0, m.Flags, id, id)
	return append(data, make([]byte, 72)...)
}
