package view

import (
	"bytes"
	"fmt"
	"image/png"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/job/edit"
)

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
			[]step{{"set?key=100", "Zero"}, {"set?key=100+(female)", "Two"}, {"set?key=100", "One"}}, []edit.Request{{Op: edit.ImportDialogue, Text: linesPath}}},
		"a spreadsheet": {"talk_INT.tlk", []step{{"import?name=a.csv", lines}}, []edit.Request{{Op: edit.ImportDialogue, Text: linesPath}}},
		"a picture before a property": {"me3.pcc",
			[]step{{"replace?member=2&name=a.png", string(picture)}, {"set?member=7&key=Tag", "Novel"}},
			[]edit.Request{{Op: doc.OpPaint, Text: "2=" + picturePath}, set("7:Tag=Novel")}},
		"an import after an edit of its line": {"talk_INT.tlk",
			[]step{{"set?key=100", "Zero"}, {"import?name=a.csv", lines}}, []edit.Request{{Op: edit.ImportDialogue, Text: linesPath}}},
		"members": {"sonic.pac", []step{{"clone?member=bc1.dds&name=twin.dds", ""}, {"remove?member=bc3.dds", ""}},
			[]edit.Request{{Op: doc.OpCopy, Text: "bc1.dds=twin.dds"}, {Op: doc.OpRemove, Text: "bc3.dds"}}},
		"inside a DLC": {"dlc.sfar/BIOGame/DLC/DLC_Sample/CookedPCConsole/Me3Contents.pcc",
			[]step{{"set?member=7&key=Watts", "1"}}, []edit.Request{set("7:Watts=1")}},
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

const (
	lamp   = "file=me3.pcc&member=Sample.DeskLamp"
	script = "file=stage.lua"
)

// serveScript has a loose file of the lines a to e, whose values are a list by position.
func serveScript(t *testing.T, settings string) (v *viewer, path string) {
	path = tempFile(t, "stage.lua", []byte("a\nb\nc\nd\ne\n"))
	return serve(t, Options{Paths: []string{path}, Settings: settings}), path
}

func (v *viewer) savesScript(want string) {
	v.t.Helper()
	if _, data := v.fetch("POST api/save?" + script); string(data) != want {
		v.t.Errorf("the download is %q, want %q", data, want)
	}
}

func TestUndoKeepsLaterEditsWithTheirItems(t *testing.T) {
	v, _ := serveScript(t, "")
	removal := v.post("remove?" + script + "&key=lines[1]")
	v.post("set?" + script + "&key=lines[2] D")
	v.savesScript("a\nc\nD\ne\n")
	v.post(fmt.Sprint("undo?", script, "&id=", removal.ID))
	v.savesScript("a\nb\nc\nD\ne\n")
	v.refused(fmt.Sprint("undo?", script, "&id=", removal.ID), "undone already")
	v.post("redo")
	v.savesScript("a\nc\nD\ne\n")
	v.refused("redo", "nothing to redo")

	added := v.post("set?" + script + "&key=lines&append f")
	v.post("clone?"+script+"&key=lines[0]", "set?"+script+"&key=lines[4] F")
	v.savesScript("a\nc\nD\ne\nF\na\n")
	v.refused(fmt.Sprint("undo?", script, "&id=", added.ID), "builds on this one")
}

