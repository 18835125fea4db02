// Package httpclient carries out the requests that programs make through com.softwareag.connectivity.httpclient.
// It reaches only the origins that the configuration allows, and never through a proxy.
package httpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/connect"
	"github.com/weir-epl/weir/stdlib"
)

const (
	defaultTimeoutSecs   = 30.0
	defaultMaxResponseKB = 1024
	maxHeaderSize        = 64 << 10
	maxRedirects         = 10
)

type client struct {
	calls     *stdlib.HTTPCalls
	allowed   map[string]bool // by origin
	timeout   time.Duration
	maxSize   int64
	transport *http.Transport

	seed  maphash.Seed
	lanes map[string]*[maxClients]chan struct{} // by origin, each lane's last request, closed once it is answered
}

// New returns the transport that serves calls, which is the correlator's stdlib.HTTPClientService.
func New(settings *config.HTTPClient, calls *stdlib.HTTPCalls) (connect.Transport, error) {
	secure, err := settings.TLS.Load()
	if err != nil {
		return nil, err
	}
	c := &client{
		calls: calls, allowed: map[string]bool{}, seed: maphash.MakeSeed(), lanes: map[string]*[maxClients]chan struct{}{},
		timeout: config.Duration(cmp.Or(settings.TimeoutSecs, defaultTimeoutSecs)),
		maxSize: int64(cmp.Or(settings.MaxResponseKB, defaultMaxResponseKB)) << 10,
		transport: &http.Transport{
			TLSClientConfig: secure, MaxResponseHeaderBytes: maxHeaderSize, MaxIdleConnsPerHost: maxClients, IdleConnTimeout: time.Minute,
		},
	}
	for _, text := range settings.Allow {
		u, err := config.ParseOrigin(text, "http", "https")
		if err != nil {
			return nil, err
		}
		c.allowed[originOf(u)] = true
	}
	return c, nil
}

func defaultPort(scheme string) string {
	if scheme == "https" {
		return "443"
	}
	return "80"
}

func originOf(u *url.URL) string {
	return u.Scheme + "://" + net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), defaultPort(u.Scheme)))
}

// failure is why a request has no response, with the status that the program is shown.
type failure struct {
	status int
	error
}

func (c *client) admit(u *url.URL) error {
	if origin := originOf(u); !c.allowed[origin] {
		return failure{http.StatusForbidden, fmt.Errorf("%.300s is not listed under connections.httpClient.allow", origin)}
	}
	return nil
}

func (c *client) Run(ctx context.Context, link *connect.Link) error {
	defer c.transport.CloseIdleConnections()
	var requests sync.WaitGroup
	defer requests.Wait()
	link.Up()
	for last := false; !last; {
		last = ctx.Err() != nil
		for _, call := range c.calls.Take(ctx) {
			r, err := c.prepare(call)
			if err != nil {
				requests.Go(func() { c.answer(link, call, answer{}, err) })
				continue
			}
			earlier, done := c.enqueue(r, call)
			requests.Go(func() {
				defer close(done)
				for _, before := range earlier {
					<-before
				}
				a, err := c.perform(link.Alive(), r)
				c.answer(link, call, a, err)
			})
		}
	}
	return nil
}

// enqueue puts a request at the end of one of its origin's lanes, or of all if it flushes.
func (c *client) enqueue(r *request, call stdlib.HTTPCall) (earlier []chan struct{}, done chan struct{}) {
	origin := originOf(r.URL)
	if c.lanes[origin] == nil {
		c.lanes[origin] = new([maxClients]chan struct{})
	}
	lanes, pick := c.lanes[origin][:], uint64(call.ID)
	if call.Key != "" {
		pick = maphash.String(c.seed, call.Key)
	}
	if !call.Flush {
		lanes = lanes[pick%uint64(r.clients):][:1]
	}
	done = make(chan struct{})
	for i, last := range lanes {
		if lanes[i] = done; last != nil {
			earlier = append(earlier, last)
		}
	}
	return earlier, done
}

