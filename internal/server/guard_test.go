package server_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/server"
)

func secretCalls() [][3]string {
	return [][3]string{
		{"POST", "/v1/inject", "monitor Intruder { action onload() { on wait(9.0) {} } }"}, {"POST", "/v1/send", "In(1,1)"},
		{"POST", "/v1/delete", `{"all":true}`}, {"POST", "/v1/stop"}, {"POST", "/v1/flush"},
		{"POST", "/v1/profile", `{"action":"on"}`}, {"POST", "/v1/connect", "bad"}, {"POST", "/v1/disconnect", "bad"},
		{"POST", "/v1/logging", `{"rotate":true}`}, {"PUT", "/logLevel", `{"logLevel":"OFF"}`},
		{"GET", "/v1/receive"}, {"GET", "/v1/follow"}, {"GET", "/v1/inspect"}, {"GET", "/v1/arguments"}, {"GET", "/v1/logging"},
		{"GET", "/v1/dataviews"}, {"GET", "/v1/dataviews/a"}, {"GET", "/info/argv"}, {"GET", "/correlator/info"},
		{"GET", "/correlator/types"}, {"GET", "/v1/graph"}, {"GET", "/v1/source?file=a.mon"}, {"GET", "/v1/history"},
		{"GET", "/v1/history/a/b"}, {"PUT", "/v1/history/a/b"}, {"DELETE", "/v1/history/a"},
	}
}

func openPaths() []string {
	return []string{
		"/ping", "/metrics", "/deepPing", "/info", "/info/stats", "/correlator/status", "/connections", "/logLevel",
		"/v1/info", "/v1/status", "/v1/connections", "/v1/profile", "/debug/pprof/profile?seconds=0.001",
	}
}

func TestNothingSecretIsServedWithoutTheToken(t *testing.T) {
	r := start(t)
	r.load(echo)
	before := r.logged()
	for _, call := range secretCalls() {
		for _, header := range []string{"", "Bearer ", "Bearer wrong", "Bearer " + r.token + "x", "Basic " + r.token, r.token} {
			status, _ := r.curl(call[0], call[1], call[2], "Authorization", header)
			assert.Equal(t, http.StatusUnauthorized, status, "%v with %q", call, header)
		}
	}
	for _, path := range openPaths() {
		r.get(path, "Authorization", "")
	}
	status := r.server.Status()
	assert.Equal(t, [2]int64{1, 0}, [2]int64{int64(status.Monitors), status.Received})
	assert.Equal(t, before, r.logged())
}

func TestForeignHostsAndOriginsAreRefusedEvenWithTheToken(t *testing.T) {
	r := start(t)
	own := fmt.Sprintf("127.0.0.1:%d", r.server.Port())
	for _, call := range append(secretCalls(), [3]string{"GET", "/v1/status"}, [3]string{"OPTIONS", "/v1/send"}) {
		for _, header := range [][2]string{
			{"Origin", "http://site.test"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"}, {"Origin", "https://" + own},
			{"Host", "site.test"}, {"Host", "localhost.site.test:80"}, {"Host", "192.0.2.1"},
		} {
			status, _ := r.curl(call[0], call[1], call[2], header[:]...)
			assert.Equal(t, http.StatusForbidden, status, "%v with %v", call, header)
		}
	}
	assert.Empty(t, r.logged())
	r.get("/v1/inspect", "Origin", "http://"+own)
	r.get("/v1/inspect", "Host", "LOCALHOST:8080")
	r.get("/v1/inspect", "Host", "[::1]:8080")
}

func TestTheTokenFileIsPrivateAndGoesWithTheServer(t *testing.T) {
	r, other := start(t), start(t)
	assert.GreaterOrEqual(t, len(r.token), 26)
	assert.NotEqual(t, other.token, r.token)
	file := r.server.TokenFile()
	assert.Equal(t, fmt.Sprintf("%d.token", r.server.Port()), filepath.Base(file))
	for path, mode := range map[string]os.FileMode{file: 0o600, filepath.Dir(file): 0o700} {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.True(t, info.Mode().Perm() == mode || runtime.GOOS == "windows", "%s is %s", path, info.Mode())
	}
	require.NoError(t, r.Stop(r.ctx, ""))
	assert.NoFileExists(t, file)
	assert.FileExists(t, other.server.TokenFile())
}

func TestTheEnvironmentOverridesTheToken(t *testing.T) {
	t.Setenv(api.TokenVariable, "chosen")
	r := start(t)
	assert.Equal(t, "chosen", r.token)
	r.flush()

	t.Setenv(api.TokenVariable, "another")
	assert.ErrorContains(t, r.Flush(r.ctx, api.Flush{}), "refused the token in WEIR_TOKEN")
	_, err := r.Send(r.ctx, "endless", &events{count: -1}, client.SendOptions{})
	assert.ErrorContains(t, err, "refused the token in WEIR_TOKEN")

	t.Setenv(api.TokenVariable, "")
	require.NoError(t, os.Remove(r.server.TokenFile()))
	assert.ErrorContains(t, r.Flush(r.ctx, api.Flush{}), "needs a token, and there is none in "+r.server.TokenFile())
}

func TestWithoutAHomeTheTokenMustBeGiven(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, "")
	}
	_, err := server.Listen(server.Config{})
	assert.ErrorContains(t, err, "or set WEIR_TOKEN")
	t.Setenv(api.TokenVariable, "chosen")
	start(t).flush()
}

