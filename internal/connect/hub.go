// Package connect runs a server's sources and sinks. docs/connections.md says what they promise.
//
// A Transport, of which each subpackage has some, knows one protocol. The Link that it is given does all that they
// share: decoding, making input safe, keeping output until it is confirmed, setting bad messages aside, counting
// and trying again.
package connect

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
)

// Transport carries the events of one source or sink.
type Transport interface {
	// Run makes one connection, and uses it until it fails, the work is finished, or ctx ends. After an error it is
	// called again. A source first finishes with what it has in hand.
	Run(ctx context.Context, link *Link) error
}

// Handler is a Transport that is reached through the server's port.
type Handler interface {
	Transport
	// Serve returns an error only if it has written nothing.
	Serve(w http.ResponseWriter, r *http.Request, link *Link) error
}

// Spec describes a connection to a Hub.
type Spec struct {
	Name, Kind string
	Role       api.Role
	Transport  Transport
	// Channels are those that a sink takes, or that a source feeds.
	Channels       []string
	DeadLetterFile string
	// Unasked marks one that the configuration does not mention. It is reported only once it has failed.
	Unasked bool
}

// Hub holds the connections of one correlator. The zero Hub has none, and is ready for Report, Drain and Close.
type Hub struct {
	engine *correlator.Correlator
	ledger Ledger
	log    func(correlator.LogEntry)
	alive  context.Context // ends when work in hand is to be given up
	cut    context.CancelFunc

	mu    sync.Mutex
	links []*Link
}

// Open sets the connections up and starts the sinks, so that they miss no output of the initialization.
func (h *Hub) Open(engine *correlator.Correlator, ledger Ledger, log func(correlator.LogEntry), specs []Spec) {
	h.engine, h.ledger, h.log = engine, ledger, log
	h.alive, h.cut = context.WithCancel(context.Background())
	for _, spec := range specs {
		l := newLink(h, spec)
		if _, served := spec.Transport.(Handler); spec.Role == api.SinkRole && !served {
			l.feed = ledger.Resume(spec.Name, spec.Channels)
		}
		h.mu.Lock()
		h.links = append(h.links, l)
		h.mu.Unlock()
		if spec.Role == api.SinkRole {
			l.start()
		}
	}
}

func (h *Hub) all() []*Link {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.links
}

// Start starts the rest, once the programs are ready for input.
func (h *Hub) Start() {
	for _, l := range h.all() {
		l.start()
	}
}

// Drain ends the connections of one role, when they have finished what they have in hand.
func (h *Hub) Drain(ctx context.Context, role api.Role) error {
	var ending []*Link
	for _, l := range h.all() {
		if l.Role == role {
			l.finish()
			ending = append(ending, l)
		}
	}
	for _, l := range ending {
		select {
		case <-l.done:
		case <-ctx.Done():
			return fmt.Errorf("connection %s had not finished: %w", l.Name, ctx.Err())
		}
	}
	return nil
}

// Close ends all connections at once. Close the correlator first, as one may be waiting inside it.
func (h *Hub) Close() {
	links := h.all()
	for _, l := range links {
		l.finish()
	}
	for _, l := range links {
		h.cut()
		<-l.done
	}
}

// Report describes the connections, in the order in which they were given.
func (h *Hub) Report() (list []api.Endpoint) {
	for _, l := range h.all() {
		if e := l.report(); !l.Unasked || e.Errors > 0 {
			list = append(list, e)
		}
	}
	return list
}

// Serve hands a request to the Handler with this role and name.
func (h *Hub) Serve(w http.ResponseWriter, r *http.Request, role api.Role, name string) error {
	for _, l := range h.all() {
		if handler, ok := l.Transport.(Handler); ok && l.Role == role && l.Name == name {
			if !l.enter() {
				return correlator.ErrClosed
			}
			defer l.workers.Done()
			return handler.Serve(w, r, l)
		}
	}
	return &api.Error{Status: http.StatusNotFound, Message: fmt.Sprintf("the configuration has no http %s named %.100q", role, name)}
}
