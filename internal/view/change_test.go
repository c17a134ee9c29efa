package view

import (
	"image/color"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/job/edit"
)

var orange = color.NRGBA{R: 255, G: 128, A: 255}

func set(text string) edit.Request { return edit.Request{Op: doc.OpSet, Text: text} }

func TestPageChangesALineAndAPicture(t *testing.T) {
	folder := sampleGame(t).write(t)
	picture := tempFile(t, "orange.png", plainPNG(t, 16, orange))
	p := openTab(servePaths(t, folder), "file=sonic.pac&view=dialogue")
	p.click(row(".dialogue", "menu_title"))
	p.fill(".editor textarea", "{color:oops}")
	p.click(".editor .primary")
	p.see(".dock .notice.error", "color")
	p.until("$('.editor textarea').value === '{color:oops}' && !$('#save')")
	p.fill(".editor textarea", "Menü")
	p.click(".editor .primary")
	p.see(".dialogue .changed", "Menü")

	p.click("[data-tab=gallery]")
	p.drop(row(".gallery", "bc1.dds"), tempFile(t, "notes.png", []byte("no picture")))
	p.see("main .notice.error", "notes.png")
	for _, member := range []string{"bc1.dds", "bc3.dds"} {
		p.drop(row(".gallery", member), picture)
		p.see(row(".gallery", member), "changed")
	}
	p.click("[data-view=changes]")
	p.see(".card", "3 changes")
	p.see(".change .new", "Menü")
	p.click(".change:last-child .undo")
	p.see(".card", "2 changes")

	lines := tempFile(t, "lines.csv", []byte("member,key,text\ndialogue_en.cnvrs-text,menu_title,Menü\n"))
	name, data := p.download(".card .save")
	contents{name: data}.mustEqual(t, edited(t, filepath.Join(folder, "sonic.pac"), edit.Request{Op: edit.ImportDialogue, Text: lines}, edit.Request{Op: doc.OpPaint, Text: "bc1.dds=" + picture}))
}

func TestPageChangesAPropertyAndAsksBeforeLeaving(t *testing.T) {
	folder := sampleGame(t).write(t)
	p := openTab(servePaths(t, folder), "file=me3.pcc&member=Sample.DeskLamp&key=Watts")
	p.fill(".editor input", "bright")
	p.press(kb.Enter)
	p.see(".dock .notice.error", "bright")
	p.fill(".editor input", "60")
	p.press(kb.Enter)
	p.see(".properties .changed", "60")
	p.click(row(".properties", "bEnabled"))
	p.see(".editor strong", "bEnabled")
	p.click("#unset")
	p.see(".saving", "2 changes")

	name, data := p.download("#save")
	contents{name: data}.mustEqual(t, edited(t, filepath.Join(folder, "me3.pcc"), set("7:Watts=60"), edit.Request{Op: doc.OpUnset, Text: "7:bEnabled"}))

	loads := chromedp.Events(p.ctx, cdppage.LoadEventFired)
	dialogs := chromedp.Events(p.ctx, cdppage.JavascriptDialogOpening)
	eval[int](p, "setTimeout(() => location.reload())")
	for dialog, err := range dialogs {
		if err != nil || dialog.Type != cdppage.DialogTypeBeforeunload {
			t.Fatalf("leaving asks with %+v: %v", dialog, err)
		}
		break
	}
	_, err := chromedp.Call(p.ctx, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{Accept: true})
	p.check(err)
	for _, err := range loads {
		p.check(err)
		break
	}
	p.see(".saving", "2 changes")
}

