package console_test

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/console"
	"github.com/weir-epl/weir/internal/history"
)

type headers = map[string]string

func (s *site) request(t *testing.T, method, path string, with headers) *http.Response {
	request, err := http.NewRequestWithContext(t.Context(), method, s.origin+path, nil)
	require.NoError(t, err)
	for name, value := range with {
		request.Header.Set(name, value)
	}
	reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	require.NoError(t, err)
	t.Cleanup(func() { _ = reply.Body.Close() })
	return reply
}

// signIn returns the headers that a signed-in page sends.
func (s *site) signIn(t *testing.T, secret string) headers {
	reply := s.request(t, "POST", "/console/session", headers{"Authorization": "Bearer " + secret})
	require.Equal(t, http.StatusOK, reply.StatusCode)
	var session struct{ Key string }
	require.NoError(t, json.NewDecoder(reply.Body).Decode(&session))
	cookie := reply.Cookies()[0]
	assert.True(t, cookie.HttpOnly)
	assert.Equal(t, http.SameSiteStrictMode, cookie.SameSite)
	assert.Equal(t, "weir-"+s.origin[strings.LastIndex(s.origin, ":")+1:], cookie.Name)
	return headers{"Cookie": cookie.Name + "=" + cookie.Value, "Weir-Console": session.Key, "Sec-Fetch-Site": "same-origin"}
}

func TestASessionNeedsAllItsPartsAndOnlyReads(t *testing.T) {
	folder := t.TempDir()
	var log bytes.Buffer
	s := serveLive(t, folder, &log, "testdata/markup.mon")
	page := s.signIn(t, s.code)
	assert.Equal(t, 401, s.request(t, "POST", "/console/session", headers{"Authorization": "Bearer " + s.code}).StatusCode, "a link works once")
	assert.Equal(t, page, s.signIn(t, token))

	for _, path := range []string{"/console/about", "/console/stacks", "/console/tail", "/v1/graph", "/v1/dataviews", "/v1/history", "/v1/source?file=testdata/markup.mon"} {
		assert.Equal(t, 200, s.request(t, "GET", path, page).StatusCode, path)
		for name, value := range (headers{"Cookie": "", "Weir-Console": "", "Sec-Fetch-Site": "same-site"}) {
			spoilt := maps.Clone(page)
			spoilt[name] = value
			assert.Equal(t, 401, s.request(t, "GET", path, spoilt).StatusCode, "%s with %s=%q", path, name, value)
		}
	}
	for _, call := range []string{"POST /v1/stop", "POST /v1/inject", "GET /v1/receive", "GET /v1/events/out", "PUT /v1/history/20270102-150405-aaaaaa/run.json"} {
		method, path, _ := strings.Cut(call, " ")
		assert.Equal(t, 401, s.request(t, method, path, page).StatusCode, call)
	}
	pprof := "/console/pprof/" + page["Weir-Console"] + "/live/"
	for view, status := range map[string]int{"flamegraph": 200, "top": 200, "saveconfig": 404, "deleteconfig": 404, "graph": 404} {
		assert.Equal(t, status, s.request(t, "GET", pprof+view, page).StatusCode, view)
	}
	assert.Equal(t, 401, s.request(t, "GET", "/console/pprof/wrong/live/flamegraph", page).StatusCode)
	assert.Contains(t, s.request(t, "GET", "/", nil).Header.Get("Content-Security-Policy"), "default-src 'none'")

	s.stop()
	files, err := filepath.Glob(filepath.Join(folder, "*", "*"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	written := log.String()
	for _, file := range files {
		written += readFile(t, file)
	}
	for _, secret := range []string{token, s.code, page["Weir-Console"]} {
		assert.NotContains(t, written, secret)
	}

	from, runs := openHistory(t, folder)
	past, bearer := servePast(t, from), headers{"Authorization": "Bearer " + token}
	assert.Equal(t, 401, past.request(t, "GET", "/v1/history", nil).StatusCode)
	assert.Equal(t, 200, past.request(t, "GET", "/v1/history", bearer).StatusCode)
	assert.Equal(t, 405, past.request(t, "PUT", "/v1/history/"+runs[0].ID+"/run.json", bearer).StatusCode)
}

func TestATailThatIsNotReadHoldsNothingBack(t *testing.T) {
	s := serveLive(t, t.TempDir(), io.Discard)
	tail := s.request(t, "GET", "/console/tail?channel=out", headers{"Authorization": "Bearer " + token})
	require.NoError(t, s.Inject(t.Context(), correlator.Source{Name: "flood.mon", Data: []byte(`event E { integer n; }
		monitor Flood { action onload() { send E(-1) to "other"; integer n := 0; while n < 200000 { send E(n) to "out"; n := n + 1; } } }`)}))
	require.NoError(t, s.Flush(t.Context(), api.Flush{}))
	var batch struct {
		Events  []struct{ Text string }
		Skipped int
	}
	seen := 0
	for lines := json.NewDecoder(tail.Body); seen < 200000; seen += len(batch.Events) + batch.Skipped {
		require.NoError(t, lines.Decode(&batch))
		require.LessOrEqual(t, len(batch.Events), 25)
		require.True(t, seen > 0 || batch.Events[0].Text == "E(0)")
	}
	assert.Equal(t, 200000, seen)
}

func TestPprofListsTheLoadedTextAndNotTheFileOfThatName(t *testing.T) {
	file := filepath.Join(t.TempDir(), "app.mon")
	require.NoError(t, os.WriteFile(file, []byte("on disk\n"), 0o600))
	profile := history.Profile{Stacks: []history.Stack{{State: "running", Time: 1e9, Frames: []history.Frame{{Name: "M.act", File: file, Line: 1}}}}}
	page := httptest.NewRecorder()
	require.NoError(t, new(console.Pprof).Serve(page, httptest.NewRequest("GET", "/source", nil), "source", profile,
		func(string) (string, bool) { return "as <b>injected\n", true }))
	assert.Contains(t, page.Body.String(), "as &lt;b&gt;injected")
	assert.Contains(t, page.Body.String(), file)
	assert.NotContains(t, page.Body.String(), "on disk")
}
