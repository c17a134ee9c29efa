// Package pakcrc is the checksum of Arcane Legends archives: CRC-32C that starts
// at 0 and has no final xor.
package pakcrc

import "hash/crc32"

// A Digest sums what is written to it. The zero value is ready to use.
type Digest struct {
	sum      uint32
	standard uint32
}

// Write never fails.
func (d *Digest) Write(p []byte) (int, error) {
	// The table is made on first use, and shared.
	table := crc32.MakeTable(crc32.Castagnoli)
	d.sum = ^crc32.Update(^d.sum, table, p)
	d.standard = crc32.Update(d.standard, table, p)
	return len(p), nil
}

// Sum32 returns the checksum.
func (d *Digest) Sum32() uint32 { return d.sum }

// Standard returns the usual CRC-32C, which a packer may have written by mistake.
func (d *Digest) Standard() uint32 { return d.standard }

// Of returns the checksum of a name.
func Of(name string) uint32 {
	var d Digest
	d.Write([]byte(name))
	return d.sum
}
