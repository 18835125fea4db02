package stdlib

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/weir-epl/weir/vm/plugin"
)

// HTTPClientService names the *HTTPCalls that the embedder serves. Register it before a snapshot is restored.
const HTTPClientService = "stdlib.httpClient"

// A call is answered by an event of HTTPAnswerType on its own channel, and then closed by one with the same id on
// HTTPAnsweredChannel.
const (
	HTTPAnswerType      = "com.softwareag.connectivity.httpclient._Answer"
	HTTPAnsweredChannel = "com.softwareag.connectivity.httpclient"
)

// The limits on the requests that are open: how many, the size of each, and of all.
const maxOpenCalls, maxCallSize, maxOpenSize = 10_000, 16 << 20, 256 << 20

// HTTPCall is a request that a program has made. None of it has been checked.
type HTTPCall struct {
	ID      int64             `json:"id"`
	Channel string            `json:"channel"`
	Host    string            `json:"host"`
	Port    int64             `json:"port"`
	Options map[string]string `json:"options"` // of its HttpTransport
	Method  string            `json:"method"`
	Path    string            `json:"path"`
	Query   map[string]string `json:"query"`
	Headers map[string]string `json:"headers"`
	Cookies map[string]string `json:"cookies"`
	Body    string            `json:"body"`
	// Calls with the same Key are made in order. One with Flush waits for all before it, and all after it for it.
	Key   string `json:"key"`
	Flush bool   `json:"flush"`
}

// HTTPCalls holds the requests that are open. They are part of the correlator's state: a replay opens and closes
// them again, so whoever starts to Take after it gets only those that were never answered. The zero HTTPCalls is
// ready to register, and safe for concurrent use.
type HTTPCalls struct {
	mu     sync.Mutex
	open   map[int64]*openCall
	size   int
	opened int64
	fresh  map[int64]*openCall // those not yet taken
	wake   chan struct{}       // closed when there is one
}

type openCall struct {
	HTTPCall
	text  string
	order int64
}

func inOrder(calls map[int64]*openCall) []*openCall {
	return slices.SortedFunc(maps.Values(calls), func(a, b *openCall) int { return cmp.Compare(a.order, b.order) })
}

// Take returns the open calls that it has not returned before, in order. It waits for one until ctx ends.
func (c *HTTPCalls) Take(ctx context.Context) (calls []HTTPCall) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.fresh) == 0 && ctx.Err() == nil {
		wake := make(chan struct{})
		c.wake = wake
		c.mu.Unlock()
		select {
		case <-wake:
		case <-ctx.Done():
		}
		c.mu.Lock()
	}
	for _, call := range inOrder(c.fresh) {
		calls = append(calls, call.HTTPCall)
	}
	clear(c.fresh)
	return calls
}

func (c *HTTPCalls) add(text string) error {
	call := &openCall{text: text}
	if len(text) > maxCallSize {
		return errors.New("the request is larger than the limit of 16 MiB")
	}
	if err := json.Unmarshal([]byte(text), &call.HTTPCall); err != nil {
		return err
	}
	c.Forget(call.ID)
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.open) >= maxOpenCalls || c.size+len(text) > maxOpenSize {
		return fmt.Errorf("too many HTTP requests await a response: the limit is %d, or 256 MiB of them", maxOpenCalls)
	}
	if c.open == nil {
		c.open, c.fresh = map[int64]*openCall{}, map[int64]*openCall{}
	}
	c.opened++
	call.order, c.size = c.opened, c.size+len(text)
	c.open[call.ID], c.fresh[call.ID] = call, call
	if c.wake != nil {
		close(c.wake)
		c.wake = nil
	}
	return nil
}

// Forget closes a call.
func (c *HTTPCalls) Forget(id int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if call := c.open[id]; call != nil {
		c.size -= len(call.text)
		delete(c.open, id)
		delete(c.fresh, id)
	}
}

// Save implements plugin.Saver.
func (c *HTTPCalls) Save() ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var texts []string
	for _, call := range inOrder(c.open) {
		texts = append(texts, call.text)
	}
	return json.Marshal(texts)
}

// Restore implements plugin.Saver.
func (c *HTTPCalls) Restore(saved []byte) error {
	var texts []string
	err := json.Unmarshal(saved, &texts)
	for i := 0; i < len(texts) && err == nil; i++ {
		err = c.add(texts[i])
	}
	return err
}

func httpClientPlugin(p *plugin.Plugin) *plugin.Plugin {
	p.State(func(host plugin.Host) any { return storeOf[HTTPCalls](host, HTTPClientService) })
	p.Func("open", func(call *plugin.Call, text string) error {
		host := call.Host()
		if host.Observe("httpClient", func() string { return strconv.FormatBool(host.Service(HTTPClientService) != nil) }) != "true" {
			return errors.New("HTTP requests need weir serve, with the host listed under connections.httpClient.allow in its configuration")
		}
		return call.State().(*HTTPCalls).add(text)
	}, plugin.Repeatable)
	return p.Func("close", func(call *plugin.Call, id int64) { call.State().(*HTTPCalls).Forget(id) }, plugin.Repeatable)
}
