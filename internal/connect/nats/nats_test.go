package nats_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/internal/api"
	ct "github.com/weir-epl/weir/internal/connect/connecttest"
)

// broker is a real server, with the streams IN and OUT, and a client of it.
type broker struct {
	jetstream.JetStream
	t       *testing.T
	options server.Options
	dialing []nats.Option
	stop    func()
}

func startBroker(t *testing.T, options *server.Options, dialing ...nats.Option) *broker {
	options.Host, options.Port, options.NoSigs, options.NoLog = "127.0.0.1", ct.FreePort(t), true, true
	options.JetStream, options.StoreDir = true, t.TempDir()
	b := &broker{t: t, options: *options.Clone(), dialing: dialing}
	b.start()
	t.Cleanup(func() { b.stop() })
	for name, subjects := range map[string]string{"IN": "in.>", "OUT": "out.*"} {
		_, err := b.CreateStream(t.Context(), jetstream.StreamConfig{Name: name, Subjects: []string{subjects}, MaxMsgSize: 1000})
		require.NoError(t, err)
	}
	return b
}

func (b *broker) start() {
	s, err := server.NewServer(b.options.Clone())
	require.NoError(b.t, err)
	s.Start()
	require.True(b.t, s.ReadyForConnections(ct.Patience))
	conn, err := nats.Connect(s.ClientURL(), append(b.dialing, nats.NoReconnect(), nats.Timeout(ct.Patience))...)
	require.NoError(b.t, err)
	b.JetStream, err = jetstream.New(conn, jetstream.WithDefaultTimeout(ct.Patience))
	require.NoError(b.t, err)
	b.stop = func() {
		conn.Close()
		s.Shutdown()
		s.WaitForShutdown()
	}
}

func (b *broker) publish(subject string, payloads ...string) {
	for _, payload := range payloads {
		_, err := b.Publish(b.t.Context(), subject, []byte(payload))
		require.NoError(b.t, err)
	}
}

// collect returns all that is in OUT.
func (b *broker) collect() (outs []ct.Out, subjects []string) {
	stream, err := b.Stream(b.t.Context(), "OUT")
	require.NoError(b.t, err)
	for i := range stream.CachedInfo().State.LastSeq {
		m, err := stream.GetMsg(b.t.Context(), i+1)
		require.NoError(b.t, err)
		var out ct.Out
		require.NoError(b.t, json.Unmarshal(m.Data, &out))
		outs, subjects = append(outs, out), append(subjects, m.Subject)
	}
	return outs, subjects
}

func both(broker string) string {
	return fmt.Sprintf(`
connections:
	sources:
		- {name: in, transport: nats, broker: %[1]s, stream: IN, type: In, topics: [{filter: in.a}, {filter: in.b.*, channel: in}]}
	sinks:
		- {name: out, transport: nats, broker: %[1]s, channels: [out], topic: "out.{key}"}
`, broker)
}

func (b *broker) plain() string {
	return both(fmt.Sprintf(`{url: "nats://127.0.0.1:%d"}`, b.options.Port))
}

func TestAServerRestartLosesAndRepeatsNothing(t *testing.T) {
	ct.InFolder(t)
	b := startBroker(t, &server.Options{})
	s := ct.Start(t, ct.Echo, b.plain())
	s.Await("in", ct.In(api.Connected))

	b.publish("in.a", ct.Numbered(ct.InJSON, 1, 700)...)
	b.stop()
	s.Await("out", ct.In(api.Retrying))
	b.start()
	b.publish("in.b.x", ct.Numbered(ct.InJSON, 701, 800)...)
	s.Await("in", ct.Carried(800))

	b.stop()
	s.Await("out", ct.In(api.Retrying))
	s.Send(ct.Numbered(ct.InText, 801, 900)...)
	b.start()
	require.NoError(t, s.Stop())
	outs, _ := b.collect()
	assert.Equal(t, ct.InOrder(900), outs)
}

