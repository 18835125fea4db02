package server

import (
	"bytes"
	"net/http"
	"sync"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
)

const (
	// maxBacklog is how many bytes of notices a follower can be behind before it misses some.
	maxBacklog = 16 << 20
	// noticeSize is about what a notice takes beside its text.
	noticeSize = 128
)

// Feed shows followers what a correlator prints and logs. Its methods never wait for them, and are safe for
// concurrent use. The zero Feed is ready, so it can be made before the correlator whose callbacks use it.
type Feed struct {
	mu        sync.Mutex
	followers map[*follower]bool
}

// Print passes on the line of a print statement.
func (f *Feed) Print(line string) { f.publish(api.Notice{Kind: api.NoticePrint, Text: line}) }

// Log passes on an entry of the log.
func (f *Feed) Log(e correlator.LogEntry) {
	f.publish(api.Notice{Kind: api.NoticeLog, Level: e.Level.String(), Monitor: e.Monitor, Instance: e.Instance, Text: e.Text})
}

func (f *Feed) publish(n api.Notice) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for to := range f.followers {
		to.add(n)
	}
}

func (f *Feed) join(to *follower) (leave func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.followers == nil {
		f.followers = map[*follower]bool{}
	}
	f.followers[to] = true
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.followers, to)
	}
}

type follower struct {
	ready chan struct{}

	mu      sync.Mutex
	backlog []api.Notice
	size    int
}

// add lets marks past the bound, up to twice it, since somebody waits for each.
func (f *follower) add(n api.Notice) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch last := len(f.backlog) - 1; {
	case f.size < maxBacklog, n.Kind == api.NoticeMark && f.size < 2*maxBacklog:
		f.backlog, f.size = append(f.backlog, n), f.size+noticeSize+len(n.Text)
	case f.backlog[last].Kind == api.NoticeLost:
		f.backlog[last].Lost++
	default:
		f.backlog = append(f.backlog, api.Notice{Kind: api.NoticeLost, Lost: 1})
	}
	select {
	case f.ready <- struct{}{}:
	default:
	}
}

func (f *follower) writeTo(to stream) error {
	f.mu.Lock()
	backlog := f.backlog
	f.backlog, f.size = nil, 0
	f.mu.Unlock()
	var lines bytes.Buffer
	encoder := newEncoder(&lines)
	for _, n := range backlog {
		if err := encoder.Encode(n); err != nil {
			return err
		}
	}
	return to.write(lines.Bytes())
}

func (s *Server) follow(w http.ResponseWriter, r *http.Request) error {
	query, err := parameters(r, "events")
	if err != nil {
		return err
	}
	var events bool
	if err := switches(query, map[string]*bool{"events": &events}); err != nil {
		return err
	}
	if s.outflow.open.Err() != nil { // a shutdown does not wait for followers as it does for receivers
		return errShuttingDown
	}
	f := &follower{ready: make(chan struct{}, 1)}
	defer s.config.Feed.join(f)()
	if events {
		defer s.engine.Subscribe(func(o correlator.Output) {
			f.add(api.Notice{Kind: api.NoticeEvent, Channel: o.Channel, Text: string(o.AppendText(nil)), Heard: o.Heard})
		}).Close()
	}
	to := startStream(w, "application/x-ndjson")
	for ended := false; !ended; {
		select {
		case <-f.ready:
		case <-r.Context().Done():
			return nil
		case <-s.outflow.open.Done():
			ended = true
			endStream(w, s.outflowFault())
		}
		ended = f.writeTo(to) != nil || ended
	}
	return nil
}
