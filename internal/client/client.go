// Package client talks to a live correlator over its HTTP API. It also holds the bodies of the commands that do
// so, which weir's own commands and the Apama-named tools share.
//
// A failure to reach the correlator, or the loss of the connection, is a *ConnectionError. A request that the
// correlator refuses is an *api.Error.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/weir-epl/weir/internal/api"
)

// Config says which correlator to talk to. The zero value means the default port of this machine.
type Config struct {
	// Host is reached over TLS unless it is a loopback one. The prefix "https://" asks for TLS there too.
	Host string
	Port int
	// Name identifies this client in the correlator's log and status. The default is "weir".
	Name string
	// Token defaults to the environment's, and then on loopback to the one in the correlator's token file.
	Token string
}

// Client is safe for concurrent use. It connects when it is first used, and outlives restarts of the correlator.
type Client struct {
	config    Config
	host      string
	secure    bool
	transport *http.Transport
	durable   atomic.Bool // the correlator had a data folder when events were last sent
}

// New returns a client. Close it when done.
func New(config Config) *Client {
	config.Port, config.Name = cmp.Or(config.Port, api.DefaultPort), cmp.Or(config.Name, "weir")
	host, secure := strings.CutPrefix(config.Host, "https://")
	config.Host = cmp.Or(strings.Trim(host, "[]"), "localhost")
	c := &Client{config: config, host: api.Pinned(host)}
	c.secure = secure || !api.IsLoopback(c.host)
	c.transport = c.newTransport()
	return c
}

// Close ends the connections that are not in use.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Address returns the correlator's host and port, for messages.
func (c *Client) Address() string {
	return net.JoinHostPort(c.config.Host, strconv.Itoa(c.config.Port))
}

// open makes a request, and returns the reply if its status is 200.
func (c *Client) open(ctx context.Context, method, path string, query url.Values, body io.Reader) (*http.Response, error) {
	access := c.access()
	target := url.URL{Scheme: "http", Host: net.JoinHostPort(c.host, strconv.Itoa(c.config.Port)), Path: path, RawQuery: query.Encode()}
	if c.secure || access.certificate != nil {
		target.Scheme = "https"
	}
	request, err := http.NewRequestWithContext(ctx, method, target.String(), body)
	if err != nil {
		return nil, fmt.Errorf("%q is not a host name or address", c.config.Host)
	}
	request.Header.Set(api.NameHeader, api.Printable(c.config.Name))
	if access.token != "" {
		request.Header.Set("Authorization", "Bearer "+access.token)
	}
	if path == api.PathSend {
		request.Header.Set("Content-Type", "text/plain")
	} else if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	// Unlike an http.Client, the transport follows no redirect.
	reply, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, c.unreachable(ctx, err)
	}
	if reply.StatusCode != http.StatusOK {
		defer func() { _ = reply.Body.Close() }()
		return nil, c.refusal(reply, access)
	}
	return reply, nil
}

// maxRefusalSize is room for the compile errors of large sources.
const maxRefusalSize = 256 << 20

func (c *Client) refusal(reply *http.Response, access access) error {
	refusal := &api.Error{Status: reply.StatusCode}
	if json.NewDecoder(io.LimitReader(reply.Body, maxRefusalSize)).Decode(refusal) != nil || refusal.Message == "" {
		return &ConnectionError{fmt.Sprintf("what listens on %s answered %q, not as a weir correlator does; "+
			"check the port, and put https:// before the host if it serves TLS", c.Address(), reply.Status), nil}
	}
	if reply.StatusCode == http.StatusUnauthorized {
		refusal.Message = access.explainRefusal(c.Address())
	}
	return refusal
}

// read makes a request and returns the whole reply.
func (c *Client) read(ctx context.Context, method, path string, query url.Values, body io.Reader) ([]byte, error) {
	reply, err := c.open(ctx, method, path, query, body)
	if err != nil {
		return nil, err
	}
	defer func() { _ = reply.Body.Close() }()
	data, err := io.ReadAll(reply.Body)
	if err != nil {
		return nil, c.broken(ctx, err)
	}
	return data, nil
}

func (c *Client) post(ctx context.Context, path string, request any) error {
	body, err := json.Marshal(request)
	if err == nil {
		_, err = c.read(ctx, http.MethodPost, path, nil, bytes.NewReader(body))
	}
	return err
}

func get[T any](ctx context.Context, c *Client, path string) (report T, err error) {
	data, err := c.read(ctx, http.MethodGet, path, nil, nil)
	if err == nil && json.Unmarshal(data, &report) != nil {
		err = &ConnectionError{fmt.Sprintf("what listens on %s is not a weir correlator; check the port", c.Address()), nil}
	}
	return report, err
}

// ConnectionError means that the correlator could not be reached, or that the connection to it was lost.
type ConnectionError struct {
	message string
	cause   error
}

func (e *ConnectionError) Error() string { return e.message }
func (e *ConnectionError) Unwrap() error { return e.cause }

// IsConnectionError reports whether err is or wraps a *ConnectionError.
func IsConnectionError(err error) bool {
	_, ok := errors.AsType[*ConnectionError](err)
	return ok
}
