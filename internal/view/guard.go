package view

import (
	"crypto/subtle"
	"net"
	"net/http"
	"strings"
)

// policy lets the page load only its own files, and keeps any string from becoming markup or script.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// guard passes on only the page's own requests, without the token. The token keeps
// out other users of the machine, Host a site whose name was pointed at this address,
// and Origin a site that has learned the token.
func (s *Server) guard(next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(s.listener.Addr().String())
	next = http.StripPrefix("/"+s.token, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")

		host := r.Host
		if !strings.Contains(host, ":") {
			host += ":80"
		}
		origin := r.Header.Get("Origin")
		token, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case host != "127.0.0.1:"+port && host != "localhost:"+port:
			http.Error(w, "kdump answers only at 127.0.0.1.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "kdump answers only its own page.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
			http.Error(w, "Open the whole address that kdump view printed. It is another at each start.", http.StatusForbidden)
		case !hasSlash:
			http.Redirect(w, r, "/"+s.token+"/", http.StatusFound)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// allowCaching is for what never changes at its URL, which has this run's token.
func allowCaching(w http.ResponseWriter) {
	w.Header().Set("Cache-Control", "private, max-age=3600, immutable")
}
