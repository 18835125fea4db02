package httpclient

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/weir-epl/weir/stdlib"
)

// maxClients is the most requests that are made of one origin at once.
const maxClients = 64

// request is a call that has been checked.
type request struct {
	*http.Request
	options
}

// options are those of an HttpTransport.
type options struct {
	secure, followsRedirects, basicAuth bool
	clients                             int
	timeout                             time.Duration
}

func (c *client) prepare(call stdlib.HTTPCall) (*request, error) {
	o, err := readOptions(call.Options)
	if err != nil {
		return nil, failure{http.StatusBadRequest, err}
	}
	origin := &url.URL{Scheme: "http", Host: net.JoinHostPort(strings.Trim(call.Host, "[]"), strconv.FormatInt(call.Port, 10))}
	if o.secure {
		origin.Scheme = "https"
	}
	if err := c.admit(origin); err != nil {
		return nil, err
	}
	// From here on the host is the configuration's text, not the program's.
	r, err := newRequest(originOf(origin), call)
	if err != nil {
		return nil, failure{http.StatusBadRequest, err}
	}
	if o.basicAuth {
		r.SetBasicAuth(call.Options["username"], call.Options["password"])
	}
	return &request{r, o}, nil
}

func readOptions(given map[string]string) (options, error) {
	o := options{followsRedirects: true, clients: 1}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		text, err := given[key], error(nil)
		unset := text == "" || strings.EqualFold(text, "none") || strings.EqualFold(text, "false")
		switch key {
		case "basePath", "username", "password":
		case "tls":
			o.secure, err = strconv.ParseBool(text)
		case "followRedirects":
			o.followsRedirects, err = strconv.ParseBool(text)
		case "numClients":
			o.clients, err = strconv.Atoi(text)
			o.clients = min(max(o.clients, 1), maxClients)
		case "timeoutSecs":
			o.timeout, err = time.ParseDuration(text + "s")
		case "authenticationType":
			if o.basicAuth = strings.EqualFold(text, "HTTP_BASIC"); !o.basicAuth && !unset {
				return o, fmt.Errorf("the authentication type %.40q is not supported; use HTTP_BASIC, or set a header", text)
			}
		default:
			if !unset {
				return o, fmt.Errorf("the transport option %.60q is not supported", key)
			}
		}
		if err != nil {
			return o, fmt.Errorf("the transport option %s cannot be %.40q", key, text)
		}
	}
	return o, nil
}

func newRequest(origin string, call stdlib.HTTPCall) (*http.Request, error) {
	target, err := targetOf(call)
	if err != nil {
		return nil, err
	}
	method := strings.ToUpper(call.Method)
	if !slices.Contains([]string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}, method) {
		return nil, fmt.Errorf("the method %.40q is not supported", call.Method)
	}
	r, err := http.NewRequest(method, origin+target, strings.NewReader(call.Body))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	r.Host = strings.TrimSuffix(r.Host, ":"+defaultPort(r.URL.Scheme))
	for name, text := range call.Headers {
		if strings.ContainsFunc(name+text, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
			return nil, fmt.Errorf("the header %.60q has a character that HTTP does not allow", name)
		}
		r.Header.Set(name, text)
	}
	for _, name := range slices.Sorted(maps.Keys(call.Cookies)) {
		cookie := &http.Cookie{Name: name, Value: call.Cookies[name]}
		if cookie.Valid() != nil {
			return nil, fmt.Errorf("the cookie %.60q has a character that HTTP does not allow", name)
		}
		r.AddCookie(cookie)
	}
	return r, nil
}

// targetOf returns the path and query. Programs write a query, and escapes, into the path, so those are kept.
func targetOf(call stdlib.HTTPCall) (string, error) {
	path, query, _ := strings.Cut(call.Path, "?")
	if path != "" {
		path = "/" + strings.TrimPrefix(path, "/")
	}
	if base := strings.Trim(call.Options["basePath"], "/"); base != "" {
		path = "/" + base + path
	}
	path = escape(path, "")
	plain, _ := url.PathUnescape(path) // escape has left no stray percent sign
	if slices.Contains(strings.FieldsFunc(plain, func(r rune) bool { return r == '/' || r == '\\' }), "..") {
		return "", errors.New("a path cannot have .. in it")
	}
	parameters := url.Values{}
	for name, text := range call.Query {
		parameters.Set(name, text)
	}
	if query = strings.Trim(escape(query, "?")+"&"+parameters.Encode(), "&"); query != "" {
		path += "?" + query
	}
	return path, nil
}

// escape percent-encodes the bytes that cannot be in a path, but for those in extra.
func escape(text, extra string) string {
	var escaped []byte
	for i := range len(text) {
		c := text[i]
		switch {
		case c <= unicode.MaxASCII && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))),
			strings.IndexByte("-._~!$&'()*+,;=:@/"+extra, c) >= 0, c == '%' && isEscape(text[i:]):
			escaped = append(escaped, c)
		default:
			escaped = fmt.Appendf(escaped, "%%%02X", c)
		}
	}
	return string(escaped)
}

func isEscape(text string) bool {
	_, err := url.PathUnescape(text[:min(len(text), len("%00"))])
	return err == nil
}