func TestChangesOutlastTheServerAndAreNotMadeTwice(t *testing.T) {
	settings := t.TempDir()
	v, path := serveScript(t, settings)
	v.post("remove?" + script + "&key=lines[0]")
	v.stop()
	v = serve(t, Options{Paths: []string{path}, Settings: settings})
	v.savesScript("b\nc\nd\ne\n")
	v.expect(v.newRequest("GET api/changes", nil), http.StatusOK, `"isDownloaded":true,"isStale":false`)

	check(t, os.WriteFile(path, []byte("b\nc\nd\ne\n"), 0o666)) // the download is copied over the file
	v.expect(v.newRequest("GET api/changes", nil), http.StatusOK, `"isStale":true`)
	v.shows(script+"&filter=[0]", "lines[0]=b")
	v.refused("save?"+script, "set aside", wayChanges)
	v.refused("set?"+script+"&key=lines[0] x", "set aside", wayChanges)
	v.post("reapply?" + script)
	v.savesScript("c\nd\ne\n")
	v.post("undo?" + script)
	v.savesScript("b\nc\nd\ne\n")
	v.stop()
	if left := readAll(t, os.DirFS(settings)); len(left) > 0 {
		t.Errorf("%d files are left in the settings", len(left))
	}
}

func TestTwoRunsAddToOneHistory(t *testing.T) {
	settings := t.TempDir()
	first, path := serveScript(t, settings)
	second := serve(t, Options{Paths: []string{path}, Settings: settings})
	ask[sessionRecord](second, "GET api/session", nil)
	first.post("set?" + script + "&key=lines[0] A")
	second.post("set?" + script + "&key=lines[1] B")
	second.savesScript("A\nB\nc\nd\ne\n")
}

func TestReplacingAsksAboutPendingEditsAndMustFit(t *testing.T) {
	const table = "file=sonic.pac&member=dialogue_en.cnvrs-text"
	folder := sampleGame(t).write(t)
	original := string(membersOf(t, filepath.Join(folder, "sonic.pac"))["dialogue_en.cnvrs-text"])
	v := servePaths(t, folder)
	v.refused("replace?"+table+"&name=a.zip PK\x03\x04zip", "no sound", wayAnyway)
	v.refused("replace?"+table+"&name=empty", "no sound", wayAnyway)
	v.post("set?" + table + "&key=menu_title Mine")
	v.refused("replace?"+table+"&name=a "+original, "1 changed value", wayOverwrite)
	v.refused("remove?"+table, "1 changed value", wayOverwrite)
	step := v.post("replace?" + table + "&name=a&overwrite " + original)
	v.shows(table+"&filter=menu_title", "menu_title=Main menu")
	v.post(fmt.Sprint("undo?file=sonic.pac&id=", step.ID))
	v.shows(table+"&filter=menu_title", "menu_title=Mine")
}

func TestAnImportGoesToTheOpenTableAndIsUndoneByRow(t *testing.T) {
	const open, other = "file=sonic.pac&member=twin.cnvrs-text", "file=sonic.pac&member=dialogue_en.cnvrs-text"
	path := tempFile(t, "sonic.pac", sampleGame(t)["sonic.pac"])
	v := servePaths(t, contents(edited(t, path, edit.Request{Op: doc.OpCopy, Text: "dialogue_en.cnvrs-text=twin.cnvrs-text"})).write(t))
	step := v.post("import?" + open + "&name=a.csv file,key,text\nsonic.pac,menu_title,One\nsonic.pac,shout,Two\nelse.pac,stray,Three\n")
	if step.Rows != 2 || len(step.Notes) != 1 || !strings.Contains(step.Notes[0].Text, "else.pac") {
		t.Errorf("the import is %+v", step)
	}
	v.shows(open+"&filter=menu_title", "menu_title=One")
	v.shows(open+"&filter=stray", "")
	v.shows(other+"&filter=menu_title", "menu_title=Main menu")
	v.expect(v.newRequest(fmt.Sprint("GET api/step?file=sonic.pac&count=9&id=", step.ID), nil), http.StatusOK, `"old":"Main menu","new":"One"`)
	v.post(fmt.Sprint("undo?file=sonic.pac&row=0&id=", step.ID))
	v.shows(open+"&filter=menu_title", "menu_title=Main menu")
	v.shows(open+"&filter=shout+two", "shout=Two")

	for i, rows := range []string{"file,key,text\nelse.pac,menu_title,", "member,key,text\ndialogue_en.cnvrs-text,menu_title,"} {
		v.refused(fmt.Sprint("import?", open, "&name=a.csv ", rows, i), "the rows", wayHere)
		v.post(fmt.Sprint("import?", open, "&here&name=a.csv ", rows, i))
		v.shows(open+"&filter=menu_title", fmt.Sprint("menu_title=", i))
	}
	v.shows(other+"&filter=menu_title", "menu_title=Main menu")

	_, rows := v.fetch("POST api/export?" + other)
	v.post("import?" + other + "&name=a.csv " + strings.Replace(string(rows), "Main menu", "Back again", 1))
	v.shows(other+"&filter=menu_title", "menu_title=Back again")
}

