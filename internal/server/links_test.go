package server_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/server"
	"github.com/weir-epl/weir/stdlib"
)

const forward = `event E { string channel; } monitor Forward { action onload() { on all E() as e { send e to e.channel; } } }`

// startTarget returns a correlator whose output is its input, with the channel that each event came on.
func startTarget(t *testing.T) (*rig, output) {
	target := start(t)
	target.load(`event E { string channel; }`)
	return target, target.receive(client.Subscription{Channels: []string{correlator.InputChannel}})
}

func TestLinksKeepChannelsOnlyInParallelMode(t *testing.T) {
	for parallel, want := range map[bool][]string{true: {`"a",E("a")`, `"b",E("b")`}, false: {`"",E("a")`, `"",E("b")`}} {
		source := start(t)
		source.load(forward)
		target, input := startTarget(t)
		require.NoError(t, target.Connect(target.ctx, api.Link{Port: source.server.Port(), Channels: []string{"a", "b"}, Parallel: parallel}))
		source.send(`E("a")`, `E("other")`, `E("b")`)
		input.expect(want...)
		assert.Contains(t, source.logged(), `External receiver "under test"`)
	}
}

func TestChannelsJoinAndLeaveALinkWithoutDuplicates(t *testing.T) {
	source := start(t)
	source.load(forward)
	target, input := startTarget(t)
	link := func(channels ...string) api.Link {
		return api.Link{Port: source.server.Port(), Channels: channels, Parallel: true, Token: source.token}
	}
	for _, channels := range [][]string{{"a", "b"}, {"b"}, {}, {"c"}} {
		require.NoError(t, target.Connect(target.ctx, link(channels...)))
	}
	source.send(`E("a")`)
	input.expect(`"a",E("a")`)
	source.send(`E("c")`)
	input.expect(`"c",E("c")`)
	assert.NotContains(t, target.get("/v1/connections"), source.token)
	assert.ErrorContains(t, target.Connect(target.ctx, api.Link{Port: source.server.Port(), Channels: []string{"a"}}), "in the other mode")

	require.NoError(t, target.Disconnect(target.ctx, link("a", "")))
	source.send(`E("a")`, `E("c")`, `E("b")`)
	input.expect(`"b",E("b")`)
	connections, err := target.Connections(target.ctx)
	require.NoError(t, err)
	left := api.Link{Host: "localhost", Port: source.server.Port(), Channels: []string{"b"}, Parallel: true}
	assert.Equal(t, []api.LinkStatus{{Link: left, Connected: true}}, connections.Links)

	require.NoError(t, target.Disconnect(target.ctx, link()))
	source.await(func(s api.Status) bool { return s.Receivers == 0 })
	assert.ErrorContains(t, target.Disconnect(target.ctx, link()), "no such link")
}

func TestALinkOutlivesItsSource(t *testing.T) {
	source := start(t)
	port := source.server.Port()
	target, input := startTarget(t)
	require.NoError(t, target.Connect(target.ctx, api.Link{Port: port}))
	require.NoError(t, source.Stop(source.ctx, ""))
	target.awaitLog(fmt.Sprintf("^WARN Not receiving from the correlator on localhost:%d, and will keep trying: it has shut down", port))

	source = start(t, func(_ *correlator.Config, c *server.Config) { c.Port = port })
	source.load(forward)
	source.await(func(s api.Status) bool { return s.Receivers == 1 })
	source.send(`E("a")`)
	input.expect(`"",E("a")`)
}

func TestOnlyAProgramsLinkWaitsForItsSourceToStart(t *testing.T) {
	source, target := start(t), start(t)
	port := source.server.Port()
	assert.ErrorContains(t, target.Connect(target.ctx, api.Link{Port: port, Token: "wrong"}), "refused the token")
	require.NoError(t, source.Stop(source.ctx, ""))
	assert.ErrorContains(t, target.Connect(target.ctx, api.Link{Port: port}), "the target cannot connect to the source: no correlator is listening")
	assert.Contains(t, target.get("/v1/connections"), `"links":[]`)
	assert.NotContains(t, target.logged(), "keep trying")

	require.NoError(t, target.server.Connect(stdlib.Connection{Port: port}))
	source = start(t, func(_ *correlator.Config, c *server.Config) { c.Port = port })
	source.await(func(s api.Status) bool { return s.Receivers == 1 })
	require.NoError(t, target.server.Disconnect(stdlib.Connection{Port: port}))
	source.await(func(s api.Status) bool { return s.Receivers == 0 })
}
