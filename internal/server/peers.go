package server

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
)

// peer is one connection. It counts as a sender from its first events until it closes, so a client that sends in
// many requests is logged once.
type peer struct {
	id      int64
	address string
	// These are guarded by peers.mu.
	sender string // its name, once it has sent
	fault  error  // why its latest stream of events broke
	active bool   // a request is being served
}

// describe names a sender or receiver as Apama's log does.
func (p *peer) describe(role, name string) string {
	return fmt.Sprintf(`External %s "%s" <client %d, connection %d, address %s>`, role, name, p.id, p.id, p.address)
}

type peers struct {
	mu     sync.Mutex
	lastID int64
	all    map[net.Conn]*peer
}

type peerKey struct{}

func (ps *peers) add(ctx context.Context, conn net.Conn) context.Context {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if ps.all == nil {
		ps.all = map[net.Conn]*peer{}
	}
	ps.lastID++
	ps.all[conn] = &peer{id: ps.lastID, address: conn.RemoteAddr().String()}
	return context.WithValue(ctx, peerKey{}, ps.all[conn])
}

func peerOf(r *http.Request) *peer { return r.Context().Value(peerKey{}).(*peer) }

func clientName(r *http.Request) string {
	return api.Printable(fmt.Sprintf("%.100s", cmp.Or(r.Header.Get(api.NameHeader), r.UserAgent(), "unnamed")))
}

// update changes a peer, and returns a copy of the result.
func (ps *peers) update(p *peer, change func()) peer {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	change()
	return *p
}

// senderArrived returns the description of a request's sender.
func (s *Server) senderArrived(r *http.Request) string {
	p, first := peerOf(r), false
	now := s.peers.update(p, func() { first, p.sender = p.sender == "", cmp.Or(p.sender, clientName(r)) })
	who := now.describe("sender", now.sender)
	if first {
		s.logf(correlator.Info, "%s connected: from %s", who, p.address)
	}
	return who
}

func (s *Server) connectionChanged(conn net.Conn, state http.ConnState) {
	ps := &s.peers
	ps.mu.Lock()
	p := *ps.all[conn]
	ps.mu.Unlock()
	if state == http.StateClosed && p.sender != "" {
		s.logDisconnection(p.describe("sender", p.sender), p.fault, "the connection was closed", "")
	}
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if ps.all[conn].active = state == http.StateActive; state == http.StateClosed {
		delete(ps.all, conn)
	}
}

func (s *Server) logDisconnection(who string, fault error, why, ending string) {
	if fault != nil {
		s.logf(correlator.Warn, "%s disconnected uncleanly: %v%s", who, fault, ending)
	} else {
		s.logf(correlator.Info, "%s disconnected cleanly: %s%s", who, why, ending)
	}
}

// awaitReplies waits until no request is being served, and every sender's leaving has been logged. It differs
// from http.Server.Shutdown in not waiting for a connection that has yet to make a request.
func (ps *peers) awaitReplies(ctx context.Context) {
	for ctx.Err() == nil && len(ps.matching(func(p *peer) bool { return p.active || p.sender != "" })) > 0 {
		time.Sleep(time.Millisecond)
	}
}

func (ps *peers) matching(wanted func(*peer) bool) (list []peer) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	for _, p := range ps.all {
		if wanted(p) {
			list = append(list, *p)
		}
	}
	slices.SortFunc(list, func(a, b peer) int { return cmp.Compare(a.id, b.id) })
	return list
}

func (ps *peers) senders() []api.Sender {
	return convert(ps.matching(func(p *peer) bool { return p.sender != "" }), func(p peer) api.Sender {
		return api.Sender{ID: p.id, Name: p.sender, Address: p.address}
	})
}
