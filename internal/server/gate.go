package server

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"github.com/weir-epl/weir/internal/api"
)

var (
	errShuttingDown = &api.Error{Status: http.StatusServiceUnavailable, Message: "the correlator is shutting down"}
	errCutShort     = errors.New("the correlator stopped before its queues had drained, so events may be missing")
)

// gate admits one kind of work until the shutdown, which can then wait for what it has admitted.
type gate struct {
	open   context.Context // ends when the work is to end
	cancel context.CancelCauseFunc

	mu     sync.Mutex
	inside int
	empty  chan struct{} // closed once the gate is shut and all have left
}

func (g *gate) init() {
	g.open, g.cancel = context.WithCancelCause(context.Background())
	g.empty = make(chan struct{})
}

// enter must be matched by leave, unless it fails.
func (g *gate) enter() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open.Err() != nil {
		return errShuttingDown
	}
	g.inside++
	return nil
}

func (g *gate) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.inside--; g.inside == 0 && g.open.Err() != nil {
		close(g.empty)
	}
}

// spawn runs fn inside the gate, on a goroutine of its own.
func (g *gate) spawn(fn func()) error {
	err := g.enter()
	if err == nil {
		go func() {
			defer g.leave()
			fn()
		}()
	}
	return err
}

// shut tells those inside to leave. It is called once.
func (g *gate) shut(why error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.cancel(why); g.inside == 0 {
		close(g.empty)
	}
}

// close shuts the gate, and waits until all have left.
func (g *gate) close(ctx context.Context) error {
	g.shut(errShuttingDown)
	select {
	case <-g.empty:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
