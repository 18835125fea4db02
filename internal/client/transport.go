package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/weir-epl/weir/internal/api"
)

const (
	dialTimeout = 10 * time.Second
	// bufferSize is how much of a stream moves at a time.
	bufferSize = 64 << 10
)

// access is what a request proves itself with. It is read afresh each time, since a restart changes it.
type access struct {
	token       string
	origin      string // where the token came from
	certificate []byte // of a correlator on this machine that serves TLS
}

func (c *Client) access() (a access) {
	if files, err := api.AccessFilesFor(c.config.Port); err == nil && api.IsLoopback(c.host) {
		// Without these files, the correlator's refusal is what gets explained.
		token, _ := os.ReadFile(files.Token)
		a.token, a.origin = string(token), files.Token
		a.certificate, _ = os.ReadFile(files.Certificate)
	}
	if c.config.Token != "" {
		a.token, a.origin = c.config.Token, "the request"
	} else if token := os.Getenv(api.TokenVariable); token != "" {
		a.token, a.origin = token, api.TokenVariable
	}
	a.token = strings.TrimSpace(a.token)
	return a
}

func (a access) explainRefusal(address string) string {
	switch {
	case a.token != "":
		return fmt.Sprintf("the correlator on %s refused the token in %s; set %s to its token, or unset that and run as the user who started it",
			address, a.origin, api.TokenVariable)
	case a.origin != "":
		return fmt.Sprintf("the correlator on %s needs a token, and there is none in %s; run as the user who started it, or set %s",
			address, a.origin, api.TokenVariable)
	}
	return fmt.Sprintf("the correlator on %s needs a token; set %s to it", address, api.TokenVariable)
}

// newTransport returns one that uses no proxy, whatever the environment says: a proxy would see the token.
func (c *Client) newTransport() *http.Transport {
	return &http.Transport{
		DialContext: dial, DialTLSContext: c.dialTLS, DisableCompression: true,
		IdleConnTimeout: time.Minute, WriteBufferSize: bufferSize,
	}
}

// connection lets a request learn that the transport has given it up.
type connection struct {
	net.Conn
	open  context.Context
	close context.CancelFunc
}

func (c *connection) Close() error {
	c.close()
	return c.Conn.Close()
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	return watched((&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, network, address))
}

func watched(conn net.Conn, err error) (net.Conn, error) {
	if err != nil {
		return nil, err
	}
	c := &connection{Conn: conn}
	c.open, c.close = context.WithCancel(context.Background())
	return c, nil
}

func (c *Client) dialTLS(ctx context.Context, network, address string) (net.Conn, error) {
	config, err := c.trust()
	if err != nil {
		return nil, err
	}
	dialer := tls.Dialer{NetDialer: &net.Dialer{Timeout: dialTimeout}, Config: config}
	return watched(dialer.DialContext(ctx, network, address))
}

// trust accepts exactly the certificate that a correlator on this machine has left, and otherwise one that an
// authority has issued for the host.
func (c *Client) trust() (*tls.Config, error) {
	config := &tls.Config{ServerName: c.config.Host}
	if own := c.access().certificate; own != nil {
		config.InsecureSkipVerify = true
		config.VerifyConnection = func(state tls.ConnectionState) error {
			if !bytes.Equal(state.PeerCertificates[0].Raw, own) {
				return errors.New("its certificate is not the one that was left for that port")
			}
			return nil
		}
	} else if file := os.Getenv(api.CAVariable); file != "" {
		authorities, err := os.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", api.CAVariable, err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("%s: %s holds no PEM certificate", api.CAVariable, file)
		}
	}
	return config, nil
}

// unreachable explains a request that got no reply.
func (c *Client) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var message string
	if errors.Is(err, syscall.ECONNREFUSED) {
		message = fmt.Sprintf(`no correlator is listening on %s; start one with "weir serve", or name another with -n and -p`, c.Address())
	} else if bad, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		message = fmt.Sprintf("cannot trust %s: %v; set %s to the certificate of its authority", c.Address(), bad.Err, api.CAVariable)
	} else if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		message = fmt.Sprintf("%s does not serve TLS, which is needed except on localhost; check the host and port", c.Address())
	} else if errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) {
		return c.broken(ctx, err)
	} else {
		message = fmt.Sprintf("cannot reach a correlator on %s: %v", c.Address(), err)
	}
	return &ConnectionError{message, err}
}

// broken explains a reply that was cut short.
func (c *Client) broken(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if errors.Is(err, io.EOF) { // which callers would take for a clean end
		err = io.ErrUnexpectedEOF
	}
	return &ConnectionError{fmt.Sprintf("lost the connection to the correlator on %s; its log may say why", c.Address()), err}
}