func TestListenExplainsWhatItRefuses(t *testing.T) {
	taken := start(t).server.Port()
	for want, config := range map[string]server.Config{
		"listening on 0.0.0.0 needs TLS":      {Bind: "0.0.0.0"},
		"both a certificate and a key":        {CertFile: "cert.pem"},
		"cannot load the TLS certificate a.p": {CertFile: "a.pem", KeyFile: "b.pem"},
		"is already in use":                   {Port: taken},
	} {
		_, err := server.Listen(config)
		assert.ErrorContains(t, err, want)
	}
}

// certify writes a certificate with its key into one file.
func certify(t *testing.T, name string) (path string, roots *x509.CertPool) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{DNSNames: []string{name}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	data := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	path, roots = filepath.Join(t.TempDir(), "pair.pem"), x509.NewCertPool()
	require.NoError(t, os.WriteFile(path, data, 0o600))
	require.True(t, roots.AppendCertsFromPEM(data))
	return path, roots
}

func TestOffLoopbackEverythingNeedsTheToken(t *testing.T) {
	pair, roots := certify(t, "weir.test")
	for _, opened := range []bool{false, true} {
		r := start(t, func(_ *correlator.Config, c *server.Config) {
			c.Bind, c.CertFile, c.KeyFile, c.OpenPingAndMetrics = "0.0.0.0", pair, pair, opened
		})
		get := func(host, path, token string) int {
			request, err := http.NewRequestWithContext(r.ctx, http.MethodGet, fmt.Sprintf("https://127.0.0.1:%d%s", r.server.Port(), path), nil)
			require.NoError(t, err)
			request.Host = host
			request.Header.Set("Authorization", "Bearer "+token)
			status, _ := roundTrip(t, &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: "weir.test"}}, request)
			return status
		}
		for _, path := range openPaths() {
			want := http.StatusUnauthorized
			if opened && (path == "/ping" || path == "/metrics") {
				want = http.StatusOK
			}
			assert.Equal(t, want, get("weir.test", path, ""), path)
			assert.Equal(t, http.StatusOK, get("weir.test", path, r.token), path)
		}
		assert.Equal(t, http.StatusUnauthorized, get("weir.test", "/nothing", ""))
		assert.Equal(t, http.StatusOK, get("192.0.2.1:15903", "/ping", r.token))
		assert.Equal(t, http.StatusForbidden, get("site.test", "/ping", r.token))

		// A client on the same machine finds the token and the certificate by itself.
		r.load(echo)
		out := r.receive(client.Subscription{})
		_, err := r.Send(r.ctx, "", strings.NewReader("In(1,2)"), client.SendOptions{})
		require.NoError(t, err)
		out.expect(`"out",Out(1,2)`)
	}
}

func TestAClientTrustsOnlyTheRightCertificate(t *testing.T) {
	pair, _ := certify(t, "localhost")
	r := start(t, func(_ *correlator.Config, c *server.Config) { c.CertFile, c.KeyFile = pair, pair })
	files, err := api.AccessFilesFor(r.server.Port())
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(files.Certificate, []byte("another"), 0o600))
	assert.ErrorContains(t, r.Ping(r.ctx), "its certificate is not the one that was left")

	require.NoError(t, os.Remove(files.Certificate))
	assert.ErrorContains(t, r.Ping(r.ctx), "put https:// before the host")
	remote := client.New(client.Config{Host: "https://localhost", Port: r.server.Port()})
	defer remote.Close()
	assert.ErrorContains(t, remote.Ping(r.ctx), "set WEIR_CA_FILE")
	t.Setenv(api.CAVariable, pair)
	assert.NoError(t, remote.Flush(r.ctx, api.Flush{}))

	plain := client.New(client.Config{Host: "https://localhost", Port: start(t).server.Port()})
	assert.ErrorContains(t, plain.Ping(r.ctx), "does not serve TLS")
}
