package transports_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	ct "github.com/weir-epl/weir/internal/connect/connecttest"
)

func TestABadConfigurationStopsTheStart(t *testing.T) {
	ct.InFolder(t)
	ct.Write(t, "in.evt", "")
	source := func(keys string) string { return "sources: [{name: a, " + keys + "}]" }
	sink := func(keys string) string { return "sinks: [{name: b, channels: [out], " + keys + "}]" }
	mqtt := func(broker string) string {
		return source("transport: mqtt, topics: [{filter: a}], broker: {" + broker + "}")
	}
	const url = `url: "mqtt://127.0.0.1:0"` // no broker can be there
	for _, c := range [][2]string{
		{source("transport: kafka"), `"kafka" is not supported`},
		{source("transport: file, paht: x"), "unknown key connections.sources.paht; did you mean path?"},
		{source("transport: file"), "a: the key path is missing"},
		{source("transport: file, path: absent.evt"), "connection a: cannot read absent.evt"},
		{source("transport: http, stream: S"), "the transport http takes no stream"},
		{source("transport: http, reply: {channel: c}"), "the key reply.idField is missing"},
		{"sources: [{name: ../a, transport: http}]", "give it a name"},
		{source("transport: http") + ", sinks: [{name: a, transport: http, channels: [c]}]", "the name a is taken"},
		{source("transport: file, path: in.evt") + ", " + sink("transport: file, path: ./in.evt"), "is both read and written"},
		{sink("transport: file, path: program.mon"), "is a name for an input"},
		{sink("transport: mqtt, topic: a/#, broker: {" + url + "}"), "must be text without wildcards"},
		{sink("transport: mqtt, topic: a, format: csv, broker: {" + url + "}"), "cannot be in the format csv"},
		{source("transport: mqtt, topics: [{filter: a/#/b}], broker: {" + url + "}"), "the whole of the last"},
		{mqtt(url + ", password: hunter2"), "not the secret itself; write {file: PATH} or {env: NAME}"},
		{mqtt(`url: "mqtt://ada:hunter2@127.0.0.1:0"`), "a URL cannot hold credentials"},
		{mqtt(url + ", password: {env: NOT_SET_ANYWHERE}"), "the environment variable NOT_SET_ANYWHERE is not set"},
		{mqtt(url + ", token: {env: HOME}"), "the transport mqtt takes no broker.token"},
		{mqtt(url + ", tls: {caFile: ca.crt}"), "must start with mqtts://"},
		{`httpClient: {allow: ["https://*.invalid"]}`, "no wildcard"},
	} {
		s := ct.Launch(t, ct.Echo, "connections: {"+c[0]+"}")
		s.Log.Await(t, "Failed: |, running")
		assert.ErrorContains(t, s.Stop(), c[1])
		assert.NotContains(t, s.Log.String(), "hunter2")
	}
}
