package samples

import (
	"crypto/md5"
	"encoding/binary"
	"strings"
)

// SFAR returns a DLC archive of one file that is stored as it is, as modding tools add them.
func SFAR(path string, content []byte) []byte {
	const ofsEntries, ofsData, noBlocks = 32, 32 + 2*30, 0xFFFFFFFF
	const nameListHash = "\xB5\x50\x19\xCB\xF9\xD3\xDA\x65\xD5\x5B\x32\x1C\x00\x19\x69\x7C"
	le := binary.LittleEndian
	out := []byte("RAFS")
	for _, field := range []uint32{0x10000, ofsData, ofsEntries, 2, ofsData, 0x10000} {
		out = le.AppendUint32(out, field)
	}
	out = append(out, "amzl"...)
	addEntry := func(hash []byte, offset, size int) {
		out = le.AppendUint32(append(out, hash...), noBlocks)
		out = append(le.AppendUint32(out, uint32(size)), 0)
		out = append(le.AppendUint32(out, uint32(offset)), 0)
	}
	hash, list := md5.Sum([]byte(strings.ToLower(path))), path+"\r\n"
	addEntry(hash[:], ofsData, len(content))
	addEntry([]byte(nameListHash), ofsData+len(content), len(list))
	return append(append(out, content...), list...)
}
