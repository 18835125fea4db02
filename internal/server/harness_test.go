package server_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/server"
	"github.com/weir-epl/weir/stdlib"
)

// TestMain keeps the token files out of the user's own folder, and fails if any test leaves a goroutine behind.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "weir-home-")
	if err != nil {
		panic(err)
	}
	for name, value := range map[string]string{"HOME": home, "XDG_CACHE_HOME": home, "LocalAppData": home, api.TokenVariable: "", api.CAVariable: ""} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(status int) {
		_ = os.RemoveAll(home)
		os.Exit(status)
	}))
}

const echo = `
event In { integer sender; integer n; }
event Out { integer sender; integer n; }
monitor Echo { action onload() { on all In() as e { send Out(e.sender, e.n) to "out"; } } }`

const spin = `
event Go {}
monitor Spin { action onload() { on Go() { print "stuck"; while true {} } } }`

// patience is how long a test waits for something that should take milliseconds.
const patience = 20 * time.Second

// rig is a real server with a client. It is also the server's Control.
type rig struct {
	*client.Client
	t      testing.TB
	ctx    context.Context
	engine *correlator.Correlator
	server *server.Server
	token  string

	mu      sync.Mutex
	log     strings.Builder
	logging api.Logging
}

type option = func(*correlator.Config, *server.Config)

func start(t testing.TB, options ...option) *rig {
	r := listen(t, options...)
	r.serve()
	return r
}

func listen(t testing.TB, options ...option) *rig {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	r := &rig{t: t, ctx: ctx, logging: api.Logging{Level: "INFO"}}
	config := server.Config{
		Control: control{r}, Feed: &server.Feed{}, UserStatus: &stdlib.UserStatus{}, DataViews: &stdlib.DataViews{},
		Identity: server.Identity{Name: "under test", Version: "1.2.3", PhysicalID: 1 << 62, Arguments: []string{"weir", "serve"}},
	}
	config.Log = func(e correlator.LogEntry) {
		config.Feed.Log(e)
		r.record("%s %s", e.Level, e.Message())
	}
	services := map[string]any{stdlib.UserStatusService: config.UserStatus, stdlib.DataViewService: config.DataViews}
	settings := correlator.Config{Parallel: true, Log: config.Log, Services: services, SlowAfter: 20 * time.Millisecond}
	settings.Print = func(line string) {
		config.Feed.Print(line)
		r.record("%s", line)
	}
	for _, o := range options {
		o(&settings, &config)
	}
	r.engine = correlator.New(settings)
	t.Cleanup(r.engine.Close)
	config.Correlator = r.engine
	var err error
	r.server, err = server.Listen(config)
	require.NoError(t, err)
	services[stdlib.StatusService], services[stdlib.ConnectionService] = r.server, r.server
	t.Cleanup(func() { _ = r.server.Shutdown(ctx) })

	token, _ := os.ReadFile(r.server.TokenFile())
	r.token, r.Client = string(token), client.New(client.Config{Port: r.server.Port(), Name: "tester"})
	t.Cleanup(r.Close)
	return r
}

func (r *rig) serve() {
	go func() {
		if err := r.server.Serve(); err != nil {
			panic(err)
		}
	}()
}

func (r *rig) record(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	fmt.Fprintf(&r.log, format+"\n", args...)
}

func (r *rig) logged() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.String()
}

func (r *rig) awaitLog(pattern string) {
	r.t.Helper()
	require.EventuallyWithT(r.t, func(t *assert.CollectT) { assert.Regexp(t, "(?m)"+pattern, r.logged()) }, patience, time.Millisecond)
}

func (r *rig) await(condition func(api.Status) bool) {
	r.t.Helper()
	require.Eventually(r.t, func() bool { return condition(r.server.Status()) }, patience, time.Millisecond)
}

func (r *rig) load(source string) {
	r.t.Helper()
	require.NoError(r.t, r.Inject(r.ctx, correlator.Source{Name: "app.mon", Data: []byte(source)}))
}

