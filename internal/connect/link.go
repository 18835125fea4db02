package connect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/profiler"
)

// Timeout is how long a broker has to accept a connection or answer a request.
const Timeout = 5 * time.Second

// The pause between attempts grows from the first of these to the second.
const firstPause, longestPause = 100 * time.Millisecond, 10 * time.Second

// Link is a transport's side of the correlator.
type Link struct {
	Spec
	hub  *Hub
	port *correlator.Port // its node in the graph
	feed Feed             // of a sink that is not a Handler
	held []Output         // taken from the feed, and not yet confirmed

	open     context.Context // ends when it is time to finish
	stop     context.CancelFunc
	starting sync.Once
	workers  sync.WaitGroup
	done     chan struct{}
	began    time.Time // the transport's latest Run

	events, bytes, errors, setAside atomic.Int64

	mu        sync.Mutex
	state     api.State
	lastError string
}

func newLink(h *Hub, spec Spec) *Link {
	l := &Link{Spec: spec, hub: h, state: api.Waiting, done: make(chan struct{})}
	l.open, l.stop = context.WithCancel(h.alive)
	if !spec.Unasked {
		l.port = h.engine.OpenPort(correlator.PortConfig{Node: l.node(), Sink: spec.Role == api.SinkRole, Channels: spec.Channels})
	}
	return l
}

func (l *Link) node() profiler.Node { return profiler.Node{Type: l.Kind, Instance: l.Name} }

// charge adds to the link's rows in the node logs.
func (l *Link) charge(op profiler.Operation, cost profiler.NodeCost) {
	if !l.Unasked {
		l.hub.engine.Timekeeper().Add(profiler.NodeEntry{Operation: op, Node: l.node()}, cost)
	}
}

// Worked notes that the link has been decoding or encoding events since the given time.
func (l *Link) Worked(since time.Time) {
	l.charge(profiler.Execute, profiler.NodeCost{Time: time.Since(since)})
}

func (l *Link) start() {
	l.starting.Do(func() {
		l.setState(api.Connecting)
		go func() {
			if l.keepRunning(); l.feed != nil {
				l.feed.Release()
			}
			l.setState(api.Finished)
			l.workers.Wait()
			l.charge(profiler.Execute, profiler.NodeCost{Entries: l.events.Load()})
			l.port.Close()
			close(l.done)
		}()
	})
}

func (l *Link) finish() {
	l.mu.Lock()
	l.stop()
	l.mu.Unlock()
	if l.feed != nil {
		l.feed.Close()
	}
	l.starting.Do(func() { close(l.done) })
}

// enter admits a request, unless the link is finishing.
func (l *Link) enter() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open.Err() != nil {
		return false
	}
	l.workers.Add(1)
	return true
}

func (l *Link) keepRunning() {
	ctx := l.open
	if l.feed != nil { // it ends with its feed
		ctx = l.hub.alive
	}
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = firstPause, longestPause
	var previous string
	for finishing := l.open.Done(); ; {
		l.began = time.Now()
		err := l.Transport.Run(ctx, l)
		if err == nil || ctx.Err() != nil {
			return
		}
		if time.Since(l.began) > longestPause {
			pauses.Reset()
		}
		l.Fail(err)
		if l.setState(api.Retrying) == api.Connected || err.Error() != previous {
			l.Logf(correlator.Warn, "%v; trying again", err)
		}
		previous = err.Error()
		select {
		case <-time.After(pauses.NextBackOff()):
		case <-finishing:
			finishing = nil
		case <-ctx.Done():
		}
		if ctx.Err() != nil || l.open.Err() != nil && !l.owesOutput() {
			return
		}
	}
}

// owesOutput reports whether a sink that is finishing has output that would otherwise be lost.
func (l *Link) owesOutput() bool {
	return l.feed != nil && !l.hub.ledger.Durable() && !errors.Is(l.hold(l.hub.alive), io.EOF)
}

func (l *Link) setState(to api.State) (was api.State) {
	l.mu.Lock()
	defer l.mu.Unlock()
	was, l.state = l.state, to
	return was
}

// Up notes that the connection has been made.
func (l *Link) Up() {
	l.setState(api.Connected)
	l.charge(profiler.PreExecute, profiler.NodeCost{Time: time.Since(l.began), Entries: 1})
	if !l.Unasked {
		l.Logf(correlator.Info, "connected")
	}
}

// Count notes events that have been carried.
func (l *Link) Count(events, bytes int) {
	l.events.Add(int64(events))
	l.bytes.Add(int64(bytes))
	if l.Role != api.SinkRole { // batches count their own events
		events = 0
	}
	l.port.Count(events, bytes)
}

// NewBatch starts some input from this source, as Ledger.NewBatch does.
func (l *Link) NewBatch(stream string) Batch { return l.hub.ledger.NewBatch(stream, l.port) }

// Port returns the link's node in the graph.
func (l *Link) Port() *correlator.Port { return l.port }

// Fail counts an error, and keeps it for inspection.
func (l *Link) Fail(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.errors.Add(1)
	l.lastError = err.Error()
}

// Logf writes a line that names the connection.
func (l *Link) Logf(level correlator.Level, format string, args ...any) {
	l.hub.log(correlator.LogEntry{Level: level, Text: "Connection " + l.Name + ": " + api.Printable(fmt.Sprintf(format, args...))})
}

// Engine returns the correlator.
func (l *Link) Engine() *correlator.Correlator { return l.hub.engine }

// Ledger returns what keeps the correlator's input and numbers its output.
func (l *Link) Ledger() Ledger { return l.hub.ledger }

// Finishing ends when the link is to take no more work.
func (l *Link) Finishing() context.Context { return l.open }

// Alive ends when even the work in hand is to be given up.
func (l *Link) Alive() context.Context { return l.hub.alive }

func (l *Link) report() api.Endpoint {
	l.mu.Lock()
	defer l.mu.Unlock()
	return api.Endpoint{
		Name: l.Name, Role: l.Role, Transport: l.Kind, State: l.state, Channels: append([]string{}, l.Channels...),
		Events: l.events.Load(), Bytes: l.bytes.Load(), Errors: l.errors.Load(), SetAside: l.setAside.Load(),
		LastError: l.lastError,
	}
}
