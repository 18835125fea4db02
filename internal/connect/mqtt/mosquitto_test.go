//go:build unix

package mqtt_test

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/eclipse/paho.golang/paho"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/internal/connect/connecttest"
)

// program finds one of Mosquitto's programs. Debian keeps the broker off an ordinary user's path.
func program(t *testing.T, name string) string {
	for _, candidate := range []string{name, "/usr/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	require.NotEqual(t, "true", os.Getenv("CI"), "%s is not installed", name)
	t.Skipf("%s is not installed; it is in Debian's package mosquitto", name)
	return ""
}

type mosquitto struct {
	t    *testing.T
	port int
	stop func()
}

// startMosquitto starts a broker that keeps its sessions in the test's folder.
func startMosquitto(t *testing.T, settings string) *mosquitto {
	account, err := user.Current()
	require.NoError(t, err)
	m := &mosquitto{t: t, port: connecttest.FreePort(t)}
	connecttest.Write(t, "mosquitto.conf", fmt.Sprintf(
		"user %s\npersistence true\nmax_queued_messages 0\nset_tcp_nodelay true\nlistener %d 127.0.0.1\n%s\n", account.Username, m.port, settings))
	m.start()
	t.Cleanup(func() { m.stop() })
	return m
}

func (m *mosquitto) start() {
	var log connecttest.Log
	command := exec.Command(program(m.t, "mosquitto"), "-c", "mosquitto.conf")
	command.Stdout, command.Stderr = &log, &log
	require.NoError(m.t, command.Start())
	m.stop = sync.OnceFunc(func() {
		assert.NoError(m.t, command.Process.Signal(syscall.SIGTERM))
		assert.NoError(m.t, command.Wait(), "%s", &log)
	})
	log.Await(m.t, `version \S+ running`)
}

// client connects in a session that lasts.
func (m *mosquitto) client(id string, arrivals chan<- *paho.Publish) (c *paho.Client, disconnect func()) {
	conn, err := net.Dial("tcp", fmt.Sprintf("127.0.0.1:%d", m.port))
	require.NoError(m.t, err)
	c = paho.NewClient(paho.ClientConfig{Conn: conn, PacketTimeout: connecttest.Patience})
	c.AddOnPublishReceived(func(p paho.PublishReceived) (bool, error) {
		arrivals <- p.Packet
		return true, nil
	})
	_, err = c.Connect(m.t.Context(), &paho.Connect{ClientID: id, Properties: &paho.ConnectProperties{SessionExpiryInterval: new(uint32(3600))}})
	require.NoError(m.t, err)
	return c, func() { _ = c.Disconnect(&paho.Disconnect{}) }
}

func (m *mosquitto) publish(topic string, payloads ...string) {
	c, disconnect := m.client("publisher", nil)
	defer disconnect()
	for _, payload := range payloads {
		_, err := c.Publish(m.t.Context(), &paho.Publish{Topic: topic, QoS: 1, Payload: []byte(payload)})
		require.NoError(m.t, err)
	}
}

// watch has the broker keep what is published under out/, for collect.
func (m *mosquitto) watch() {
	c, disconnect := m.client("watcher", nil)
	defer disconnect()
	_, err := c.Subscribe(m.t.Context(), &paho.Subscribe{Subscriptions: []paho.SubscribeOptions{{Topic: "out/#", QoS: 1}}})
	require.NoError(m.t, err)
}

// collect returns what has been kept, up to the message that makes so many different values of n.
func (m *mosquitto) collect(different int) (outs []connecttest.Out, topics []string) {
	arrivals := make(chan *paho.Publish, 1<<16)
	_, disconnect := m.client("watcher", arrivals)
	defer disconnect()
	for seen := map[int]bool{}; len(seen) < different; {
		select {
		case p := <-arrivals:
			var out connecttest.Out
			require.NoError(m.t, json.Unmarshal(p.Payload, &out))
			outs, topics, seen[out.N] = append(outs, out), append(topics, p.Topic), true
		case <-time.After(connecttest.Patience):
			require.FailNow(m.t, "messages are missing", "%d of %d came", len(seen), different)
		}
	}
	return outs, topics
}
