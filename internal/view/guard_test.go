package view

import (
	"errors"
	"image/color"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestListensOnLoopbackWithItsOwnToken(t *testing.T) {
	a, b := servePaths(t), servePaths(t)
	if ip := a.listener.Addr().(*net.TCPAddr).IP.String(); ip != "127.0.0.1" {
		t.Errorf("listens on %s", ip)
	}
	if a.token == b.token || len(a.token) < 26 {
		t.Errorf("two runs have the tokens %q and %q", a.token, b.token)
	}
}

func TestAnswersOnlyItsOwnPage(t *testing.T) {
	v := servePaths(t, sampleGame(t).write(t))
	_, port, _ := net.SplitHostPort(v.listener.Addr().String())
	token := func(other string) func(*http.Request) {
		return func(r *http.Request) { r.URL.Path = strings.Replace(r.URL.Path, "/"+v.token, other, 1) }
	}
	host := func(name string) func(*http.Request) { return func(r *http.Request) { r.Host = name } }
	origin := func(name string) func(*http.Request) { return func(r *http.Request) { r.Header.Set("Origin", name) } }
	for name, test := range map[string]struct {
		alter   func(*http.Request)
		refusal string
	}{
		"as the page asks":  {origin("http://127.0.0.1:" + port), ""},
		"as localhost":      {host("localhost:" + port), ""},
		"no token":          {token(""), "whole address"},
		"a token cut short": {token("/" + v.token[:25]), "whole address"},
		"a longer token":    {token("/" + v.token + "A"), "whole address"},
		"another host":      {host("site.example:" + port), "only at 127.0.0.1"},
		"a host's prefix":   {host("127.0.0.1.site.example:" + port), "only at 127.0.0.1"},
		"no port":           {host("127.0.0.1"), "only at 127.0.0.1"},
		"another origin":    {origin("http://site.example"), "its own page"},
		"another port's":    {origin("http://127.0.0.1"), "its own page"},
		"a hidden origin":   {origin("null"), "its own page"},
	} {
		for _, call := range []string{"GET ", "GET views/app.js", "GET api/files", "POST api/undo?file=sonic.pac"} {
			r, want := v.newRequest(call, nil), http.StatusForbidden
			if test.refusal == "" {
				want = http.StatusOK
			}
			test.alter(r)
			response, body := v.send(r)
			if response.StatusCode != want || !strings.Contains(body, test.refusal) || strings.Contains(body, v.token) {
				t.Errorf("%s: %s gave %d %.80q", name, call, response.StatusCode, body)
			}
			policy := response.Header.Get("Content-Security-Policy")
			if !strings.HasPrefix(policy, "default-src 'none';") || strings.Contains(policy, "unsafe") || response.Header.Get("X-Content-Type-Options") != "nosniff" {
				t.Errorf("%s: %s has the headers %v", name, call, response.Header)
			}
		}
	}
	v.expect(v.newRequest("GET api/undo?file=sonic.pac", nil), http.StatusNotFound, "")
}

func TestReadsOnlyWhatItWasGiven(t *testing.T) {
	files := sampleGame(t)
	top := contents{
		"given/me3.pcc": files["me3.pcc"], "given/forces_onesplit.pac": files["forces_onesplit.pac"],
		"other/sonic.pac": files["sonic.pac"], "other/Textures_Sample.tfc": files["Textures_Sample.tfc"],
		"other/forces_onesplit.pac.000": files["forces_onesplit.pac.000"], "other/me3.pcc": files["me3.pcc"],
	}.write(t)
	given, other := filepath.Join(top, "given"), filepath.Join(top, "other")
	if runtime.GOOS != "windows" { // where a link takes a privilege
		for _, name := range []string{"sonic.pac", "Textures_Sample.tfc", "forces_onesplit.pac.000"} {
			check(t, os.Symlink(filepath.Join(other, name), filepath.Join(given, name)))
		}
		check(t, os.Symlink(other, filepath.Join(given, "folder")))
	}
	const wall = "GET api/texture?file=me3.pcc&member=Sample.Wall"

	v := servePaths(t, given)
	if list := ask[rows[fileRow]](v, "GET api/files?count=9", nil); list.Total != 2 {
		t.Errorf("lists %+v", list.Rows)
	}
	for _, name := range []string{"sonic.pac", "folder/sonic.pac", "../other/sonic.pac", filepath.Join(other, "sonic.pac")} {
		v.expect(v.newRequest("GET api/file?file="+url.QueryEscape(name), nil), http.StatusNotFound, "not among the files")
	}
	v.expect(v.newRequest("GET lib/..%2F..%2Fserver.go", nil), http.StatusNotFound, "")
	v.expect(v.newRequest("POST api/extract?file=forces_onesplit.pac&member=font.dds", nil), http.StatusUnprocessableEntity, "forces_onesplit.pac.000")
	v.expect(v.newRequest(wall, nil), http.StatusOK, "the larger mips are in Textures_Sample.tfc")

	// A file that is given alone brings its cache with it, and no other file.
	alone := servePaths(t, filepath.Join(other, "me3.pcc"))
	alone.expect(alone.newRequest(wall, nil), http.StatusOK, `"mips":[{"width":8,`)
	alone.expect(alone.newRequest("GET api/file?file=sonic.pac", nil), http.StatusNotFound, "not among the files")
	if got := ask[textureRecord](serve(t, Options{Paths: []string{given}}, other), wall, nil); len(got.Notes) > 0 || got.Mips[0].Width != 8 {
		t.Errorf("with the game: %+v", got)
	}
}

func TestWritesOnlyTemporaryFilesAndRemovesThem(t *testing.T) {
	files := sampleGame(t)
	folder := files.write(t)
	v := servePaths(t, folder)
	v.expect(v.dropping(contents{"mod/a.pac": files["sonic.pac"]}), http.StatusOK, `"Dropped 1/mod/a.pac"`)
	for call, body := range map[string][]byte{
		"set?file=sonic.pac&member=dialogue_en.cnvrs-text&key=shout":       []byte("Walk."),
		"set?file=me3.pcc&member=7&key=Watts":                              []byte("60"),
		"replace?file=me3.pcc&member=Sample.Wall&name=a.png":               plainPNG(t, 16, color.NRGBA{R: 255, A: 255}),
		"replace?file=forces_onesplit.pac&member=params.rfl&name=a&anyway": []byte("new"),
	} {
		if !ask[stepRecord](v, "POST api/"+call, body).Changed {
			t.Errorf("%s changed nothing", call)
		}
	}
	for _, name := range []string{"sonic.pac", "me3.pcc", "forces_onesplit.pac"} {
		v.fetch("POST api/save?file=" + name)
	}
	ask[download](v, "POST api/extract?file=sonic.pac", nil) // and never fetched

	if len(readAll(t, os.DirFS(v.scratch.path()))) == 0 {
		t.Error("the temporary files are elsewhere")
	}
	v.stop()
	if _, err := os.Stat(v.scratch.path()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the temporary folder is left: %v", err)
	}
	readAll(t, os.DirFS(folder)).mustEqual(t, files)
}

func TestUploadsHaveALimitAndStayInTheirFolder(t *testing.T) {
	archive := sampleGame(t)["sonic.pac"]
	limit := int64(len(archive)) * 3 / 2
	v := serve(t, Options{UploadLimit: limit})
	for _, name := range []string{"../a.pac", "/a.pac", "b/../../a.pac", "."} {
		v.expect(v.dropping(contents{name: archive}), http.StatusUnprocessableEntity, "cannot be named")
	}
	v.expect(v.dropping(contents{"notes.doc": []byte("hello")}), http.StatusUnprocessableEntity, "notes.doc")
	unmeasured := v.dropping(contents{"a.pac": archive})
	unmeasured.ContentLength = -1
	v.expect(unmeasured, http.StatusUnprocessableEntity, "must say its length")
	if room := ask[sessionRecord](v, "GET api/session", nil).UploadRoom; room != limit {
		t.Errorf("refused uploads left room for %d bytes of %d", room, limit)
	}

	v.expect(v.dropping(contents{`..\a.pac`: archive}), http.StatusOK, "a.pac")
	v.expect(v.dropping(contents{"b.pac": archive}), http.StatusRequestEntityTooLarge, "there is room for")
	name := url.QueryEscape(ask[sessionRecord](v, "GET api/session", nil).First)
	for _, member := range []string{"bc1.dds&name=a.png", "edges.cnvrs-text&name=a.cnvrs-text"} {
		v.expect(v.newRequest("POST api/replace?file="+name+"&member="+member, archive), http.StatusRequestEntityTooLarge, "there is room for")
	}
	if kept := readAll(t, os.DirFS(v.scratch.path())); len(kept) != 1 {
		t.Errorf("%d files are kept", len(kept))
	}
}

func makeLink(t *testing.T, target, path string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("a link takes a privilege")
	}
	check(t, os.RemoveAll(path))
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.Symlink(target, path))
}

