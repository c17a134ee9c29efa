package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/andybalholm/brotli"

	"example.com/kdump/gen"
	"example.com/kdump/internal/parse/stream"
)

const (
	bigCount = 10_000
	bigSize  = 600e6
)

const (
	packPAC = "kdump pack in -o big.pac --format tokyo --force"
	packPAK = "kdump pack in -o big.pak --format pak --force"
)

// archives measures the work on the big PAC and PAK.
func (b *bench) archives() {
	size, small := b.writeMembers(bigCount, bigSize)
	b.exec(b.words(packPAC)...)
	b.exec(b.words(packPAK)...)
	b.shell("tar -cf big.tar -C in . && lz4 -q -B4 big.tar big.tar.lz4 && brotli -q 5 -w 17 big.tar")

	t := b.compare(b.command("kdump extract big.pac -o out"), b.command("lz4 -dc big.tar.lz4 | tar -x -C out"), b.command("tar -xf big.tar -C out"))
	row("extract the PAC", ms(t[0]), "`lz4 -dc | tar -x`", ms(t[1]), times(t[0]/t[1])+" its time")
	row("", "", "`tar -x` alone", ms(t[2]), times(t[0]/t[2])+" its time")

	t = b.compare(b.command("kdump pack in -o out/big.pac --format tokyo"), b.command("tar -c -C in . | lz4 -B4 > out/big.tar.lz4"))
	row("pack the PAC", ms(t[0]), "`tar -c | lz4 -B4`", ms(t[1]), times(t[0]/t[1])+" its time")

	t = b.compare(b.command("kdump verify big.pak"), b.brotliAlone("big.pak"), b.command("brotli -t big.tar.br"))
	row("verify the PAK", speed(size, t[0]), "one goroutine of Brotli", speed(size, t[1]), times(t[1]/t[0])+" its speed")
	row("", "", "C `brotli -t`", speed(size, t[2]), times(t[2]/t[0])+" its speed")

	for _, file := range []string{"big.pac", "big.pak"} {
		t = b.compare(b.command("kdump extract "+file+" -o out"), b.command("kdump ls "+file), b.command("kdump cat "+file+" "+small))
		for i, work := range []string{"`ls`", "`cat` one member of"} {
			row(work+" "+file, ms(t[1+i]), "a full extract", ms(t[0]), fmt.Sprintf("%.1f%% of its time", 100*t[1+i]/t[0]))
		}
	}
}

// brotliAlone decodes a PAK's blocks from memory, with one reused reader.
func (b *bench) brotliAlone(name string) side {
	archive := gen.NewPakArchive()
	check(archive.Read(stream.FromBytes(must(os.ReadFile(filepath.Join(b.dir, name))), stream.Options{}), nil, archive))
	table := must(archive.Stream())
	plain, decoder := make([]byte, table.BlockSize), brotli.NewReader(nil)
	return timed(func() {
		for _, block := range must(table.Blocks()) {
			if stored := must(block.Data()); len(stored) < len(plain) {
				check(decoder.Reset(bytes.NewReader(stored)))
				if _, err := io.ReadFull(decoder, plain); err != io.ErrUnexpectedEOF { // the last block is short
					check(err)
				}
			}
		}
	})
}
