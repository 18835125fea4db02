package httpclient_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	ct "github.com/weir-epl/weir/internal/connect/connecttest"
)

// program runs statements in which http is a transport to a site, and show prints a response.
func program(site *httptest.Server, options, statements string) string {
	u, _ := url.Parse(site.URL)
	return fmt.Sprintf(`
		using com.softwareag.connectivity.httpclient.HttpTransport; using com.softwareag.connectivity.httpclient.HttpOptions;
		using com.softwareag.connectivity.httpclient.Request; using com.softwareag.connectivity.httpclient.Response;
		event Go {}
		monitor Client {
			HttpTransport http := HttpTransport.getOrCreateWithConfigurations("127.0.0.1", %s, %s);
			action onload() { %s }
			action show(Response r) { print r.statusCode.toString() + " " + r.statusMessage + " " + r.payload.data.valueToString(); }
			action json(Response r) { print r.payload.getString("a.b") + " " + r.getHeader("X-Kind") + " " + r.getCookie("c"); }
		}`, u.Port(), options, statements)
}

const noOptions = "new dictionary<string, string>"

// printed runs a program until the requests of its onload have been answered.
func printed(t *testing.T, source, settings string) []string {
	s := ct.Start(t, source, "connections: {httpClient: {"+settings+"}}")
	require.NoError(t, s.Stop())
	return strings.Split(strings.TrimSuffix(s.Printed.String(), "\n"), "\n")
}

func allow(sites ...*httptest.Server) string {
	var urls []string
	for _, site := range sites {
		urls = append(urls, `"`+site.URL+`"`)
	}
	return "allow: [" + strings.Join(urls, ",") + "]"
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	site := httptest.NewServer(handler)
	t.Cleanup(site.Close)
	return site
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Content-Type", "text/plain")
	_, _ = fmt.Fprint(w, r.Method, " ", r.RequestURI, r.Header["Content-Type"], r.Header["Authorization"], r.Header["Cookie"], string(body))
}

func TestRequestsAreMadeInOrderAndTextStaysText(t *testing.T) {
	ct.InFolder(t)
	site := serve(t, echo)
	options := `{HttpTransport.CONFIG_BASE_PATH: "/v1/", "authenticationType": "HTTP_BASIC", "username": "a", "password": "b"}`
	assert.Equal(t, []string{
		`200 OK POST /v1/things[application/json] [Basic YTpi] []{"n":1}`,
		`200 OK PUT /v1/a%20b%0AX:%201%23%2F%25zz?x=1&q=a%26b%3Dc[text/csv] [Basic YTpi] [c=d]1,2`,
		`200 OK GET /v1/@elsewhere/[] [Basic YTpi] []`,
	}, printed(t, program(site, options, `
		http.createPOSTRequest("/things", {"n": 1}).execute(show);
		Request r := http.createPUTRequest("a b\nX: 1#%2F%zz?x=1", "1,2");
		r.setHeader("content-type", "text/csv"); r.setQueryParameter("q", "a&b=c"); r.setCookie("c", "d");
		r.execute(show);
		http.createGETRequest("@elsewhere/").execute(show);`), allow(site)))
}

func TestAJSONResponseOverTLSReachesAnotherContext(t *testing.T) {
	ct.InFolder(t)
	site := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"], w.Header()["X-Kind"], w.Header()["Set-Cookie"] = []string{"application/json"}, []string{"kind"}, []string{"c=d"}
		_, _ = io.WriteString(w, `{"a":{"b":"deep"}}`)
	}))
	defer site.Close()
	ct.Write(t, "site.crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw})))
	source := program(site, `{"tls": "true"}`, `spawn ask() to context("other"); } action ask() {
		http.createGETRequest("/").executeWithSeparateCallbacks(json, show);`)
	assert.Equal(t, []string{"deep kind d"}, printed(t, source, allow(site)+", tls: {caFile: site.crt}"))
	assert.Regexp(t, "^502 .*certificate", printed(t, source, allow(site))[0])
}