func TestTellsOnlyTheNamesOfFoldersUntilOneIsChosen(t *testing.T) {
	top := contents{"private/secret.pac": sampleGame(t)["sonic.pac"], "private/inner/diary.txt": []byte("dear")}.write(t)
	private := filepath.Join(top, "private")
	v := servePaths(t)
	answer := func(path string) string {
		_, body := v.send(v.newRequest("GET api/folders?path="+url.QueryEscape(path), nil))
		return body
	}
	if body := answer(private); !strings.Contains(body, `"inner"`) || strings.Contains(body, "secret") {
		t.Errorf("the folder is listed as %s", body)
	}
	if file, nothing := answer(filepath.Join(private, "secret.pac")), answer(filepath.Join(private, "absent.pac")); file != nothing {
		t.Errorf("a file gives %s, and no file %s", file, nothing)
	}
	for _, call := range []string{"file?file=", "compare?b=x&a=", "command?file="} {
		for _, name := range []string{filepath.Join(private, "secret.pac"), filepath.ToSlash(private) + "/", "private/"} {
			v.expect(v.newRequest("GET api/"+call+url.QueryEscape(name), nil), http.StatusNotFound, "not among the")
		}
	}
	v.expect(v.newRequest("GET api/mods", nil), http.StatusUnprocessableEntity, "no game has been chosen")
	v.refused("choose?role=open&path="+url.QueryEscape(filepath.Join(private, "secret.pac")), "no such folder")
	v.refused("choose?role=mod&name=..&path="+url.QueryEscape(private), "not a name")
	v.refused("choose?role=mod&path="+url.QueryEscape(private), "is no mod, and not empty")

	v.choose("open", private, "")
	v.expect(v.newRequest("GET api/file?file=private/secret.pac", nil), http.StatusOK, `"members":30`)
}

