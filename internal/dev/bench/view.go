package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/kdump/internal/dev/browser"
)

// view measures the viewer in a headless browser.
func (b *bench) view() {
	ctx, stop, err := browser.Start()
	if errors.Is(err, browser.ErrNone) {
		log.Print("bench: ", err)
		return
	}
	check(err)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	check(chromedp.Do(ctx, chromedp.EmulateViewport(1280, 800)))

	if engine, err := os.ReadFile(filepath.Join(b.corpus, "LE3", "Engine.pcc")); err == nil {
		check(os.WriteFile(filepath.Join(b.dir, "Engine.pcc"), engine, 0o666))
		b.screens(ctx, "Engine.pcc", "LE3's `Engine.pcc`", "plain:0x600000")
	} else {
		log.Print("bench: no real Engine.pcc; give its folder with -corpus")
	}
	b.editInViewer(ctx)
	b.stageInViewer(ctx)
	b.writeMembers(bigCount, bigSize)
	b.exec(b.words(packPAC)...)
	b.screens(ctx, "big.pac", "the PAC", "file:200000000")

	var nodes, peaks [2]float64
	for i, count := range []int{2_000, 200_000} {
		b.writeMembers(count, int64(count)*500)
		b.exec(b.words(packPAC)...)
		v := b.startViewer(ctx, "big.pac")
		nodes[i] = must(browser.Eval[float64](ctx, "return $$('*').length"))
		v.toLastMember()
		v.openStudy()
		v.toOffset("root:100000")
		peaks[i] = v.peakMiB()
		v.stop()
	}
	row("nodes in the viewer's page, at 200,000 members", fmt.Sprint(nodes[1]), "at 2,000", fmt.Sprint(nodes[0]), times(nodes[1]/nodes[0]))
	row("peak memory of its server, at 200,000 members", fmt.Sprintf("%.0f MiB", peaks[1]), "at 2,000", fmt.Sprintf("%.0f MiB", peaks[0]), times(peaks[1]/peaks[0]))
}

// screens counts a first screen from the start of the process, and gives each jump a new one.
func (b *bench) screens(ctx context.Context, file, title, offset string) {
	load := func(args ...string) side {
		return func() float64 {
			v := b.startViewer(ctx, args...)
			v.stop()
			return v.seconds
		}
	}
	jump := func(prepare, work func(*viewer)) side {
		return func() float64 {
			v := b.startViewer(ctx, file)
			defer v.stop()
			prepare(v)
			return timed(func() { work(v) })()
		}
	}
	t := b.compare(load(file), load(), b.command("kdump info "+file),
		jump(func(*viewer) {}, (*viewer).toLastMember),
		jump((*viewer).openStudy, func(v *viewer) { v.toOffset(offset) }))
	row("the viewer's first screen of "+title, ms(t[0]), "its empty page, and `info`", ms(t[1])+", "+ms(t[2]), "the page plus "+times((t[0]-t[1])/t[2])+" `info`")
	row("a jump to its last member", ms(t[3]), "the first screen", ms(t[0]), times(t[3]/t[0])+" its time")
	row("the first jump to an offset", ms(t[4]), "the first screen", ms(t[0]), times(t[4]/t[0])+" its time")
}

// editInViewer times an edit from pressing Apply until the changed line is shown.
func (b *bench) editInViewer(ctx context.Context) {
	const name, many = "BIOGame_INT.tlk", 200
	table, err := os.ReadFile(filepath.Join(b.corpus, "extra", "tlk", name))
	if err != nil {
		log.Print("bench: no real ", name)
		return
	}
	check(os.WriteFile(filepath.Join(b.dir, name), table, 0o666))
	edits := 0
	edit := func(v *viewer) float64 {
		edits++
		must(browser.Eval[bool](ctx, "$('.dialogue [data-key]').click(); return true"))
		v.until("$('#value')")
		check(browser.Fill(ctx, "#value", fmt.Sprint("Edit ", edits, ".")))
		return timed(func() {
			must(browser.Eval[bool](ctx, "$('#value').form.requestSubmit(); return true"))
			v.until(fmt.Sprintf("text('.dialogue .changed .line') === 'Edit %d.'", edits))
		})()
	}
	var screens []float64
	first := b.compare(func() float64 {
		v := b.startViewer(ctx, name)
		defer v.stop()
		screens = append(screens, v.seconds)
		return edit(v)
	})[0]
	screen := slices.Sorted(slices.Values(screens))[len(screens)/2]
	row("applying an edit to `"+name+"` in the viewer", ms(first), "its first screen", ms(screen), times(first/screen)+" its time")

	v := b.startViewer(ctx, name)
	defer v.stop()
	must(browser.Eval[bool](ctx, fmt.Sprintf(`
		for (const {key} of (await (await fetch('api/values?file=%[1]s&from=1&count=%[2]d')).json()).rows) {
			if (!(await fetch('api/set?' + new URLSearchParams({file: '%[1]s', key}), {method: 'POST', body: 'Earlier'})).ok) throw new Error(key);
		}
		return true`, name, many-1)))
	last := b.compare(func() float64 { return edit(v) })[0]
	row(fmt.Sprintf("the %dth pending edit", many), ms(last), "the first", ms(first), times(last/first)+" its time")
}

