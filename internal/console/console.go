// Package console holds the web console's pages, which docs/console.md describes. Package server decides who sees them.
//
// The folder web is served as it is written. Its modules make elements only through dom.js, which has no way to turn
// text into markup. The folder _lint has the pinned tools that check them.
package console

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
)

//go:embed web
var files embed.FS

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"frame-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

// ServeFile serves one of the console's files, or its page if name is empty. It reports whether there is such a file.
func ServeFile(w http.ResponseWriter, name string) bool {
	if name == "" {
		name = "index.html"
	}
	text, err := fs.ReadFile(files, "web/"+name)
	if err != nil {
		return false
	}
	w.Header().Set("Content-Type", contentType(name))
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
	_, _ = w.Write(text) // it fails only if the client has gone
	return true
}

// contentType does not ask package mime, whose answers the machine can change: a module with a wrong type is not run.
func contentType(name string) string {
	switch path.Ext(name) {
	case ".html":
		return "text/html; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	case ".svg":
		return "image/svg+xml"
	}
	return "text/plain; charset=utf-8"
}
