package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
)

// Attached returns a backend that drives a live correlator. The caller keeps the client.
func Attached(c *client.Client) Backend {
	return &attached{
		client: c, id: fmt.Sprintf("%s%012x", sessionPrefix, rand.Uint64()>>16),
		marks: make(chan string, 1), ended: make(chan struct{}),
	}
}

type attached struct {
	client *client.Client
	id     string

	flushes int
	marks   chan string // holds the latest of this session's marks to come back
	hangUp  context.CancelFunc
	ended   chan struct{} // closed after the last notice
}

var errStopped = errors.New("the correlator has shut down")

func (a *attached) follow(show func(api.Notice), lost func(error)) error {
	ctx, cancel := context.WithCancel(context.Background())
	follower, err := a.client.Follow(ctx, true)
	if err != nil {
		cancel()
		return err
	}
	a.hangUp = cancel
	go func() {
		defer close(a.ended)
		err := a.relay(follower, show)
		_ = follower.Close()
		if errors.Is(err, io.EOF) {
			err = errStopped
		}
		if ctx.Err() == nil {
			lost(err)
		}
	}()
	return nil
}

func (a *attached) relay(from *client.Follower, show func(api.Notice)) error {
	for {
		switch n, err := from.Next(); {
		case err != nil:
			return err
		case n.Kind != api.NoticeMark:
			show(n)
		case strings.HasPrefix(n.Text, a.id):
			select {
			case <-a.marks: // of a wait that was given up
			default:
			}
			a.marks <- n.Text
		}
	}
}

func (a *attached) close() {
	a.hangUp()
	<-a.ended
}

func (a *attached) outlivesSession() bool { return true }
func (a *attached) name() string          { return a.id }

func (a *attached) inject(ctx context.Context, replace bool, sources ...correlator.Source) error {
	if replace {
		return a.client.Replace(ctx, sources...)
	}
	return a.client.Inject(ctx, sources...)
}

func (a *attached) delete(ctx context.Context, d correlator.Deletion) error {
	return a.client.Delete(ctx, api.Deletion(d))
}

func (a *attached) send(ctx context.Context, lines io.Reader, rejected func(api.Rejection)) error {
	_, err := a.client.Send(ctx, "the events", lines, client.SendOptions{
		IgnoreBatches: true, Rejected: func(_ string, r api.Rejection) { rejected(r) },
	})
	return err
}

func (a *attached) settle(ctx context.Context) error {
	a.flushes++
	mark := fmt.Sprintf("%s %d", a.id, a.flushes)
	if err := a.client.Flush(ctx, api.Flush{Mark: mark}); err != nil {
		return err
	}
	for {
		select {
		case arrived := <-a.marks:
			if arrived == mark {
				return nil
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// stuck spares all but the entry's own monitors, since others depend on this correlator.
func (a *attached) stuck(loading []string) []string { return loading }

func (a *attached) inspect(ctx context.Context) (correlator.Inventory, error) {
	from, err := a.client.Inspect(ctx)
	held := correlator.Inventory{Aggregates: from.Aggregates}
	for _, m := range from.Monitors {
		held.Monitors = append(held.Monitors, correlator.MonitorInfo(m))
	}
	for _, t := range from.EventTypes {
		info := correlator.EventTypeInfo{Name: t.Name, File: t.File}
		for _, f := range t.Fields {
			info.Fields = append(info.Fields, correlator.FieldInfo(f))
		}
		held.EventTypes = append(held.EventTypes, info)
	}
	for _, c := range from.Contexts {
		held.Contexts = append(held.Contexts, correlator.ContextInfo(c))
	}
	for _, l := range from.Listeners {
		held.Listeners = append(held.Listeners, correlator.ListenerInfo(l))
	}
	return held, err
}

func (a *attached) status(ctx context.Context) (reading, error) {
	n, err := a.client.Status(ctx)
	return reading{n.Time, n.Monitors, n.Instances, n.Contexts, n.Listeners, n.Timers, n.Received, n.Routed, n.Uncaught}, err
}

func (a *attached) trace(ctx context.Context, on bool) error {
	return a.client.ChangeLogging(ctx, api.LoggingChange{Trace: &on})
}

func (a *attached) changeProfile(ctx context.Context, action string) error {
	return a.client.ChangeProfile(ctx, api.ProfileChange{Action: action})
}

func (a *attached) profile(ctx context.Context, format string) ([]byte, error) {
	return a.client.Profile(ctx, format)
}