func (r *rig) send(lines ...string) {
	r.t.Helper()
	require.NoError(r.t, r.SendText(r.ctx, "", strings.Join(lines, "\n")))
}

func (r *rig) flush() {
	r.t.Helper()
	require.NoError(r.t, r.Flush(r.ctx, api.Flush{}))
}

// output is a stream being read by lines.
type output struct {
	*bufio.Reader
	io.Closer
	t testing.TB
}

func (r *rig) receive(s client.Subscription) output {
	r.t.Helper()
	stream, err := r.Receive(r.ctx, s)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = stream.Close() })
	return output{bufio.NewReader(stream), stream, r.t}
}

func (o output) expect(lines ...string) {
	o.t.Helper()
	for _, want := range lines {
		got, err := o.ReadString('\n')
		require.NoError(o.t, err)
		require.Equal(o.t, want+"\n", got)
	}
}

// curl makes a request with the token. Headers come in pairs, and can replace it.
func (r *rig) curl(method, path, body string, headers ...string) (int, string) {
	r.t.Helper()
	request, err := http.NewRequestWithContext(r.ctx, method, fmt.Sprintf("http://127.0.0.1:%d%s", r.server.Port(), path), strings.NewReader(body))
	require.NoError(r.t, err)
	request.Header.Set("Authorization", "Bearer "+r.token)
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	return roundTrip(r.t, &http.Transport{}, request)
}

func roundTrip(t testing.TB, transport *http.Transport, request *http.Request) (int, string) {
	t.Helper()
	transport.DisableKeepAlives = true
	reply, err := transport.RoundTrip(request)
	require.NoError(t, err)
	defer func() { _ = reply.Body.Close() }()
	text, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	return reply.StatusCode, string(text)
}

func (r *rig) get(path string, headers ...string) string {
	r.t.Helper()
	status, body := r.curl(http.MethodGet, path, "", headers...)
	require.Equal(r.t, http.StatusOK, status, body)
	return body
}

// events is a source of numbered In events. It is endless if count is negative.
type events struct {
	from, next, count int
	held              []byte
}

func (e *events) Read(p []byte) (int, error) {
	for ; len(e.held) < len(p) && e.next != e.count; e.next++ {
		e.held = fmt.Appendf(e.held, "In(%d,%d)\n", e.from, e.next)
	}
	if len(e.held) == 0 {
		return 0, io.EOF
	}
	n := copy(p, e.held)
	e.held = append(e.held[:0], e.held[n:]...)
	return n, nil
}

// background runs a call, and returns a function that waits for its error.
func background(call func() error) (wait func() error) {
	done := make(chan error, 1)
	go func() { done <- call() }()
	return func() error { return <-done }
}

type control struct{ r *rig }

func (c control) note(format string, args ...any) error {
	c.r.record("control: "+format, args...)
	return nil
}

func (c control) SetLogFile(path string) error { return c.note("file %s", path) }
func (c control) RotateLogs() error            { return c.note("rotate") }
func (c control) ReopenLogs() error            { return c.note("reopen") }
func (c control) SetTrace(on bool) error       { return c.note("trace %t", on) }

func (c control) SetApplicationLogFile(scope, path string) error {
	return c.note("file of %s %q", scope, path)
}

func (c control) SetApplicationLogLevel(scope, level string) error {
	return c.note("level of %s %q", scope, level)
}

func (c control) Logging() api.Logging {
	c.r.mu.Lock()
	defer c.r.mu.Unlock()
	return c.r.logging
}

func (c control) SetLogLevel(level string) error {
	if level == "LOUD" {
		return fmt.Errorf("no level is named %s", level)
	}
	c.r.mu.Lock()
	defer c.r.mu.Unlock()
	c.r.logging.Level = level
	return nil
}

func (c control) Stop(reason, client string) {
	_ = c.note("stop from %s: %s", client, reason)
	go func() { _ = c.r.server.Shutdown(c.r.ctx) }()
}
