// Package mqtt has a source and a sink for MQTT 5, both at QoS 1.
package mqtt

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/eclipse/paho.golang/packets"
	"github.com/eclipse/paho.golang/paho"
	"github.com/eclipse/paho.golang/paho/session/state"

	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/connect"
)

const keepAliveSecs = 20

func syntax() connect.Syntax { return connect.Syntax{Separator: "/", One: "+", Rest: "#"} }

// session is one network connection. The library's own reconnection would take acknowledgements across
// connections, which its documentation warns against.
type session struct {
	*paho.Client
	conn    net.Conn
	state   *state.State
	granted *paho.ConnackProperties
	resumed bool // the broker still had the client's session

	up   context.Context // ends, with the cause, when the connection does
	down context.CancelCauseFunc
}

// heldAcks keeps the client from acknowledging. Its manual mode sends acknowledgements on a timer, and forgets
// those that are waiting when it disconnects.
type heldAcks struct{ *state.State }

func (heldAcks) Ack(*packets.Publish) error { return nil }

// open connects. Messages go to arrivals, in order.
func open(ctx context.Context, broker *config.Broker, hello *paho.Connect, arrivals chan<- *paho.Publish) (*session, error) {
	credentials, err := broker.Credentials()
	if err != nil {
		return nil, err
	}
	conn, err := dial(ctx, broker.URL, credentials.TLS)
	if err != nil {
		return nil, err
	}
	s := &session{conn: packets.NewThreadSafeConn(conn), state: state.NewInMemory()}
	s.up, s.down = context.WithCancelCause(ctx)
	s.Client = paho.NewClient(paho.ClientConfig{
		Conn: s.conn, Session: heldAcks{s.state}, PacketTimeout: connect.Timeout,
		OnClientError: func(err error) { s.down(fmt.Errorf("lost the connection: %w", err)) },
		OnServerDisconnect: func(d *paho.Disconnect) {
			s.down(fmt.Errorf("the broker disconnected: %s", brief(d.Packet().Reason(), d.ReasonCode)))
		},
		OnPublishReceived: []func(paho.PublishReceived) (bool, error){func(p paho.PublishReceived) (bool, error) {
			s.pass(p, arrivals)
			return true, nil
		}},
	})
	hello.KeepAlive = keepAliveSecs
	hello.Username, hello.UsernameFlag = broker.Username, broker.Username != ""
	hello.Password, hello.PasswordFlag = []byte(credentials.Password), credentials.Password != ""
	reply, err := s.Connect(ctx, hello)
	if err != nil {
		if reply != nil && reply.ReasonCode >= firstFailureCode {
			reason := (&packets.Connack{ReasonCode: reply.ReasonCode}).Reason()
			err = fmt.Errorf("the broker refused the connection: %s", brief(reason, reply.ReasonCode))
		}
		s.down(err)
		return nil, err
	}
	s.granted, s.resumed = cmp.Or(reply.Properties, &paho.ConnackProperties{}), reply.SessionPresent
	return s, nil
}

func (s *session) pass(p paho.PublishReceived, arrivals chan<- *paho.Publish) {
	if s.up.Err() != nil { // or a message could get in behind one that was left out
		return
	}
	select {
	case arrivals <- p.Packet:
	case <-s.up.Done():
	}
}

const firstFailureCode = 0x80

// brief shortens one of the library's reasons, which quote the standard at length.
func brief(reason string, code byte) string {
	name, _, _ := strings.Cut(reason, " - ")
	return fmt.Sprintf("%s (0x%02X)", strings.ToLower(name), code)
}

func dial(ctx context.Context, url string, secure *tls.Config) (net.Conn, error) {
	u, err := config.ParseOrigin(url, "mqtt", "mqtts")
	if err != nil {
		return nil, err
	}
	dialer := &net.Dialer{Timeout: connect.Timeout}
	if u.Scheme == "mqtt" {
		return dialer.DialContext(ctx, "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "1883")))
	}
	return (&tls.Dialer{NetDialer: dialer, Config: secure}).DialContext(ctx, "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "8883")))
}

// close lets the broker hang up first. Closing a socket that has unread data resets it, and the last
// acknowledgements could be lost with it.
func (s *session) close() {
	s.down(nil)
	_ = s.conn.SetDeadline(time.Now().Add(time.Second))
	_, _ = (&packets.Disconnect{}).WriteTo(s.conn) // if this fails, so does the client's next read
	<-s.Done()
	_ = s.state.Close() // it holds only memory
}
