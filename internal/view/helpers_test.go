package view

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/edit"
)

// contents are files by their slash-separated paths.
type contents map[string][]byte

// sampleGame has a file of each kind that the page treats in its own way.
func sampleGame(t *testing.T) contents {
	files := contents{}
	for name, sample := range map[string]string{
		"sonic.pac": "pac-members/members.pac", "sample.ntsp": "pac-members/ntsp/sample.ntsp",
		"forces_onesplit.pac": "pac/forces_onesplit.pac", "forces_onesplit.pac.000": "pac/forces_onesplit.pac.000",
		"me1.pcc": "pcc/me1_contents.pcc", "me3.pcc": "pcc/me3_contents.pcc", "le3.pcc": "pcc/le3_small.pcc",
		"Textures_Sample.tfc": "pcc/Textures_Sample.tfc", "talk_INT.tlk": "tlk/sample_INT.tlk",
		"dlc.sfar": "sfar/synthetic_lzma.sfar", "empty.pak": "pak/empty.pak",
	} {
		files[name] = samples.Read(t, sample)
	}
	return files
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write puts the files in a new folder.
func (c contents) write(t *testing.T) (folder string) {
	t.Helper()
	folder = t.TempDir()
	for name, data := range c {
		path := filepath.Join(folder, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		check(t, os.WriteFile(path, data, 0o666))
	}
	return folder
}

func tempFile(t *testing.T, name string, data []byte) string {
	t.Helper()
	return filepath.Join(contents{name: data}.write(t), name)
}

func readAll(t *testing.T, folder fs.FS) contents {
	t.Helper()
	files := contents{}
	check(t, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(folder, name)
		}
		return err
	}))
	return files
}

func unzip(t *testing.T, data []byte) contents {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	check(t, err)
	return readAll(t, archive)
}

func membersOf(t *testing.T, path string) contents {
	t.Helper()
	archive, err := decompress.Open(path)
	check(t, err)
	defer archive.Close()
	return readAll(t, archive)
}

func (c contents) mustEqual(t *testing.T, want contents) {
	t.Helper()
	for name, data := range want {
		if got, ok := c[name]; !ok || !bytes.Equal(got, data) {
			t.Errorf("%s is missing or differs: it has %d bytes, want %d", name, len(got), len(data))
		}
	}
	if len(c) != len(want) || len(want) == 0 {
		t.Errorf("got %d files, want %d", len(c), len(want))
	}
}

// plainPNG is a square of one colour.
func plainPNG(t *testing.T, side int, colour color.NRGBA) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	draw.Draw(picture, picture.Rect, image.NewUniform(colour), image.Point{}, draw.Src)
	var data bytes.Buffer
	check(t, png.Encode(&data, picture))
	return data.Bytes()
}

// edited returns the files that kdump edit writes.
func edited(t *testing.T, path string, requests ...edit.Request) contents {
	t.Helper()
	folder, finder := t.TempDir(), game.NewFinder(t.Context(), nil, decompress.Options{})
	defer finder.Close()
	job := edit.Job{Input: path, Output: filepath.Join(folder, filepath.Base(path)), Requests: requests, Opener: kinds.Opener{Finder: finder}, Written: func(edit.Result) {}}
	job.Runner.Report = func(p decompress.Problem) { t.Log(p.Err) }
	check(t, job.File(t.Context(), inputs.Named(path)))
	return readAll(t, os.DirFS(folder))
}

// A viewer is a server that runs until stop is called, or its test ends.
type viewer struct {
	*Server
	t    *testing.T
	stop func()
}

func serve(t *testing.T, o Options, games ...string) *viewer {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	o.Reading.IsLoose = kinds.Table.IsLoose
	o.Finder = game.NewFinder(ctx, games, o.Reading)
	server, err := Listen(o)
	check(t, err)
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx) }()
	v := &viewer{server, t, sync.OnceFunc(func() {
		cancel()
		check(t, <-ended)
	})}
	t.Cleanup(v.stop)
	return v
}

func servePaths(t *testing.T, paths ...string) *viewer {
	t.Helper()
	return serve(t, Options{Paths: paths})
}