func TestExportsAreAddedCopiedAndRemoved(t *testing.T) {
	files, settings := sampleGame(t), t.TempDir()
	files["donor.pcc"] = files["me3.pcc"]
	folder := files.write(t)
	v := serve(t, Options{Paths: []string{folder}, Settings: settings})
	v.refused("clone?"+lamp, "cannot be typed", wayGame)
	v.post("set?file=donor.pcc&member=Sample.Dot&key=SizeX&anyway 7")
	for call, want := range map[string]string{
		"clone?file=me3.pcc&member=Sample.Dot&name=Twin":                       "SizeX=1",
		"borrow?file=me3.pcc&from=donor.pcc&what=Sample.Dot&name=Sample.Guest": "SizeX=7",
	} {
		v.shows("file=me3.pcc&filter=sizex&member="+v.post(call).To.Member, want)
	}
	made := v.post("create?file=me3.pcc&name=Sample.Fresh&class=Package").To.Member
	v.post("remove?file=me3.pcc&member=" + made)
	v.post("borrow?file=forces_onesplit.pac&from=sonic.pac&what=bc1.dds", "replace?file=forces_onesplit.pac&name=new.lua x")
	v.stop()

	check(t, os.Remove(filepath.Join(folder, "donor.pcc")))
	v = serve(t, Options{Paths: []string{folder}, Settings: settings})
	v.shows("file=me3.pcc&filter=sizex&member=Sample.Guest", "SizeX=7")
	v.expect(v.newRequest("GET api/hex?file=me3.pcc&member=Sample.Guest&count=1", nil), http.StatusOK, `"bytes"`)
	v.expect(v.newRequest("GET api/compare?a=me3.pcc&count=99", nil), http.StatusOK, "Twin")
	v.expect(v.newRequest("GET api/texture?file=forces_onesplit.pac&member=bc1.dds", nil), http.StatusOK, `"format":"BC1"`)
	if _, data := v.fetch("POST api/extract?file=forces_onesplit.pac&member=new.lua"); string(data) != "x" {
		t.Errorf("the new member holds %q", data)
	}
}

