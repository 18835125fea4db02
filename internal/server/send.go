package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/eventio"
	"github.com/weir-epl/weir/profiler"
)

// How often a sender is checked for still being there: while it is held back, and once it has been cut off.
const probeInterval, lingerInterval = 250 * time.Millisecond, 5 * time.Millisecond

var errSenderGone = errors.New("the connection broke in the middle of a stream of events")

func (s *Server) send(w http.ResponseWriter, r *http.Request) error {
	query, err := parameters(r, append(api.ReadingParameters(), "channel", "sender", "line", "store")...)
	if err != nil {
		return err
	}
	reading, err := api.ParseReading(query)
	if err != nil {
		return err
	}
	again, err := s.resenderOf(w, query)
	if err != nil {
		return err
	}
	if err := s.intake.enter(); err != nil {
		return err
	}
	x, err := startExchange(w, r, s.intake.open)
	if err != nil {
		s.intake.leave()
		return err
	}
	result := s.takeEvents(r, x, query.Get("channel"), reading, again)
	if x.reply(api.SendReply{Result: &result}); result.Error != "" {
		x.linger()
		panic(http.ErrAbortHandler) // the one way to close a connection whose reply has begun
	}
	return nil
}

// takeEvents reads a sender's stream, and leaves the intake that the caller has entered.
func (s *Server) takeEvents(r *http.Request, x *exchange, fallback string, reading api.Reading, again *resender) api.SendResult {
	defer s.intake.leave()
	defer x.endWatch()
	defer again.sendReceipts(x)()
	in := intake{s: s, ctx: x.alive, source: x, reading: reading, again: again, who: s.senderArrived(r)}
	in.node = profiler.Node{Type: "Sender", Instance: clientName(r)}
	in.rejected = func(r api.Rejection) { x.reply(api.SendReply{Rejection: &r}) }
	in.channel = func(line *eventio.Line) (string, bool) {
		if line.HasChannel {
			return line.Channel, true
		}
		return fallback, true
	}
	if err, unsafe := in.run(), s.safe(x.alive); unsafe != nil {
		in.result.Error = unsafe.Error()
	} else if err != nil && s.intake.open.Err() != nil {
		in.result.Error = errShuttingDown.Message
	} else if err != nil {
		in.result.Error = errSenderGone.Error()
		p := peerOf(r)
		s.peers.update(p, func() { p.fault = errSenderGone })
	}
	return in.result
}

// exchange is a request whose reply is written while its body is read.
type exchange struct {
	body     io.Reader
	w        http.ResponseWriter
	control  *http.ResponseController
	alive    context.Context // ends when the sender is known to have gone
	intake   context.Context
	reading  atomic.Bool
	endWatch func()

	mu        sync.Mutex // guards writing
	unflushed bool
}

func startExchange(w http.ResponseWriter, r *http.Request, intake context.Context) (*exchange, error) {
	x := &exchange{body: r.Body, w: w, control: http.NewResponseController(w), intake: intake}
	if err := x.control.EnableFullDuplex(); err != nil {
		return nil, err
	}
	if r.Header.Get("Expect") != "" {
		w.WriteHeader(http.StatusContinue)
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	_ = x.control.Flush() // if the sender has gone, the first read says so

	// The request's own context would end at the shutdown's read deadline, and lose events that are in hand.
	alive, gone := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	watching.Go(func() { x.watch(alive, gone) })
	x.alive, x.endWatch = alive, func() {
		gone()
		watching.Wait()
	}
	return x, nil
}

// watch interrupts the reading at a shutdown, and notices a sender that goes while a full queue holds it back.
// Its leaving is then stuck behind its unread events, so only a write can tell.
func (x *exchange) watch(alive context.Context, gone func()) {
	ticker := time.NewTicker(probeInterval)
	defer ticker.Stop()
	for stopping := x.intake.Done(); ; {
		select {
		case <-alive.Done():
			return
		case <-stopping:
			stopping = nil
			_ = x.control.SetReadDeadline(time.Now())
		case <-ticker.C:
			if !x.reading.Load() && x.probe() != nil {
				gone()
			}
		}
	}
}

func (x *exchange) probe() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	_, _ = io.WriteString(x.w, "\n")
	return x.control.Flush()
}

// linger gives the sender time to read the reply and hang up. Closing a connection that has unread data resets
// it, and the reply could be lost with it.
func (x *exchange) linger() {
	for start := time.Now(); x.probe() == nil && time.Since(start) < replyGrace; {
		time.Sleep(lingerInterval)
	}
}

// Read first sends the replies that are held, since a live sender may have nothing more for now.
func (x *exchange) Read(p []byte) (int, error) {
	x.mu.Lock()
	if x.unflushed {
		x.unflushed = false
		_ = x.control.Flush()
	}
	x.mu.Unlock()
	x.reading.Store(true)
	defer x.reading.Store(false)
	return x.body.Read(p)
}

// reply ignores a failure, which the next read or probe meets too.
func (x *exchange) reply(line api.SendReply) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.unflushed = true
	_ = newEncoder(x.w).Encode(line)
}
