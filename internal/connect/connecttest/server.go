// Package connecttest runs whole servers, from a configuration, for the tests of connections.
package connecttest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/daemon"
)

// Patience is how long a test waits for something that should take milliseconds.
const Patience = 30 * time.Second

// Token is the servers' access token.
const Token = "test-token"

// Echo answers each In, on any of two channels, with an Out on the channel out that also counts them.
const Echo = `
event In { integer n; string key; }
event Out { integer n; string key; integer count; }
monitor Echo {
	integer count;
	action onload() {
		monitor.subscribe("in");
		on all In() as e { count := count + 1; send Out(e.n, e.key, count) to "out"; }
	}
}`

// Out is the event of Echo.
type Out struct {
	N     int    `json:"n"`
	Key   string `json:"key"`
	Count int    `json:"count"`
}

// InFolder moves the test to an empty folder, which is also the user's home.
func InFolder(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, folder)
	}
	t.Setenv(api.TokenVariable, Token)
}

// Write writes a file.
func Write(t *testing.T, path, text string) {
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

// Read reads a file.
func Read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// Log collects text from any goroutine.
type Log struct {
	mu   sync.Mutex
	text []byte
}

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = append(l.text, p...)
	return len(p), nil
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return string(l.text)
}

// Await returns the first match of a pattern, with its groups, once there is one.
func (l *Log) Await(t *testing.T, pattern string) []string {
	t.Helper()
	wanted := regexp.MustCompile(pattern)
	require.Eventually(t, func() bool { return wanted.MatchString(l.String()) }, Patience, time.Millisecond, "no %s in:\n%s", pattern, l)
	return wanted.FindStringSubmatch(l.String())
}

// Server is a server that runs in the test's own process and folder.
type Server struct {
	Log, Printed Log
	URL          string
	// Stop does what SIGTERM does, and returns how the server ended.
	Stop func() error

	t *testing.T
}

// Option changes how a server is started.
type Option func(*daemon.Options)

// Launch starts a server with a program and the text of a configuration, and does not wait for it.
func Launch(t *testing.T, program, configuration string, changes ...Option) *Server {
	Write(t, "program.mon", program)
	Write(t, "weir.yaml", strings.ReplaceAll(configuration, "\t", "  "))
	s := &Server{t: t}
	options := daemon.Options{Paths: []string{"program.mon"}, Stdout: &s.Printed, Stderr: &s.Log}
	options.Config = config.Sources{Paths: []string{"weir.yaml"}}
	options.Config.Overrides.Server.Port = new(0)
	for _, change := range changes {
		change(&options)
	}
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() {
		err := daemon.Run(ctx, options)
		if err != nil {
			_, _ = io.WriteString(&s.Log, "Failed: "+err.Error()+"\n")
		}
		ended <- err
	}()
	s.Stop = sync.OnceValue(func() error {
		stop()
		return <-ended
	})
	t.Cleanup(func() {
		if _ = s.Stop(); t.Failed() {
			t.Log(&s.Log)
		}
	})
	return s
}

// Start is like Launch, but returns once the server is running. The test fails if it does not end cleanly.
func Start(t *testing.T, program, configuration string, changes ...Option) *Server {
	t.Helper()
	s := Launch(t, program, configuration, changes...)
	s.AwaitStart()
	t.Cleanup(func() { assert.NoError(t, s.Stop()) })
	return s
}

// AwaitStart returns once the server is running.
func (s *Server) AwaitStart() {
	s.t.Helper()
	require.Empty(s.t, s.Log.Await(s.t, `, running\n|Failed: (.*)`)[1])
	s.URL = "http://" + s.Log.Await(s.t, `listening on (\S+)`)[1]
}

// Open makes a request with the token. Headers are names and values in turn.
func (s *Server) Open(method, path, body string, headers ...string) *http.Response {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body))
	require.NoError(s.t, err)
	request.Header.Set("Authorization", "Bearer "+Token)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: Patience}).Do(request)
	require.NoError(s.t, err)
	return response
}

// Call is like Open, but returns the status and the whole body.
func (s *Server) Call(method, path, body string, headers ...string) (int, string) {
	s.t.Helper()
	response := s.Open(method, path, body, headers...)
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.NoError(s.t, response.Body.Close())
	return response.StatusCode, string(text)
}

// Send gives the server events in their text form.
func (s *Server) Send(lines ...string) {
	s.t.Helper()
	status, reply := s.Call(http.MethodPost, api.PathSend, strings.Join(lines, "\n")+"\n")
	require.Equal(s.t, http.StatusOK, status, reply)
	require.NotContains(s.t, reply, "cause")
}

// Await returns what inspection says of a connection, once that meets a condition.
func (s *Server) Await(name string, condition func(api.Endpoint) bool) api.Endpoint {
	s.t.Helper()
	for start, ticks := time.Now(), time.Tick(2*time.Millisecond); ; <-ticks {
		var held api.Inventory
		_, text := s.Call(http.MethodGet, api.PathInspect, "")
		require.NoError(s.t, json.Unmarshal([]byte(text), &held))
		if i := slices.IndexFunc(held.Connections, func(e api.Endpoint) bool { return e.Name == name && condition(e) }); i >= 0 {
			return held.Connections[i]
		}
		require.Less(s.t, time.Since(start), Patience, "waiting for %s in %+v", name, held.Connections)
	}
}

// In is the condition of being in a state.
func In(state api.State) func(api.Endpoint) bool {
	return func(e api.Endpoint) bool { return e.State == state }
}

// Carried is the condition of having carried so many events.
func Carried(events int64) func(api.Endpoint) bool {
	return func(e api.Endpoint) bool { return e.Events >= events }
}

// Numbered formats each number from first to last.
func Numbered(format string, first, last int) (lines []string) {
	for n := first; n <= last; n++ {
		lines = append(lines, fmt.Sprintf(format, n))
	}
	return lines
}

// The formats, for Numbered, of an In with the key k.
const (
	InJSON = `{"n":%d,"key":"k"}`
	InText = `In(%d,"k")`
)

// InOrder returns what Echo makes of the numbers from 1 to last, if it gets each once.
func InOrder(last int) (outs []Out) {
	for n := 1; n <= last; n++ {
		outs = append(outs, Out{N: n, Key: "k", Count: n})
	}
	return outs
}

// Data is the option --data.
func Data(folder string) Option {
	return func(o *daemon.Options) { o.Config.Overrides.Correlator.Data.Folder = folder }
}

// CopyData makes the folder that would be left if an idle server were killed now.
func CopyData(t *testing.T, from, to string) { require.NoError(t, os.CopyFS(to, os.DirFS(from))) }
