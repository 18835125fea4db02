package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/eventio"
	"github.com/weir-epl/weir/profiler"
	"github.com/weir-epl/weir/stdlib"
)

const (
	// allChannels is the name that subscribes to every channel.
	allChannels = correlator.DefaultChannel
	// The pause before a link tries again doubles between these.
	minRetry, maxRetry = 50 * time.Millisecond, time.Second
	// firstAttemptWait is how long Connect holds up the program that calls it.
	firstAttemptWait = 2 * time.Second
)

// feedKey is one channel of one source.
type feedKey struct {
	host    string
	port    int
	channel string
}

// links records which link brings each channel. Adding or dropping a channel never reopens the stream that brings
// others, which would lose or repeat their events.
type links struct {
	mu     sync.Mutex
	owners atomic.Pointer[map[feedKey]*link] // replaced, never changed in place
}

// link is one stream from a source. It keeps the order of events across its channels.
type link struct {
	api.Link
	patient   bool // it keeps trying even if the first attempt fails
	end       context.CancelFunc
	attempted chan struct{} // closed after the first attempt, once firstErr is set
	firstErr  error
	connected atomic.Bool
}

func keyOf(l api.Link, channel string) feedKey { return feedKey{api.Pinned(l.Host), l.Port, channel} }

func (ls *links) current() map[feedKey]*link {
	if owners := ls.owners.Load(); owners != nil {
		return *owners
	}
	return nil
}

func (ls *links) owner(key feedKey) *link {
	owners := ls.current()
	if l := owners[key]; l != nil {
		return l
	}
	key.channel = allChannels
	return owners[key]
}

// add gives a link those of its channels that no other brings.
func (ls *links) add(l *link) error {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	owners, wanted := map[feedKey]*link{}, l.Channels
	maps.Copy(owners, ls.current())
	l.Channels = nil
	for _, channel := range wanted {
		key := keyOf(l.Link, channel)
		if other := ls.owner(key); other == nil {
			owners[key], l.Channels = l, append(l.Channels, channel)
		} else if other.Parallel != l.Parallel {
			return fmt.Errorf("channel %q of that correlator is already connected in the other mode; disconnect it first", channel)
		}
	}
	ls.owners.Store(&owners)
	return nil
}

// remove drops channels, ends the links that are left with none, and reports whether it dropped any.
func (ls *links) remove(doomed func(feedKey, *link) bool) bool {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	before := ls.current()
	owners, kept := map[feedKey]*link{}, map[*link]bool{}
	for key, l := range before {
		if !doomed(key, l) {
			owners[key], kept[l] = l, true
		}
	}
	ls.owners.Store(&owners)
	for _, l := range before {
		if !kept[l] {
			l.end()
		}
	}
	return len(owners) < len(before)
}

func (ls *links) channelsOf(l *link) (channels []string) {
	for key, owner := range ls.current() {
		if owner == l {
			channels = append(channels, key.channel)
		}
	}
	slices.Sort(channels)
	return channels
}

func (ls *links) list() []api.LinkStatus {
	list, seen := []api.LinkStatus{}, map[*link]bool{}
	for _, l := range ls.current() {
		if status := (api.LinkStatus{Link: l.Link, Connected: l.connected.Load()}); !seen[l] {
			seen[l], status.Token, status.Channels = true, "", ls.channelsOf(l)
			list = append(list, status)
		}
	}
	slices.SortFunc(list, func(a, b api.LinkStatus) int {
		return cmp.Or(cmp.Compare(a.Host, b.Host), cmp.Compare(a.Port, b.Port), slices.Compare(a.Channels, b.Channels))
	})
	return list
}

func withDefaults(l api.Link) api.Link {
	l.Host, l.Port = cmp.Or(l.Host, "localhost"), cmp.Or(l.Port, api.DefaultPort)
	return l
}

func linkOf(c stdlib.Connection) api.Link {
	return api.Link{Host: c.Host, Port: c.Port, Channels: c.Channels, Parallel: c.Parallel, DropIfSlow: c.DisconnectIfSlow}
}

