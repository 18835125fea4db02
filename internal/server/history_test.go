package server_test

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/history/location"
	"github.com/weir-epl/weir/internal/server"
)

func TestHistoryRefusesOtherNames(t *testing.T) {
	dir := t.TempDir()
	folder, err := location.Open(dir + "/runs")
	require.NoError(t, err)
	r := start(t, func(_ *correlator.Config, c *server.Config) { c.History = folder })
	const id = "20270102-150405-aaaaaa"
	for path, want := range map[string]int{
		"%2e%2e/run.json": 400, "..%2f" + id + "/run.json": 400, id + "/..%2frun.json": 400, id + "/notes.txt": 400, id + "/log.jsonl": 404,
	} {
		request, err := http.NewRequestWithContext(r.ctx, http.MethodPut, "http://"+r.server.Address()+"/v1/history/"+path, strings.NewReader("{}"))
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+r.token)
		reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
		require.NoError(t, err)
		_, _ = io.Copy(io.Discard, reply.Body)
		require.NoError(t, reply.Body.Close())
		assert.Equal(t, want, reply.StatusCode, path)
	}
	written, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, written)
}

func TestSourceOfALoadedFile(t *testing.T) {
	r := start(t)
	require.NoError(t, r.engine.Inject(correlator.Source{Name: "src/echo.mon", Data: []byte(echo)}))
	assert.Contains(t, r.get("/v1/source?file=src/echo.mon"), "monitor Echo")
	assert.Contains(t, r.get("/v1/graph"), `"name":"Echo","file":"src/echo.mon","line":4`)
}
