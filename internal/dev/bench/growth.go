package main

import "fmt"

// memory measures the peak of each command on the big files, and on five times their size.
func (b *bench) memory() {
	commands := []struct{ work, line string }{
		{"pack the PAC", packPAC}, {"pack the PAK", packPAK},
		{"extract the PAC", "kdump extract big.pac -o out"}, {"extract the PAK", "kdump extract big.pak -o out"},
		{"verify the PAC", "kdump verify big.pac"}, {"verify the PAK", "kdump verify big.pak"},
		{"verify the PAK, `-j 64`", "kdump verify big.pak -j 64"},
		{"diff the PAC and the PAK", "kdump diff big.pac big.pak"}, {"diff the PAC and its folder", "kdump diff big.pac in"},
	}
	peaks := make([][]string, len(commands))
	for _, size := range []int64{bigSize, 5 * bigSize} {
		b.writeMembers(bigCount, size)
		for i, c := range commands {
			_, peak := b.usage(c.line)
			peaks[i] = append(peaks[i], fmt.Sprintf("%.0f MiB", peak))
			b.shell("rm -rf out")
		}
	}
	fmt.Println("\n| Peak memory | 600 MB | 3 GB |\n|---|---|---|")
	for i, c := range commands {
		row(c.work, peaks[i][0], peaks[i][1])
	}
}

// scale shows how time and memory grow with size and with the number of members.
func (b *bench) scale() {
	commands := []string{packPAC, "kdump ls big.pac", "kdump verify big.pac", "kdump extract big.pac -o out", "kdump big.pac -f json"}
	fmt.Println("\n| PAC | pack | ls | verify | extract | dump -f json |\n|---|---|---|---|---|---|")
	for _, shape := range []struct {
		count int
		size  int64
	}{{100, 8e6}, {1000, 80e6}, {20_000, 10e6}, {200_000, 100e6}} {
		b.writeMembers(shape.count, shape.size)
		cells := []string{fmt.Sprintf("%d members, %d MB", shape.count, shape.size/1e6)}
		for _, line := range commands {
			seconds, peak := b.usage(line)
			cells = append(cells, fmt.Sprintf("%s, %.0f MiB", ms(seconds), peak))
			b.shell("rm -rf out")
		}
		row(cells...)
	}
}