// Connect makes the correlator receive from another. If that is running, it has subscribed by the time Connect
// returns. If not, the log says so and the link keeps trying.
func (s *Server) Connect(c stdlib.Connection) error {
	l, err := s.startLink(linkOf(c), true)
	if err != nil {
		return err
	}
	select {
	case <-l.attempted:
	case <-time.After(firstAttemptWait):
	}
	return nil
}

// Disconnect drops the channels, or all from that source if none is named. They need not be connected.
func (s *Server) Disconnect(c stdlib.Connection) error {
	s.dropChannels(linkOf(c))
	return nil
}

func (s *Server) connect(r *http.Request, request api.Link) error {
	l, err := s.startLink(request, false)
	if err != nil {
		return err
	}
	select {
	case <-l.attempted:
		err = l.firstErr
	case <-r.Context().Done():
		err = r.Context().Err()
	}
	if err != nil {
		s.links.remove(func(_ feedKey, owner *link) bool { return owner == l })
		return refuse(http.StatusBadGateway, "the target cannot connect to the source: %v", err)
	}
	return nil
}

func (s *Server) disconnect(_ *http.Request, request api.Link) error {
	if request = withDefaults(request); !s.dropChannels(request) {
		return fmt.Errorf("no such link from %s port %d is connected; see the list of connections", request.Host, request.Port)
	}
	return nil
}

func (s *Server) dropChannels(request api.Link) bool {
	request = withDefaults(request)
	return s.links.remove(func(key feedKey, _ *link) bool {
		return key == keyOf(request, key.channel) && (len(request.Channels) == 0 || slices.Contains(request.Channels, key.channel))
	})
}

func (s *Server) startLink(request api.Link, patient bool) (*link, error) {
	if request = withDefaults(request); request.Port < 0 || request.Port > 65535 {
		return nil, fmt.Errorf("the source's port must be from 1 to 65535, not %d", request.Port)
	}
	if len(request.Channels) == 0 || slices.Contains(request.Channels, allChannels) {
		request.Channels = []string{allChannels}
	}
	ctx, end := context.WithCancel(s.intake.open)
	l := &link{Link: request, patient: patient, end: end, attempted: make(chan struct{})}
	err := s.links.add(l)
	if err != nil || len(l.Channels) == 0 {
		end()
		close(l.attempted)
		return l, err
	}
	return l, s.intake.spawn(func() { s.maintain(ctx, l) })
}

// maintain keeps a link connected until it is ended. What the source outputs while it is down is not received.
func (s *Server) maintain(ctx context.Context, l *link) {
	source := client.New(client.Config{Host: l.Host, Port: l.Port, Token: l.Token, Name: s.config.Identity.Name})
	defer source.Close()
	who := "the correlator on " + api.Printable(source.Address())
	for first, pause := true, minRetry; ; first, pause = false, min(2*pause, maxRetry) {
		events, err := source.Receive(ctx, client.Subscription{Channels: s.links.channelsOf(l), DropIfSlow: l.DropIfSlow})
		if l.connected.Store(err == nil); err == nil {
			s.logf(correlator.Info, "Connected to %s, to receive its events", who)
		}
		if first {
			l.firstErr = err
			if close(l.attempted); err != nil && !l.patient {
				return
			}
		}
		if err == nil {
			err, pause = s.relay(l, who, events), minRetry/2
		}
		switch wasConnected := l.connected.Swap(false); {
		case ctx.Err() != nil && wasConnected:
			s.logf(correlator.Info, "Disconnected from %s", who)
		case ctx.Err() == nil && (wasConnected || first):
			s.logf(correlator.Warn, "Not receiving from %s, and will keep trying: %v", who, err)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

func (s *Server) relay(l *link, who string, events *client.Stream) error {
	defer func() { _ = events.Close() }()
	key := keyOf(l.Link, "")
	in := intake{s: s, ctx: s.background.open, source: events, who: who, rejected: func(api.Rejection) {}}
	in.node = profiler.Node{Type: "Connection", Instance: who}
	in.channel = func(line *eventio.Line) (channel string, wanted bool) {
		if key.channel = line.Channel; l.Parallel {
			channel = line.Channel
		}
		return channel, s.links.owner(key) == l
	}
	return cmp.Or(in.run(), errors.New("it has shut down"))
}
