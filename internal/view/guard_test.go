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

	// A file that is given alone does not bring its folder with it, and a game does.
	alone := servePaths(t, filepath.Join(other, "me3.pcc"))
	alone.expect(alone.newRequest(wall, nil), http.StatusOK, "the larger mips are in Textures_Sample.tfc")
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
		"line?file=sonic.pac&member=dialogue_en.cnvrs-text&key=shout": []byte("Walk."),
		"property?file=me3.pcc&member=7&key=Watts":                    []byte("60"),
		"replace?file=me3.pcc&member=Sample.Wall&name=a.png":          plainPNG(t, 16, color.NRGBA{R: 255, A: 255}),
		"replace?file=forces_onesplit.pac&member=params.rfl&name=a":   []byte("new"),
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
	v.expect(v.dropping(contents{"notes.txt": []byte("hello")}), http.StatusUnprocessableEntity, "nothing here is an archive")
	unmeasured := v.dropping(contents{"a.pac": archive})
	unmeasured.ContentLength = -1
	v.expect(unmeasured, http.StatusUnprocessableEntity, "must say its length")
	if room := ask[sessionRecord](v, "GET api/session", nil).UploadRoom; room != limit {
		t.Errorf("refused uploads left room for %d bytes of %d", room, limit)
	}

	v.expect(v.dropping(contents{`..\a.pac`: archive}), http.StatusOK, "a.pac")
	v.expect(v.dropping(contents{"b.pac": archive}), http.StatusRequestEntityTooLarge, "there is room for")
	name := url.QueryEscape(ask[sessionRecord](v, "GET api/session", nil).First)
	for _, member := range []string{"bc1.dds&name=a.png", "edges.cnvrs-text&name=a.csv", "edges.cnvrs-text&name=a.cnvrs-text"} {
		v.expect(v.newRequest("POST api/replace?file="+name+"&member="+member, archive), http.StatusRequestEntityTooLarge, "there is room for")
	}
	if kept := readAll(t, os.DirFS(v.scratch.path())); len(kept) != 1 {
		t.Errorf("%d files are kept", len(kept))
	}
}
