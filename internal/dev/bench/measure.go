package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A side does its work once, and returns the seconds that count.
type side func() float64

// compare runs the sides in turn, so that a busy moment hits them alike, and
// returns each one's median.
func (b *bench) compare(sides ...side) []float64 {
	times := make([][]float64, len(sides))
	for range b.rounds {
		for i, s := range sides {
			times[i] = append(times[i], s())
		}
	}
	medians := make([]float64, len(sides))
	for i := range times {
		slices.Sort(times[i])
		medians[i] = times[i][b.rounds/2]
	}
	return medians
}

func timed(work func()) side {
	return func() float64 {
		start := time.Now()
		work()
		return time.Since(start).Seconds()
	}
}

// command is a side that starts with an empty folder "out". A line without a
// pipe runs without a shell, whose start would count.
func (b *bench) command(line string) side {
	return func() float64 {
		b.shell("rm -rf out && mkdir out")
		if strings.ContainsAny(line, "|>") {
			return timed(func() { b.shell(line) })()
		}
		return timed(func() { b.exec(b.words(line)...) })()
	}
}

func (b *bench) words(line string) []string {
	words := strings.Fields(line)
	if words[0] == "kdump" {
		words[0] = b.kdump
	}
	return words
}

func (b *bench) shell(line string) { b.exec("bash", "-o", "pipefail", "-c", line) }

func (b *bench) exec(words ...string) {
	var stderr bytes.Buffer
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Stderr = b.dir, &stderr
	if err := cmd.Run(); err != nil {
		check(fmt.Errorf("%s: %w\n%s", strings.Join(words, " "), err, &stderr))
	}
}

// usage runs a command under GNU time, since a child of this process would
// inherit its peak.
func (b *bench) usage(line string) (seconds, peakMiB float64) {
	seconds = timed(func() { b.exec(append([]string{"time", "-f", "%M", "-o", "peak"}, b.words(line)...)...) })()
	text := must(os.ReadFile(filepath.Join(b.dir, "peak")))
	return seconds, must(strconv.ParseFloat(strings.TrimSpace(string(text)), 64)) / 1024
}

func ms(seconds float64) string {
	if seconds < 0.1 {
		return fmt.Sprintf("%.1f ms", seconds*1000)
	}
	return fmt.Sprintf("%.0f ms", seconds*1000)
}

func speed(bytes int64, seconds float64) string {
	return fmt.Sprintf("%.0f MB/s", float64(bytes)/seconds/1e6)
}

func times(ratio float64) string { return fmt.Sprintf("%.2f×", ratio) }
