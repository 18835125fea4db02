package client

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/internal/api"
)

// mock returns a client of a server that is not a correlator.
func mock(t *testing.T, handler http.HandlerFunc) *Client {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	s := httptest.NewServer(handler)
	t.Cleanup(s.Close)
	c := New(Config{Port: s.Listener.Addr().(*net.TCPAddr).Port})
	t.Cleanup(c.Close)
	return c
}

func TestATokenLeavesTheMachineOnlyOverTLSAndNeverThroughAProxy(t *testing.T) {
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY"} {
		t.Setenv(name, "http://proxy.test:3128")
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for host, want := range map[string]string{
		"": "plain 127.0.0.1:1", "LocalHost": "plain 127.0.0.1:1", "::1": "plain [::1]:1", "[::1]": "plain [::1]:1",
		"https://localhost": "tls 127.0.0.1:1", "far.test": "tls far.test:1", "localhost.far.test": "tls localhost.far.test:1",
		"192.0.2.1": "tls 192.0.2.1:1", "0.0.0.0": "tls 0.0.0.0:1",
	} {
		refuse := func(kind string) func(context.Context, string, string) (net.Conn, error) {
			return func(_ context.Context, _, address string) (net.Conn, error) {
				return nil, errors.New(kind + " " + address)
			}
		}
		c := New(Config{Host: host, Port: 1, Token: "secret"})
		c.transport.DialContext, c.transport.DialTLSContext = refuse("plain"), refuse("tls")
		assert.EqualError(t, errors.Unwrap(c.Ping(t.Context())), want, host)
	}
}

func TestAnotherServerIsNotTakenForACorrelator(t *testing.T) {
	c := mock(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == api.PathStatus {
			_, _ = io.WriteString(w, "<html>")
		} else {
			http.Redirect(w, r, api.PathStatus, http.StatusTemporaryRedirect)
		}
	})
	_, err := c.Status(t.Context())
	assert.ErrorContains(t, err, "is not a weir correlator")
	assert.ErrorContains(t, c.Ping(t.Context()), `answered "307 Temporary Redirect"`)
}

func TestABrokenStreamIsAnErrorAndLeavesOnlyWholeLines(t *testing.T) {
	c := mock(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "A(1)\nA(2)\nA(")
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	})
	var out strings.Builder
	err := c.PrintEvents(t.Context(), &out, PrintOptions{Batches: true, ZeroAtFirstBatch: true})
	assert.ErrorContains(t, err, "lost the connection")
	assert.True(t, IsConnectionError(err))
	assert.Regexp(t, `^BATCH \d+\nA\(1\)\nA\(2\)\n$`, out.String())

	out.Reset()
	require.NoError(t, c.PrintEvents(t.Context(), &out, PrintOptions{Reconnect: true, Count: 3}))
	assert.Equal(t, "A(1)\nA(2)\nA(1)\n", out.String())
}

func TestASendersFailureToReadIsItsOwn(t *testing.T) {
	c := mock(t, func(w http.ResponseWriter, r *http.Request) {
		control := http.NewResponseController(w)
		assert.NoError(t, errors.Join(control.EnableFullDuplex(), control.Flush()))
		_, err := io.Copy(io.Discard, r.Body)
		assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	})
	_, err := c.Send(t.Context(), "a.evt", iotest.ErrReader(errors.New("bad disk")), SendOptions{})
	assert.EqualError(t, err, "cannot read a.evt: bad disk")
}

// timedWriter notes when each piece arrived.
type timedWriter struct {
	start time.Time
	at    map[time.Duration]string
}

func (w timedWriter) Write(p []byte) (int, error) {
	w.at[time.Since(w.start)] += string(p)
	return len(p), nil
}

func TestBatchLinesPaceTheCopy(t *testing.T) {
	long := strings.Repeat("x", bufferSize) + "BATCH 9000\n"
	parts := []string{
		"A(1)\r\nBATCH 1000\n",
		"A(\"BATCH 9000\")\n# BATCH 9000\nBATCH(9000)\nBATCH soon\nBATCH\nBATCH 500\n" + long + "  BATCH 1500 // late\r",
		"A(2)\nBATCH 2000",
	}
	text := strings.Join(parts, "")
	for name, source := range map[string]io.Reader{
		"whole": strings.NewReader("\ufeff" + text), "in pieces": iotest.HalfReader(strings.NewReader(text)),
	} {
		synctest.Test(t, func(t *testing.T) {
			w := timedWriter{time.Now(), map[time.Duration]string{}}
			require.NoError(t, newPacer(source, w, true).copy(t.Context()))
			assert.Equal(t, map[time.Duration]string{0: parts[0], time.Second: parts[1], 1500 * time.Millisecond: parts[2]}, w.at, name)
			assert.Equal(t, 2*time.Second, time.Since(w.start), name)
		})
	}
	var out bytes.Buffer
	require.NoError(t, newPacer(strings.NewReader("\xff\xfeB\x00A\x00T\x00C\x00H\x00 \x001\x00e\x009\x00"), &out, false).copy(t.Context()))
	assert.Equal(t, "BATCH 1e9", out.String())
}

func TestTheStatusTableHasRatesAndKeepsTextInItsPlace(t *testing.T) {
	before := api.Status{Uptime: 1000, Received: 1000}
	now := api.Status{
		Uptime: 1500, Received: 2_501_000, SlowestContext: "main", SlowestContextQueue: 20_001, SlowestContextLag: 1.26,
		SlowestReceiver: api.None, User: map[string]string{"a": "\x1b[2J\tb\n"},
	}
	text := StatusTable(&now, &before)
	assert.Regexp(t, `\nEvents received +rx +2,501,000 +5,000,000/s\n`, text)
	assert.Regexp(t, `\nSlowest context +lcn +main: 20,001 queued, 1.3 s behind\n\nUSER STATUS +VALUE\na +\[2J b \n$`, text)
	assert.NotContains(t, StatusTable(&now, nil), "/s")
	assert.Equal(t, "\x1b[H\x1b[?7la\x1b[K\nb\x1b[K\n\x1b[J\x1b[?7h", Screen("a\nb\nc\n", 3))
}