func TestPageTakesDroppedFilesAndSavesASetAsAZip(t *testing.T) {
	files := sampleGame(t)
	folder := files.write(t)
	root := filepath.Join(folder, "forces_onesplit.pac")
	p := openTab(servePaths(t), "")
	p.drop(".welcome", tempFile(t, "notes.txt", []byte("hello")))
	p.see(".floating .error", "notes.txt")
	p.drop(".welcome", root, root+".000")
	p.drop(row(".members", "params.rfl"), tempFile(t, "mine.rfl", []byte("new")))
	p.see(".saving", "1 change")

	name, data := p.download("#save")
	saved := unzip(t, data)
	if name != "forces_onesplit.zip" || len(saved) != 2 {
		t.Fatalf("saved %s, with %d files", name, len(saved))
	}
	want := membersOf(t, root)
	want["params.rfl"] = []byte("new")
	membersOf(t, filepath.Join(saved.write(t), "forces_onesplit.pac")).mustEqual(t, want)

	p.drop(".top", filepath.Join(contents{"my mod/100%/é.pcc": files["me3.pcc"]}.write(t), "my mod"))
	p.see(".file-head h1", "my mod/100%/é.pcc")
	p.see(".members", "DeskLamp")
}

func TestSaveGivesWhatEditWrites(t *testing.T) {
	folder := sampleGame(t).write(t)
	picture, lines := plainPNG(t, 16, orange), "table,id,text\nmale,100,One\nfemale,100,Two\n"
	picturePath, linesPath := tempFile(t, "a.png", picture), tempFile(t, "a.csv", []byte(lines))
	type step struct{ call, body string }
	for name, test := range map[string]struct {
		file  string
		steps []step
		want  []edit.Request
	}{
		"nothing": {"le3.pcc", nil, nil},
		"a set":   {"forces_onesplit.pac", nil, nil},
		"lines, one of them twice": {"talk_INT.tlk",
			[]step{{"line?key=100", "Zero"}, {"line?key=100+(female)", "Two"}, {"line?key=100", "One"}}, []edit.Request{{Op: edit.ImportDialogue, Text: linesPath}}},
		"a spreadsheet": {"talk_INT.tlk", []step{{"replace?name=a.csv", lines}}, []edit.Request{{Op: edit.ImportDialogue, Text: linesPath}}},
		"a picture before a property": {"me3.pcc",
			[]step{{"replace?member=2&name=a.png", string(picture)}, {"property?member=7&key=Tag", "Novel"}},
			[]edit.Request{{Op: doc.OpPaint, Text: "2=" + picturePath}, set("7:Tag=Novel")}},
		"a name that was taken back": {"me3.pcc",
			[]step{{"property?member=7&key=Tag", "Novel"}, {"property?member=7&key=Tag", "Light_0"}}, nil},
		"inside a DLC": {"dlc.sfar/BIOGame/DLC/DLC_Sample/CookedPCConsole/Me3Contents.pcc",
			[]step{{"property?member=7&key=Watts", "1"}}, []edit.Request{set("7:Watts=1")}},
	} {
		t.Run(name, func(t *testing.T) {
			v := servePaths(t, folder)
			for _, s := range test.steps {
				ask[stepRecord](v, "POST api/"+s.call+"&file="+test.file, []byte(s.body))
			}
			name, data := v.fetch("POST api/save?file=" + test.file)
			saved := contents{name: data}
			if strings.HasSuffix(name, ".zip") {
				saved = unzip(t, data)
			}
			saved.mustEqual(t, edited(t, filepath.Join(folder, test.file), test.want...))
		})
	}
}

func TestFollowsAFileThatIsRewritten(t *testing.T) {
	files := sampleGame(t)
	path := tempFile(t, "a.pcc", files["me3.pcc"])
	v := servePaths(t, path)
	ask[stepRecord](v, "POST api/property?file=a.pcc&member=7&key=Watts", []byte("60"))
	check(t, os.WriteFile(path, files["le3.pcc"], 0o666))
	v.expect(v.newRequest("GET api/file?file=a.pcc", nil), http.StatusOK, `"members":6`)
	v.expect(v.newRequest("POST api/save?file=a.pcc", nil), http.StatusNotFound, "no longer fits")
	ask[stepRecord](v, "POST api/undo?file=a.pcc", nil)
	name, data := v.fetch("POST api/save?file=a.pcc")
	contents{name: data}.mustEqual(t, contents{"a.pcc": files["le3.pcc"]})
}
