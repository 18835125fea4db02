package server

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/internal/api"
)

const (
	sessionHeader = "Weir-Console"
	linkLifetime  = 15 * time.Minute
)

// session lets a browser read what the console shows, without ever holding the token.
//
// A browser gives a cookie to every port of a host, so any other local server that it visits can learn ours. The
// cookie therefore counts only with the key, which the page keeps in storage that belongs to this port alone.
type session struct {
	cookie http.Cookie
	key    string

	code       string // of the link. It stays behind in terminals and browsers, so it works once and not for long.
	codeExpiry time.Time
	codeUsed   atomic.Bool
}

func (s *session) init(port int, secure bool) {
	s.cookie = http.Cookie{
		Name: "weir-" + strconv.Itoa(port), Value: rand.Text(),
		Path: "/", HttpOnly: true, Secure: secure, SameSite: http.SameSiteStrictMode,
	}
	s.key, s.code, s.codeExpiry = rand.Text(), rand.Text(), time.Now().Add(linkLifetime)
}

func equalSecrets(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func (s *session) admits(r *http.Request) bool {
	if r.Method != http.MethodGet || !shownInConsole(r.Pattern) || r.Header.Get("Sec-Fetch-Site") != "same-origin" {
		return false
	}
	key := r.Header.Get(sessionHeader)
	if r.Pattern == pathPprofView { // a frame cannot send a header
		key = r.PathValue("key")
	}
	ours := func(c *http.Cookie) bool { return equalSecrets(c.Value, s.cookie.Value) }
	return equalSecrets(key, s.key) && slices.ContainsFunc(r.CookiesNamed(s.cookie.Name), ours)
}

// shownInConsole is a list because not every GET only reads: a receiver takes events, and can hold senders back.
func shownInConsole(pattern string) bool {
	return slices.Contains([]string{
		pathAbout, pathStacks, pathTail, pathPprofView,
		api.PathStatus, api.PathGraph, api.PathSource, api.PathDoctor, api.PathDataViews, api.PathDataViews + "/{name...}",
		api.PathHistory, api.PathHistory + "/{id}/{part}",
	}, pattern)
}

// signIn takes the link's code or the token, as a bearer.
func (s *Server) signIn(w http.ResponseWriter, r *http.Request) error {
	session := &s.guard.session
	linked := equalSecrets(r.Header.Get("Authorization"), "Bearer "+session.code) &&
		time.Now().Before(session.codeExpiry) && !session.codeUsed.Swap(true)
	if !linked {
		if err := s.guard.checkToken(r, secret); err != nil {
			return err
		}
	}
	http.SetCookie(w, &session.cookie)
	writeJSON(w, http.StatusOK, map[string]string{"key": session.key})
	return nil
}

// ConsoleLink returns the console's address, with a code that signs one browser in. It must not be logged.
func (s *Server) ConsoleLink() string {
	scheme, address := "http", s.Address()
	if certificate := s.guard.certificate; certificate != nil {
		scheme = "https"
		if certificate.VerifyHostname(api.Pinned(s.config.Bind)) != nil && len(certificate.DNSNames) > 0 {
			address = certificate.DNSNames[0] + ":" + strconv.Itoa(s.Port())
		}
	}
	return scheme + "://" + address + "/#code=" + s.guard.session.code
}
