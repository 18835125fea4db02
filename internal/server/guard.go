package server

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/weir-epl/weir/internal/api"
)

// secrecy says who may use a path without the token.
type secrecy uint8

const (
	secret     secrecy = iota // nobody: it changes state, or reveals events or source
	local                     // anybody, if the server is on loopback
	scrapeable                // like local, and anybody at all if the operator has said so
	public                    // anybody at all: the console's own files, and signing in
)

// guard decides which requests are served.
type guard struct {
	loopback, openPingAndMetrics bool
	certificate                  *x509.Certificate // nil without TLS
	token                        string
	files                        api.AccessFiles // those that were written
	session                      session
}

// issueToken chooses the token and leaves it for this user's clients. They can do without the file if the token
// is the environment's.
func (g *guard) issueToken(port int) error {
	given := strings.TrimSpace(os.Getenv(api.TokenVariable))
	g.token = cmp.Or(given, rand.Text())
	g.session.init(port, g.certificate != nil)
	files, err := api.AccessFilesFor(port)
	if err == nil {
		err = g.writeFiles(files)
	}
	if err == nil {
		g.files = files
	} else if given == "" {
		return fmt.Errorf("cannot write the token file: %w; give the user a home folder, or set %s", err, api.TokenVariable)
	}
	return nil
}

func (g *guard) writeFiles(files api.AccessFiles) error {
	folder := filepath.Dir(files.Token)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	// This fails if another user owns the folder.
	if err := os.Chmod(folder, 0o700); err != nil {
		return err
	}
	if err := os.Remove(files.Certificate); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if g.certificate != nil {
		if err := writePrivate(files.Certificate, g.certificate.Raw); err != nil {
			return err
		}
	}
	return writePrivate(files.Token, []byte(g.token))
}

// writePrivate replaces a file in one step with one that only its owner can read.
func writePrivate(path string, data []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), "new-")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// withdrawToken leaves the files alone if a server on the same port of another address has replaced them.
func (g *guard) withdrawToken() {
	if token, err := os.ReadFile(g.files.Token); err == nil && string(token) == g.token {
		_ = os.Remove(g.files.Token)
		_ = os.Remove(g.files.Certificate)
	}
}

// checkOrigin refuses what a web page of another site can make a browser send, even if that site's name has been
// pointed at this machine.
func (g *guard) checkOrigin(r *http.Request) error {
	if !g.knowsHost((&url.URL{Host: r.Host}).Hostname()) {
		return refuse(http.StatusForbidden, "the host %.100q is not this correlator's; use localhost, or a name in its certificate", r.Host)
	}
	own := "http://" + r.Host
	if g.certificate != nil {
		own = "https://" + r.Host
	}
	for _, origin := range r.Header.Values("Origin") {
		if !strings.EqualFold(origin, own) {
			return refuse(http.StatusForbidden, "requests from the web origin %.100q are refused", origin)
		}
	}
	return nil
}

func (g *guard) knowsHost(host string) bool {
	if api.IsLoopback(host) || g.certificate != nil && g.certificate.VerifyHostname(host) == nil {
		return true
	}
	// Scrapers go by address, and no site can be rebound to pass for one.
	_, err := netip.ParseAddr(host)
	return err == nil && !g.loopback
}

func (g *guard) checkToken(r *http.Request, s secrecy) error {
	if s != secret && g.loopback || s == scrapeable && g.openPingAndMetrics || s == public || g.session.admits(r) {
		return nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Comparing hashes hides the token's length too.
	got, want := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(g.token))
	if subtle.ConstantTimeCompare(got[:], want[:]) != 1 || !strings.EqualFold(scheme, "Bearer") {
		return refuse(http.StatusUnauthorized, `this needs the correlator's token, in the header "Authorization: Bearer TOKEN"`)
	}
	return nil
}