func TestOnlyAllowedOriginsAreReached(t *testing.T) {
	ct.InFolder(t)
	var reached atomic.Int64
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		reached.Add(1)
		echo(w, r)
	})
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL+"/moved", http.StatusFound)
	})
	const get = `Request r := http.createGETRequest("/"); r.setHeader("Authorization", "secret"); r.execute(show);`
	refused := []string{"403 " + other.URL + " is not listed under connections.httpClient.allow "}

	assert.Equal(t, refused, printed(t, program(other, noOptions, get), ""))
	assert.Equal(t, refused, printed(t, program(other, noOptions, get), allow(site)))
	assert.Equal(t, refused, printed(t, program(other, noOptions, get), strings.Replace(allow(other), "http:", "https:", 1)))
	assert.Equal(t, refused, printed(t, program(site, noOptions, get), allow(site)))
	assert.Zero(t, reached.Load())
	assert.Equal(t, []string{"200 OK GET /moved[] [] []"}, printed(t, program(site, noOptions, get), allow(site, other)))
}

func TestBadRequestsAreNotSent(t *testing.T) {
	ct.InFolder(t)
	site := serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("got %s", r.URL) })
	assert.ElementsMatch(t, []string{
		`400 the header "X" has a character that HTTP does not allow `,
		`400 the cookie "c" has a character that HTTP does not allow `,
		"400 a path cannot have .. in it ",
		`400 the method "CONNECT" is not supported `,
	}, printed(t, program(site, noOptions, `
		Request r := http.createGETRequest("/"); r.setHeader("X", "1\nY: 2"); r.execute(show);
		r := http.createGETRequest("/"); r.setCookie("c", "1; d=2"); r.execute(show);
		http.createGETRequest("/a/%2e%2e/b").execute(show);
		http.createAndExecuteRequest("CONNECT", "/", new any, new HttpOptions, show);`), allow(site)))
	assert.Equal(t, []string{`400 the transport option "proxyHost" is not supported `},
		printed(t, program(site, `{HttpTransport.CONFIG_PROXY_HOST: "127.0.0.1"}`, `http.createGETRequest("/").execute(show);`), allow(site)))
}

func TestLimits(t *testing.T) {
	ct.InFolder(t)
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			<-r.Context().Done()
		}
		_, _ = w.Write(make([]byte, 1025))
	})
	assert.Equal(t, []string{"502 the response is larger than connections.httpClient.maxResponseKB, which is 1 "},
		printed(t, program(site, noOptions, `http.createGETRequest("/").execute(show);`), allow(site)+", maxResponseKB: 1"))
	assert.Equal(t, []string{"504 no response came within 20ms "},
		printed(t, program(site, `{"timeoutSecs": "900"}`, `http.createGETRequest("/slow").execute(show);`), allow(site)+", timeoutSecs: 0.02"))
}

func TestARecoveryRepeatsOnlyWhatWasNotAnswered(t *testing.T) {
	ct.InFolder(t)
	paths, release := make(chan string, 10), make(chan struct{})
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if paths <- r.URL.Path; r.URL.Path == "/open" {
			<-release
		}
		_, _ = io.WriteString(w, r.URL.Path)
	})
	source := program(site, noOptions, `on Go() {
		http.createGETRequest("/answered").execute(show); http.createGETRequest("/open").execute(show); }`)
	settings := "connections: {httpClient: {" + allow(site) + "}}"
	s := ct.Start(t, source, settings, ct.Data("data"))
	s.Send("Go()")
	assert.Equal(t, [2]string{"/answered", "/open"}, [2]string{<-paths, <-paths})
	s.Send("Go()") // which returns once all before it is synced
	ct.CopyData(t, "data", "crashed")
	close(release)
	require.NoError(t, s.Stop())

	s = ct.Start(t, source, settings, ct.Data("crashed"))
	require.NoError(t, s.Stop())
	assert.Equal(t, "/open", <-paths)
	assert.Empty(t, paths)
	assert.Contains(t, s.Printed.String(), "200 OK /open")
}