func (b *bench) stageInViewer(ctx context.Context) {
	check(os.CopyFS(filepath.Join(b.dir, "samples"), os.DirFS("testdata/sonic")))
	nodes := map[int]int{}
	load := func(count int) side {
		name := fmt.Sprint("viewed", count, ".gedit")
		b.placeRings("samples/area.gedit", name, 0, count, 1, 0)
		return func() float64 {
			v := b.startViewer(ctx, name, "--types", "samples/types")
			defer v.stop()
			v.until(browser.Idle)
			nodes[count] = must(browser.Eval[int](ctx, "return $$('*').length"))
			return v.seconds
		}
	}
	const small, large = 500, 50_000
	t := b.compare(load(large), load(small))
	row(fmt.Sprintf("the viewer's first screen of a stage of %d objects", large), fmt.Sprintf("%s, %d nodes", ms(t[0]), nodes[large]),
		fmt.Sprint("of ", small), fmt.Sprintf("%s, %d nodes", ms(t[1]), nodes[small]), times(t[0]/t[1])+" its time")
}

// A viewer is a running kdump view, whose first screen took some seconds.
type viewer struct {
	ctx     context.Context
	process *exec.Cmd
	seconds float64
}

func (b *bench) startViewer(ctx context.Context, args ...string) *viewer {
	check(chromedp.Do(ctx, chromedp.Navigate("about:blank")))
	v := &viewer{ctx: ctx, process: exec.CommandContext(ctx, b.kdump, append([]string{"view", "--no-browser"}, args...)...)}
	settings := filepath.Join(b.dir, "settings")
	check(os.RemoveAll(settings))
	v.process.Dir, v.process.Env = b.dir, append(os.Environ(), "KDUMP_SETTINGS="+settings)
	stdout := bufio.NewScanner(must(v.process.StdoutPipe()))
	v.seconds = timed(func() {
		check(v.process.Start())
		stdout.Scan()
		check(chromedp.Do(ctx, chromedp.Navigate(stdout.Text())))
		v.until("$('.welcome, .table [data-key]') || $('.members [data-key]') && $('.overview')")
	})()
	return v
}

func (v *viewer) stop() {
	check(v.process.Process.Signal(os.Interrupt))
	_ = v.process.Wait() // its status says that it was interrupted
}

// until also waits for the frame that shows it.
func (v *viewer) until(condition string) {
	check(browser.Until(v.ctx, condition))
	must(browser.Eval[float64](v.ctx, "return new Promise(requestAnimationFrame)"))
}

func (v *viewer) toLastMember() {
	check(chromedp.Do(v.ctx, chromedp.Focus(chromedp.CSS(".members")), chromedp.KeyEvent(kb.End)))
	v.until("$('.member :is([data-key], .list-state .state:not(.loading), .stage img, .failed)')")
}

func (v *viewer) openStudy() {
	must(browser.Eval[bool](v.ctx, "$('[data-tab=study]').click(); return true"))
	v.until("$('.tree [data-key]') && $('.hex [data-key]')")
}

func (v *viewer) toOffset(offset string) {
	must(browser.Eval[bool](v.ctx, "$('#goto').value = "+strconv.Quote(offset)+"; $('#goto').form.requestSubmit(); return true"))
	v.until("$('.hex .cursor') && !$('[aria-busy=true]')")
}

func (v *viewer) peakMiB() float64 {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", v.process.Process.Pid)))
	return must(strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)) / 1024
}
