package stdlib_test

import (
	"bytes"
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/stdlib"
)

const transport = `com.softwareag.connectivity.httpclient.HttpTransport http :=
	com.softwareag.connectivity.httpclient.HttpTransport.getOrCreate("localhost", 80);`

const show = `} action show(com.softwareag.connectivity.httpclient.Response r) { print r.path;`

func TestARequestThatNobodyServesThrows(t *testing.T) {
	_, printed := run(t, nil, transport+`
		try { http.createGETRequest("/").execute(show); } catch (com.apama.exceptions.Exception e) { print e.getMessage(); }`+show)
	require.Len(t, printed, 1)
	assert.Contains(t, printed[0], "HTTP requests need weir serve")
}

func TestASnapshotKeepsOnlyTheRequestsThatAreOpen(t *testing.T) {
	ended, end := context.WithCancel(t.Context())
	end()
	var before, after stdlib.HTTPCalls
	c, _ := run(t, map[string]any{stdlib.HTTPClientService: &before}, transport+`
		http.createGETRequest("/answered").execute(show); http.createGETRequest("/open").execute(show);
		spawn leave(http); } action leave(com.softwareag.connectivity.httpclient.HttpTransport http) {
		http.createGETRequest("/abandoned").execute(show); die;`+show)
	calls := before.Take(ended)
	require.Len(t, calls, 3)
	answer := func(c *correlator.Correlator, channel string, call stdlib.HTTPCall) {
		event, err := c.NewEvent(stdlib.HTTPAnswerType)
		require.NoError(t, err)
		event.SetInt(0, call.ID)
		event.SetStr(1, `{"status":200,"message":"OK"}`)
		require.NoError(t, c.Send(channel, event))
	}
	answer(c, calls[0].Channel, calls[0])
	answer(c, stdlib.HTTPAnsweredChannel, calls[2])

	snapshot, err := c.Snapshot(nil)
	require.NoError(t, err)
	var printed []string
	c, err = correlator.Restore(correlator.Config{
		Services: map[string]any{stdlib.HTTPClientService: &after}, Print: func(line string) { printed = append(printed, line) },
	}, bytes.NewReader(snapshot))
	require.NoError(t, err)
	defer c.Close()
	require.Equal(t, calls[1:2], after.Take(ended))
	answer(c, calls[1].Channel, calls[1])
	assert.Equal(t, []string{"/open"}, printed)
}
