//go:build unix

package mqtt_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/connect"
	ct "github.com/weir-epl/weir/internal/connect/connecttest"
)

const anonymous = "allow_anonymous true\n"

func both(broker string) string {
	return fmt.Sprintf(`
connections:
	sources:
		- {name: in, transport: mqtt, broker: %[1]s, type: In, topics: [{filter: in/+, channel: in}]}
	sinks:
		- {name: out, transport: mqtt, broker: %[1]s, channels: [out], topic: "out/{key}"}
`, broker)
}

func (m *mosquitto) plain() string { return fmt.Sprintf(`{url: "mqtt://127.0.0.1:%d"}`, m.port) }

func start(t *testing.T, configuration string, changes ...ct.Option) *ct.Server {
	s := ct.Start(t, ct.Echo, configuration, changes...)
	s.Await("in", ct.In(api.Connected))
	return s
}

func TestABrokerRestartLosesNothing(t *testing.T) {
	ct.InFolder(t)
	broker := startMosquitto(t, anonymous)
	broker.watch()
	s := start(t, both(broker.plain()))

	broker.publish("in/a", ct.Numbered(ct.InJSON, 1, 500)...)
	broker.stop()
	s.Await("out", ct.In(api.Retrying))
	s.Send(ct.Numbered(ct.InText, 501, 2500)...)
	broker.start()
	broker.publish("in/a", ct.Numbered(ct.InJSON, 2501, 2600)...)

	outs, _ := broker.collect(2600)
	assert.GreaterOrEqual(t, len(outs), 2600)
	assert.Positive(t, s.Await("in", ct.In(api.Connected)).Errors)
	assert.NotContains(t, s.Log.String(), "lost the session")
}

func TestAShutdownAcknowledgesAllThatItHandled(t *testing.T) {
	ct.InFolder(t)
	broker := startMosquitto(t, anonymous)
	broker.watch()
	require.NoError(t, start(t, both(broker.plain())).Stop())
	broker.publish("in/a", ct.Numbered(ct.InJSON, 1, 1500)...)

	s := start(t, both(broker.plain()))
	s.Await("in", ct.Carried(1))
	require.NoError(t, s.Stop())
	broker.publish("in/a", ct.Numbered(ct.InJSON, 1501, 1510)...)
	start(t, both(broker.plain()))

	outs, _ := broker.collect(1510)
	for i, out := range outs {
		require.Equal(t, i+1, out.N)
	}
}

func TestInputIsNotAcknowledgedBeforeItsOutputIsConfirmed(t *testing.T) {
	ct.InFolder(t)
	broker := startMosquitto(t, anonymous)
	broker.watch()
	// The sink cannot confirm, as its message must be set aside in a folder that is not there.
	stuck := strings.Replace(both(broker.plain()), `"out/{key}"`, `"out/{other}", deadLetterFile: missing/dead.jsonl`, 1)
	s := ct.Launch(t, ct.Echo, stuck+"server: {shutdownGraceSecs: 0.01}")
	s.AwaitStart()
	s.Await("in", ct.In(api.Connected))
	broker.publish("in/a", ct.Numbered(ct.InJSON, 1, 3)...)
	s.Log.Await(t, "cannot write missing/dead.jsonl")
	require.ErrorContains(t, s.Stop(), `the slowest receiver was "out"`)

	start(t, both(broker.plain()))
	outs, _ := broker.collect(3)
	assert.Equal(t, ct.InOrder(3), outs)
}

func TestBadMessagesAreSetAsideAndTextStaysText(t *testing.T) {
	ct.InFolder(t)
	broker := startMosquitto(t, anonymous+"max_packet_size 2000")
	broker.watch()
	s := start(t, both(broker.plain()))
	s.Send(`In(8,"`+strings.Repeat("/", 400)+`")`, `In(9,"")`, `In(10,"`+strings.Repeat("k", 1000)+`")`)
	broker.publish("in/a", `{"n":`, "\xff\x00", `{"_type":"Out","n":1,"key":"k","count":1}`, `{"n":1,"key":"a/+/# $é\u0001"}`)

	_, topics := broker.collect(1)
	assert.Equal(t, []string{"out/a%2F%2B%2F%23%20%24é%01"}, topics)
	in := s.Await("in", ct.Carried(1))
	assert.Equal(t, [3]int64{1, 3, 3}, [3]int64{in.Events, in.Errors, in.SetAside})
	for _, text := range []string{`"topic":"in/a","payload":"{\"n\":"`, `"payloadBase64":"/wA="`, "this connection takes only In"} {
		assert.Contains(t, ct.Read(t, "in.dead.jsonl"), text)
	}
	for _, text := range []string{"longer than the limit of 1024", "needs key, which is empty", "the broker takes 2000"} {
		assert.Contains(t, ct.Read(t, "out.dead.jsonl"), text)
	}
}

