// Package nats has a source and a sink for NATS JetStream. Neither makes streams.
package nats

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/connect"
)

const pingInterval = 10 * time.Second

func syntax() connect.Syntax {
	return connect.Syntax{Separator: ".", One: "*", Rest: ">", Strict: true}
}

// session is one network connection. The library's own reconnection would hide where messages went missing.
type session struct {
	jetstream.JetStream
	up context.Context // ends, with the cause, when the connection does
}

func open(ctx context.Context, broker *config.Broker, name string) (*session, error) {
	credentials, err := broker.Credentials()
	if err != nil {
		return nil, err
	}
	up, down := context.WithCancelCause(ctx)
	options := []nats.Option{
		nats.Name("weir-" + name), nats.NoReconnect(), nats.Timeout(connect.Timeout), nats.PingInterval(pingInterval),
		nats.FlusherTimeout(connect.Timeout), nats.UserInfo(broker.Username, credentials.Password), nats.Token(credentials.Token),
		nats.ClosedHandler(func(c *nats.Conn) {
			down(fmt.Errorf("lost the connection: %w", cmp.Or(c.LastError(), nats.ErrConnectionClosed)))
		}),
		// These are refused permissions and the like, which the library would only print.
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { down(err) }),
	}
	if strings.Contains(strings.ToLower(broker.URL), "tls://") {
		options = append(options, nats.Secure(credentials.TLS))
	}
	if broker.CredentialsFile != "" {
		options = append(options, nats.UserCredentials(broker.CredentialsFile))
	}
	conn, err := nats.Connect(broker.URL, options...)
	if err != nil {
		down(err)
		return nil, err
	}
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(connect.Timeout), jetstream.WithPublishAsyncTimeout(connect.Timeout))
	if err != nil {
		conn.Close()
		return nil, err
	}
	return &session{js, up}, nil
}

// close first lets the last acknowledgements reach the server. If they do not, their messages come again.
func (s *session) close() {
	_ = s.Conn().FlushTimeout(time.Second)
	s.Conn().Close()
}