func TestShapesChooseTheLayouts(t *testing.T) {
	v := servePaths(t, samples.Path("sonic"), samples.Path("pcc-data"))
	v.choose("types", samples.Path("sonic/types"), "")
	layouts := map[string]string{}
	for _, m := range ask[rows[memberRow]](v, "GET api/members?file=pcc-data/le2_colony.pcc&count=99", nil).Rows {
		for _, layout := range ask[memberRecord](v, "GET api/member?file=pcc-data/le2_colony.pcc&member="+url.QueryEscape(m.Key), nil).Layouts {
			layouts[layout.Name] = "file=pcc-data/le2_colony.pcc&" + url.Values{"member": {m.Key}, "under": {string(layout.Path)}}.Encode()
		}
	}
	if len(layouts) != 2 || !strings.Contains(layouts["grid"], "2DA") || !strings.Contains(layouts["listing"], "code") {
		t.Fatalf("the layouts are %q", layouts)
	}
	type grid struct{ Rows []gridRow }
	cell := ask[grid](v, "GET api/grid?count=9&"+layouts["grid"], nil).Rows[0].Cells[0]
	v.post("set?anyway&" + layouts["grid"] + "&key=" + url.QueryEscape(string(cell.Key)) + " 77")
	if cell = ask[grid](v, "GET api/grid?count=9&"+layouts["grid"], nil).Rows[0].Cells[0]; *cell.Value != "77" || !cell.Changed {
		t.Errorf("the cell is %+v", cell)
	}

	const stage = "file=sonic/area.gedit"
	v.expect(v.newRequest("GET api/file?"+stage, nil), http.StatusOK, `"layouts":[{"name":"map","path":""}]`)
	before := ask[[]mapPoint](v, "GET api/points?"+stage, nil)
	key := "&key=" + url.QueryEscape(string(before[0].Key))
	v.post("move?"+stage+key+"&x=12.5&z=-3", "clone?"+stage+key+"&name=Twin")
	after := ask[[]mapPoint](v, "GET api/points?"+stage, nil)
	if p := after[0]; p.X != 12.5 || p.Z != -3 || !p.Changed || len(after) <= len(before) {
		t.Errorf("the map has %+v", after)
	}
	v.expect(v.newRequest("GET api/values?count=99&filter=.&"+stage, nil), http.StatusOK, `"description":"In the world`)
}

func TestAnImportMayBringWholeItems(t *testing.T) {
	v := servePaths(t, samples.Path("sonic/area.gedit")) // without templates, a new object is modelled on another
	before := ask[[]mapPoint](v, "GET api/points?file=area.gedit", nil)
	step := v.post(fmt.Sprintf(`import?file=area.gedit&name=a.hson&anyway {"version": 1, "objects": [{"name": "New", "type": %q, "position": [5, 0, 6]}]}`, before[0].Type))
	v.post(fmt.Sprint("undo?file=area.gedit&id=", step.ID), "redo")
	after := ask[[]mapPoint](v, "GET api/points?file=area.gedit", nil)
	if p := after[len(after)-1]; len(after) != len(before)+1 || p.Name != "New" || p.X != 5 || p.Z != 6 {
		t.Errorf("the map has %+v", after)
	}
}

func TestPicturesAreTheChangedOnes(t *testing.T) {
	v := servePaths(t, sampleGame(t).write(t))
	for _, member := range []string{"bc1.dds", "bc7_array.dds"} {
		query := "?file=sonic.pac&member=" + member
		side := ask[textureRecord](v, "GET api/texture"+query, nil).Width
		if !v.post("replace" + query + "&name=a.png " + string(plainPNG(t, side, orange))).Changed {
			t.Errorf("%s has not changed", member)
		}
	}
	_, data := v.fetch("POST api/pictures?file=sonic.pac&member=bc1.dds&format=png")
	picture, err := png.Decode(bytes.NewReader(data))
	check(t, err)
	if red, _, blue, _ := picture.At(0, 0).RGBA(); red < 0xF000 || blue > 0x1000 {
		t.Errorf("the download starts with %v", picture.At(0, 0))
	}
}

func TestDroppedCachesAndSplitsMakeFilesWhole(t *testing.T) {
	files := sampleGame(t)
	v := servePaths(t, contents{"me3.pcc": files["me3.pcc"], "sonic.pac": files["sonic.pac"], "forces_onesplit.pac": files["forces_onesplit.pac"]}.write(t))
	for supply, call := range map[string]string{
		"Textures_Sample.tfc":     "texture?file=me3.pcc&member=Sample.Wall",
		"sample.ntsp":             "texture?file=sonic.pac&member=streamed_bc1.dds",
		"forces_onesplit.pac.000": "file?file=forces_onesplit.pac",
	} {
		v.expect(v.newRequest("GET api/"+call, nil), http.StatusOK, `"supply"`)
		v.expect(v.dropping(contents{supply: files[supply]}), http.StatusOK, `"supplied":["`+supply)
		if _, answer := v.send(v.newRequest("GET api/"+call, nil)); strings.Contains(answer, supply) {
			t.Errorf("with %s, %s still gives %s", supply, call, answer)
		}
	}
}

