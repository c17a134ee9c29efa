package view

import (
	"cmp"
	"embed"
	"net/http"
	"path"
	"strings"
)

//go:embed page/*.html page/*.svg page/*/*.js page/*/*.css
var page embed.FS

// mediaTypes stands in for package mime, which on Windows believes the registry,
// where a script is often text/plain.
var mediaTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".svg":  "image/svg+xml",
}

func pageHandler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
		content, err := page.ReadFile("page/" + name)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		allowCaching(w)
		w.Header().Set("Content-Type", mediaTypes[path.Ext(name)])
		w.Write(content)
	})
}