// answer is a response, as the library's EPL reads it.
type answer struct {
	Status  int               `json:"status"`
	Message string            `json:"message"`
	Headers map[string]string `json:"headers,omitempty"`
	Cookies map[string]string `json:"cookies,omitempty"`
	body    string
}

func (c *client) perform(ctx context.Context, r *request) (answer, error) {
	timeout := min(cmp.Or(r.timeout, c.timeout), c.timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, failure{http.StatusGatewayTimeout, fmt.Errorf("no response came within %s", timeout)})
	defer cancel()
	sender := http.Client{Transport: c.transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		switch {
		case !r.followsRedirects:
			return http.ErrUseLastResponse
		case len(via) > maxRedirects:
			return fmt.Errorf("there were more than %d redirects", maxRedirects)
		case originOf(next.URL) != originOf(r.URL): // any header can hold a secret
			next.Header = http.Header{"Content-Type": next.Header["Content-Type"]}
		}
		return c.admit(next.URL)
	}}
	response, err := sender.Do(r.WithContext(ctx))
	if wrapped, ok := errors.AsType[*url.Error](err); ok { // so can the URL that it quotes
		return answer{}, cmp.Or(context.Cause(ctx), wrapped.Err)
	} else if err != nil {
		return answer{}, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, c.maxSize+1))
	if err != nil {
		return answer{}, cmp.Or(context.Cause(ctx), err)
	}
	if int64(len(body)) > c.maxSize {
		return answer{}, fmt.Errorf("the response is larger than connections.httpClient.maxResponseKB, which is %d", c.maxSize>>10)
	}
	a := answer{Status: response.StatusCode, Headers: map[string]string{}, Cookies: map[string]string{}}
	_, a.Message, _ = strings.Cut(response.Status, " ")
	a.body = strings.ReplaceAll(strings.ToValidUTF8(string(body), "\uFFFD"), "\x00", "\uFFFD") // as EPL's strings must be
	for name, values := range response.Header {
		a.Headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	for _, cookie := range response.Cookies() {
		a.Cookies[cookie.Name] = cookie.Value
	}
	return a, nil
}

// answer gives the outcome to the program as ordinary input, which a journal records.
func (c *client) answer(link *connect.Link, call stdlib.HTTPCall, a answer, err error) {
	if link.Alive().Err() != nil { // the request stays open, for a recovery to repeat
		return
	}
	if err != nil {
		known, _ := errors.AsType[failure](err)
		a = answer{Status: cmp.Or(known.status, http.StatusBadGateway), Message: err.Error()}
		link.Fail(err)
		link.Logf(correlator.Warn, "a request to %.300s failed: %v", call.Host, err)
	} else {
		link.Count(1, len(call.Body)+len(a.body))
	}
	if err := deliver(link, call, a); err != nil && !errors.Is(err, correlator.ErrClosed) {
		link.Fail(err)
		link.Logf(correlator.Warn, "dropped the response from %.300s: %v", call.Host, err)
		c.calls.Forget(call.ID)
	}
}

func deliver(link *connect.Link, call stdlib.HTTPCall, a answer) error {
	head, err := json.Marshal(a)
	if err != nil {
		return err
	}
	event, err := link.Engine().NewEvent(stdlib.HTTPAnswerType)
	if err != nil {
		return err
	}
	batch := correlator.Batch{Port: link.Port()}
	event.SetInt(event.FieldIndex("id"), call.ID)
	closing := event.Clone()
	event.SetStr(event.FieldIndex("head"), string(head))
	event.SetStr(event.FieldIndex("body"), a.body)
	batch.Add(call.Channel, event)
	batch.Add(stdlib.HTTPAnsweredChannel, closing)
	return link.Engine().SendBatch(link.Alive(), &batch)
}
