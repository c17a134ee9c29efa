package decompress

import (
	"encoding/binary"

	"example.com/kdump/internal/base/fault"
)

const packageMagic = 0x9E2A83C1

var consoleGames = map[versionPair]string{
	{391, 92}:  "ME1, Xbox 360",
	{684, 153}: "ME1, PS3",
	{512, 130}: "ME2, Xbox 360",
	{684, 150}: "ME2, PS3",
	{684, 194}: "ME3, Xbox 360 or PS3",
	{684, 185}: "ME3 demo, Xbox 360",
	{845, 194}: "ME3, Wii U",
}

func sniffPCC(f *File, head []byte) (reader, error) {
	switch {
	case len(head) < 4:
	case len(head) >= 8 && binary.BigEndian.Uint32(head) == packageMagic:
		return nil, refuseConsolePackage(versionPair{binary.BigEndian.Uint16(head[6:]), binary.BigEndian.Uint16(head[4:])})
	case binary.LittleEndian.Uint32(head) != packageMagic:
	case len(head) < 8:
		return &pccReader{file: f}, nil // which says where it is cut
	default:
		pair := versionPair{binary.LittleEndian.Uint16(head[4:]), binary.LittleEndian.Uint16(head[6:])}
		if _, known := pcGames[pair]; !known {
			return nil, refuseOtherPackage(pair)
		}
		return &pccReader{file: f}, nil
	}
	return nil, nil
}

const onlyPC = "only PC packages are supported"

func refuseConsolePackage(pair versionPair) error {
	if game := consoleGames[pair]; game != "" {
		return fault.Unsupported("a big-endian console package (%s); %s", game, onlyPC)
	}
	return fault.Unsupported("a big-endian console package (version %d/%d); %s", pair[0], pair[1], onlyPC)
}

func refuseOtherPackage(pair versionPair) error {
	const onlyMassEffect = "only Mass Effect packages are supported"
	switch {
	// A fully compressed package is one bare chunk, with its block size here.
	case pair == versionPair{0, 1}:
		return fault.Unsupported("a fully compressed console package (PS3); %s", onlyPC)
	case pair == versionPair{0, 2}:
		return fault.Unsupported("a fully compressed console package (Xbox 360 or Wii U); %s", onlyPC)
	case pair[1] >= 0x8000:
		return fault.Unsupported("an Unreal Engine 4 or 5 asset; %s", onlyMassEffect)
	case pair == versionPair{868, 0}:
		return fault.Unsupported("an Unreal Development Kit (UDK) package, version 868/0; %s", onlyMassEffect)
	}
	return fault.Unsupported("a package of another Unreal game, version %d/%d; %s", pair[0], pair[1], onlyMassEffect)
}