// client leaves redirects to the test, and uses no proxy.
var client = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// newRequest takes a method and an address below the page's, such as "GET api/files".
func (v *viewer) newRequest(call string, body []byte) *http.Request {
	method, address, _ := strings.Cut(call, " ")
	r, err := http.NewRequest(method, v.URL()+address, bytes.NewReader(body))
	check(v.t, err)
	return r
}

func (v *viewer) send(r *http.Request) (*http.Response, string) {
	v.t.Helper()
	response, err := client.Do(r)
	check(v.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(v.t, err)
	return response, string(body)
}

// expect checks that a response has a status and some text.
func (v *viewer) expect(r *http.Request, status int, text string) {
	v.t.Helper()
	if response, body := v.send(r); response.StatusCode != status || !strings.Contains(body, text) {
		v.t.Errorf("%s %s gave %d %.300q, want %d with %q", r.Method, r.URL, response.StatusCode, body, status, text)
	}
}

// ask returns the record of a call that must succeed.
func ask[T any](v *viewer, call string, body []byte) (record T) {
	v.t.Helper()
	response, text := v.send(v.newRequest(call, body))
	if response.StatusCode != http.StatusOK {
		v.t.Fatalf("%s gave %d %s", call, response.StatusCode, text)
	}
	check(v.t, json.Unmarshal([]byte(text), &record))
	return record
}

// post makes calls that must succeed. Each may end in a space and its body.
func (v *viewer) post(calls ...string) (last stepRecord) {
	v.t.Helper()
	for _, call := range calls {
		call, body, _ := strings.Cut(call, " ")
		last = ask[stepRecord](v, "POST api/"+strings.ReplaceAll(call, "#", "%23"), []byte(body))
	}
	return last
}

// refused checks that a call fails with some text, and offers just these ways out.
func (v *viewer) refused(call, text string, ways ...string) {
	v.t.Helper()
	call, body, _ := strings.Cut(call, " ")
	response, answer := v.send(v.newRequest("POST api/"+call, []byte(body)))
	var p problem
	check(v.t, json.Unmarshal([]byte(answer), &p))
	if response.StatusCode == http.StatusOK || !strings.Contains(p.Text, text) || !slices.Equal(p.Ways, ways) {
		v.t.Errorf("%s gave %d %s, want %q and the ways %q", call, response.StatusCode, answer, text, ways)
	}
	if strings.Contains(p.Text, " --") || strings.Contains(p.Text, resolve(os.TempDir())) {
		v.t.Errorf("%s names a flag or a path of the server: %s", call, p.Text)
	}
}

// shows checks the leaves that a query of values gives, as PATH=VALUE with spaces between.
func (v *viewer) shows(query, want string) {
	v.t.Helper()
	var got []string
	for _, row := range ask[rows[valueRow]](v, "GET api/values?count=500&"+query, nil).Rows {
		if row.Holds == "" {
			got = append(got, string(row.Key)+"="+row.Value)
		}
	}
	if strings.Join(got, " ") != want {
		v.t.Errorf("%s shows %q, want %q", query, got, want)
	}
}

func (v *viewer) choose(role, path, name string) {
	v.t.Helper()
	v.post("choose?" + url.Values{"role": {role}, "path": {path}, "name": {name}}.Encode())
}

var orange = color.NRGBA{R: 255, G: 128, A: 255}

func set(text string) edit.Request { return edit.Request{Op: doc.OpSet, Text: text} }

// fetch makes a download, and returns its name and bytes.
func (v *viewer) fetch(call string) (string, []byte) {
	v.t.Helper()
	ready := ask[download](v, call, nil)
	_, data := v.send(v.newRequest("GET api/download?id="+url.QueryEscape(ready.ID), nil))
	return ready.Name, []byte(data)
}

// dropping is the request with which the page sends dropped files.
func (v *viewer) dropping(files contents) *http.Request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, data := range files {
		part, err := form.CreateFormFile(url.PathEscape(name), name)
		check(v.t, err)
		part.Write(data)
	}
	check(v.t, form.Close())
	r := v.newRequest("POST api/upload", body.Bytes())
	r.Header.Set("Content-Type", form.FormDataContentType())
	return r
}