func TestNoLaterLinkLeadsAReadElsewhere(t *testing.T) {
	files := sampleGame(t)
	top := contents{"a/x.pcc": files["me3.pcc"], "b/x.pcc": files["me3.pcc"], "secret.pcc": files["me1.pcc"]}.write(t)
	v := servePaths(t)
	v.choose("open", filepath.Join(top, "a"), "")
	v.choose("open", filepath.Join(top, "b"), "")
	v.expect(v.newRequest("GET api/compare?a=a/&b=b/", nil), http.StatusOK, "0 changed")
	makeLink(t, filepath.Join(top, "secret.pcc"), filepath.Join(top, "b", "x.pcc"))
	for _, call := range []string{"file?file=b/x.pcc", "compare?a=a/x.pcc&b=b/x.pcc", "compare?a=a/&b=b/&visit=2"} {
		v.expect(v.newRequest("GET api/"+call, nil), http.StatusUnprocessableEntity, "a link leads it out")
	}
	if _, hits := v.send(v.newRequest("GET api/find?q=lamp&in=names", nil)); !strings.Contains(hits, "a/x.pcc") || strings.Contains(hits, "b/x.pcc") {
		t.Errorf("a search finds %s", hits)
	}
}

func TestNoLaterLinkLeadsAWriteElsewhere(t *testing.T) {
	for place, refusal := range map[string]string{"mine": "a link now leads", "mine/raw": "is a link", "mine/raw/stage/w1.pac": "is a link", ".": "a link now leads"} {
		game, above := sonicGame(t), filepath.Join(t.TempDir(), "above")
		check(t, os.Mkdir(above, 0o777))
		before := readAll(t, os.DirFS(game))
		v := servePaths(t)
		v.choose("game", game, "")
		v.choose("mod", above, "mine")
		v.post("set?" + w1Line("menu_title") + " Mine")
		makeLink(t, filepath.Join(game, "image", "x64", strings.TrimPrefix(place, "mine")), filepath.Join(above, place))
		v.expect(v.newRequest("POST api/mod?anyway", nil), http.StatusUnprocessableEntity, refusal)
		readAll(t, os.DirFS(game)).mustEqual(t, before)
	}
}

func TestNoLinkLeadsOutOfTheSettings(t *testing.T) {
	settings, elsewhere := t.TempDir(), t.TempDir()
	makeLink(t, elsewhere, filepath.Join(settings, "changes"))
	v := serve(t, Options{Paths: []string{sampleGame(t).write(t)}, Settings: settings})
	v.refused("set?file=me3.pcc&member=7&key=Watts 60", "cannot be kept")
	v.shows("file=me3.pcc&member=7&filter=watts", "Watts=40")
	if written := readAll(t, os.DirFS(elsewhere)); len(written) > 0 {
		t.Errorf("%d files were written through the link", len(written))
	}
}