func TestEachDroppedFileIsToldByItsContent(t *testing.T) {
	v := servePaths(t)
	_, answer := v.send(v.dropping(contents{"android000.png": samples.Read(t, "pak/android000.png"), "a.zip": []byte("PK\x03\x04"), "empty.pac": nil}))
	for _, want := range []string{`"files":["Dropped 1/android000.png"`, "a.zip", "empty.pac"} {
		if !strings.Contains(answer, want) {
			t.Errorf("the answer lacks %s: %s", want, answer)
		}
	}
}

func TestFilesAreATreeAndCanBeClosedAndFound(t *testing.T) {
	pkg := sampleGame(t)["me3.pcc"]
	v := servePaths(t, contents{"top/a/b/one.pcc": pkg, "top/two.pcc": pkg, "me3.pcc": pkg}.write(t))
	lists := func(query, want string) {
		t.Helper()
		var got []string
		for _, row := range ask[rows[fileRow]](v, "GET api/files?count=9"+query, nil).Rows {
			got = append(got, strings.Repeat(">", row.Depth)+row.Label)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q lists %q, want %q", query, got, want)
		}
	}
	lists("", "top >a/b >>one.pcc >two.pcc me3.pcc")
	lists("&closed=top/a/b/", "top >a/b >two.pcc me3.pcc")
	lists("&filter=TWO", "top >two.pcc")
	v.expect(v.newRequest("GET api/find?q=ONE.p&in=names", nil), http.StatusOK, `"file":"top/a/b/one.pcc"`)
	v.post("close?file=top/", "set?"+lamp+"&key=Tag it's")
	v.refused("close?file=me3.pcc", "not saved", wayAnyway, wayChanges)
	lists("", "me3.pcc")
	v.expect(v.newRequest("GET api/command?file=me3.pcc", nil), http.StatusOK, "--set 'Sample/DeskLamp.Lamp:Tag=it")
}

func TestDroppedFilesAndOpenedFoldersComeBackWithTheirChanges(t *testing.T) {
	files, options := sampleGame(t), Options{Settings: t.TempDir()}
	const root, kept = "forces_onesplit.pac", "file=Dropped+earlier/forces_onesplit.pac"
	v := serve(t, options)
	v.choose("open", filepath.Join(contents{"mine/me3.pcc": files["me3.pcc"]}.write(t), "mine"), "")
	v.expect(v.dropping(contents{root: files[root], root + ".000": files[root+".000"]}), http.StatusOK, root)
	v.post("replace?file=Dropped+1/"+root+"&name=new.lua x", "set?file=mine/me3.pcc&member=7&key=Watts 60")
	v.stop()

	v = serve(t, options)
	v.shows("file=mine/me3.pcc&member=7&filter=watts", "Watts=60")
	v.shows(kept+"&member=new.lua&filter=[0]", "lines[0]=x")
	v.fetch("POST api/extract?" + kept + "&member=font.dds") // which lies in the split file
	v.post("undo?"+kept, "close?file=mine/&anyway")
	v.stop()
	if left := ask[sessionRecord](serve(t, options), "GET api/session", nil).Files; left != 0 {
		t.Errorf("%d files are still listed", left)
	}
}

func TestEnumsOfARealPackageAreChoices(t *testing.T) {
	v := servePaths(t, samples.Corpus(t, "real/pcc/LE3/Engine.pcc"))
	row := ask[valueRow](v, "GET api/value?file=Engine.pcc&member=Default__Projectile&key=Physics", nil)
	if len(row.Choices) < 3 || row.Choices[0] != "PHYS_None" || row.Choices[1] != "PHYS_Walking" {
		t.Errorf("the choices are %q", row.Choices)
	}
}