func TestDeliveriesThatWentNowhereComeFirst(t *testing.T) {
	ct.InFolder(t)
	b := startBroker(t, &server.Options{})
	s := ct.Start(t, ct.Echo, b.plain())
	b.publish("in.a", ct.Numbered(ct.InJSON, 1, 2)...)
	s.Await("in", ct.Carried(2))
	require.NoError(t, s.Stop())

	b.publish("in.b.x", ct.Numbered(ct.InJSON, 3, 4)...)
	b.publish("in.unwanted", "?")
	b.publish("in.a", ct.Numbered(ct.InJSON, 5, 8)...)
	consumer, err := b.Consumer(t.Context(), "IN", "weir-in")
	require.NoError(t, err)
	for range 4 {
		_, err := consumer.Next()
		require.NoError(t, err)
	}

	s = ct.Start(t, ct.Echo, b.plain())
	assert.Zero(t, s.Await("in", ct.Carried(6)).Errors)
	outs, _ := b.collect()
	require.Len(t, outs, 8)
	for i, out := range outs {
		assert.Equal(t, i+1, out.N)
	}
}

func TestBadMessagesAreSetAsideAndTextStaysText(t *testing.T) {
	ct.InFolder(t)
	b := startBroker(t, &server.Options{MaxPayload: 1500})
	s := ct.Start(t, ct.Echo, b.plain())
	s.Send(`In(8,"` + strings.Repeat("k", 950) + `")`)
	b.publish("in.a", "nonsense", `{"n":1,"key":"a.* >\r\nPUB x"}`)
	assert.EqualValues(t, 1, s.Await("in", ct.Carried(1)).SetAside)
	_, subjects := b.collect()
	assert.Equal(t, []string{"out.a%2E%2A%20%3E%0D%0APUB%20x"}, subjects)
	assert.Contains(t, ct.Read(t, "in.dead.jsonl"), `"payload":"nonsense"`)
	assert.Contains(t, ct.Read(t, "out.dead.jsonl"), "exceeds maximum")
}

func TestTLSAndCredentials(t *testing.T) {
	ct.InFolder(t)
	ct.WriteCertificate(t, "broker")
	secure, err := server.GenTLSConfig(&server.TLSConfigOpts{CertFile: "broker.crt", KeyFile: "broker.key"})
	require.NoError(t, err)
	b := startBroker(t, &server.Options{TLSConfig: secure, TLSTimeout: ct.Patience.Seconds(), Username: "ada", Password: "correct-horse"},
		nats.RootCAs("broker.crt"), nats.UserInfo("ada", "correct-horse"))
	with := func(tls string) string {
		return both(fmt.Sprintf(`{url: "tls://127.0.0.1:%d", username: ada, password: {env: BROKER_PASSWORD}%s}`, b.options.Port, tls))
	}
	t.Setenv("BROKER_PASSWORD", "wrong-horse")

	s := ct.Start(t, ct.Echo, with(""))
	assert.Contains(t, s.Await("in", ct.In(api.Retrying)).LastError, "certificate")
	require.NoError(t, s.Stop())

	s = ct.Start(t, ct.Echo, with(", tls: {caFile: broker.crt}"))
	assert.Contains(t, s.Await("in", ct.In(api.Retrying)).LastError, "Authorization Violation")
	t.Setenv("BROKER_PASSWORD", "correct-horse")
	b.publish("in.a", ct.Numbered(ct.InJSON, 1, 1)...)
	s.Await("out", ct.Carried(1))
	assert.NotContains(t, s.Log.String(), "-horse")
}

func TestWithDataNothingIsAppliedOrPublishedTwice(t *testing.T) {
	ct.InFolder(t)
	b := startBroker(t, &server.Options{})
	s := ct.Start(t, ct.Echo, b.plain(), ct.Data("data"))
	b.publish("in.a", ct.Numbered(ct.InJSON, 1, 50)...)
	s.Await("out", ct.Carried(50))

	// The crash comes with output that has been published, but that the folder holds as unconfirmed.
	b.stop()
	s.Await("out", ct.In(api.Retrying))
	s.Send(ct.Numbered(ct.InText, 51, 60)...)
	ct.CopyData(t, "data", "crashed")
	b.start()
	s.Await("out", ct.Carried(60))
	require.NoError(t, s.Stop())

	require.NoError(t, b.DeleteConsumer(t.Context(), "IN", "weir-in")) // so all input is delivered again
	b.publish("in.a", ct.Numbered(ct.InJSON, 61, 70)...)
	s = ct.Start(t, ct.Echo, b.plain(), ct.Data("crashed"))
	assert.EqualValues(t, 10, s.Await("in", ct.Carried(10)).Events)
	s.Await("out", ct.Carried(20))
	require.NoError(t, s.Stop())
	outs, _ := b.collect()
	assert.Equal(t, ct.InOrder(70), outs)
}