func TestTLSAndCredentials(t *testing.T) {
	ct.InFolder(t)
	for _, name := range []string{"broker", "client", "other"} {
		ct.WriteCertificate(t, name)
	}
	const password = "correct-horse"
	log, err := exec.Command(program(t, "mosquitto_passwd"), "-b", "-c", "passwords", "ada", password).CombinedOutput()
	require.NoError(t, err, "%s", log)
	broker := startMosquitto(t, "certfile broker.crt\nkeyfile broker.key\ncafile client.crt\nrequire_certificate true\npassword_file passwords")
	trusting := func(authority string) string {
		return both(fmt.Sprintf(`{url: "mqtts://127.0.0.1:%d", username: ada, password: {file: password},
			tls: {caFile: %s.crt, certificateFile: client.crt, keyFile: client.key}}`, broker.port, authority))
	}
	ct.Write(t, "password", "wrong-horse\n")

	s := ct.Start(t, ct.Echo, trusting("other"))
	assert.Contains(t, s.Await("in", ct.In(api.Retrying)).LastError, "unknown authority")
	require.NoError(t, s.Stop())

	s = ct.Start(t, ct.Echo, trusting("broker"))
	assert.Contains(t, s.Await("in", ct.In(api.Retrying)).LastError, "refused the connection: not authorized")
	ct.Write(t, "password", password+"\n")
	s.Await("in", ct.In(api.Connected))
	s.Send(`In(1,"k")`)
	s.Await("out", ct.Carried(1))
	_, shown := s.Call(http.MethodGet, api.PathInspect, "")
	assert.NotContains(t, shown+s.Log.String(), "-horse")
}

func TestTheSensorsExample(t *testing.T) {
	const folder = "../../../examples/sensors/"
	example, configuration := ct.Read(t, folder+"sensors.mon"), ct.Read(t, folder+"weir.yaml")
	ct.InFolder(t)
	broker := startMosquitto(t, anonymous)
	broker.watch()
	configuration = strings.NewReplacer("localhost:1883", fmt.Sprint("127.0.0.1:", broker.port), "alerts/", "out/").Replace(configuration)
	s := ct.Start(t, example, configuration)
	s.Await("readings", ct.In(api.Connected))
	reading := `{"sensor":"freezer-1","celsius":-4.5}`
	broker.publish("sensors/freezer-1/temperature", reading, reading, reading)
	_, topics := broker.collect(1)
	assert.Equal(t, []string{"out/freezer-1/warm"}, topics)
}

func TestWithDataASinkThatIsDownHoldsSendersBackAndResumes(t *testing.T) {
	ct.InFolder(t)
	broker := startMosquitto(t, anonymous)
	broker.watch()
	s := start(t, both(broker.plain()), ct.Data("data"))
	broker.publish("in/a", ct.Numbered(ct.InJSON, 1, 10)...)
	s.Await("out", ct.Carried(10))
	broker.stop()
	s.Await("out", ct.In(api.Retrying))
	s.Send(ct.Numbered(ct.InText, 11, 20)...)
	require.NoError(t, s.Stop())

	const last = correlator.OutputQueueSize + 4*connect.BatchSize
	ct.Write(t, "more.evt", strings.Join(ct.Numbered(ct.InText, 21, last), "\n"))
	configuration := strings.Replace(both(broker.plain()), "sources:", "sources:\n\t\t- {name: more, transport: file, path: more.evt}", 1)
	s = ct.Start(t, ct.Echo, configuration+"correlator: {maxOutstandingSecs: 0.01}", ct.Data("data"))
	s.Log.Await(t, "Receiver out .* is slow")
	s.Await("more", ct.In(api.Connected))
	broker.start()
	outs, _ := broker.collect(last)
	assert.Equal(t, ct.InOrder(last), outs)
}
