package client

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/wait"
)

// Resuming says how a client gets over the loss of a correlator that has a data folder.
type Resuming struct {
	// Patience is how long to wait for it to come back. With 0, the loss is an error.
	Patience time.Duration
	// Interrupted, if set, is called when the waiting starts.
	Interrupted func()
}

// outage is one spell of waiting for a correlator.
type outage struct {
	Resuming
	since time.Time
}

// outlasts pauses before the next attempt, or returns the error that is to end the trying.
func (o *outage) outlasts(ctx context.Context, cause error) error {
	if o.Patience <= 0 || !passing(cause) {
		return cause
	}
	if o.since.IsZero() {
		if o.since = time.Now(); o.Interrupted != nil {
			o.Interrupted()
		}
	} else if time.Since(o.since) > o.Patience {
		return fmt.Errorf("the correlator has not come back within %s: %w", o.Patience, cause)
	}
	return wait.For(ctx, retryInterval)
}

// passing reports whether a restart can cause an error. A request can carry the token of the process that has gone.
func passing(err error) bool {
	refusal, ok := errors.AsType[*api.Error](err)
	return IsConnectionError(err) || isShuttingDown(err) || ok && refusal.Status == http.StatusUnauthorized
}

// maxHeldWhole bounds a table or JSON that is held for sending again, as those cannot be read from the middle.
const maxHeldWhole = 256 << 20

// outbox keeps the lines of one file until the correlator has confirmed them.
type outbox struct {
	id, store string
	byName    bool
	fresh     chan []byte // closed at the end of the file, once err is set
	err       error
	afterCR   bool
	// unreadable gets the failure of the file itself.
	unreadable chan error

	mu       sync.Mutex
	chunks   [][]byte
	size     int
	dropped  int // lines
	accepted int64
	receipt  api.Receipt // the latest of this connection
	reported int         // the last line that was rejected
	rejected int64
}

func newOutbox(byName bool) *outbox {
	return &outbox{id: rand.Text(), byName: byName, unreadable: make(chan error, 1)}
}

func (o *outbox) addTo(query url.Values) {
	if query.Set("sender", o.id); o.store != "" {
		query.Set("store", o.store)
		query.Set("line", strconv.Itoa(o.dropped))
	}
}

// fill starts the one reading of the file.
func (o *outbox) fill(ctx context.Context, copyTo func(context.Context, io.Writer) error) {
	o.fresh = make(chan []byte)
	go func() {
		defer close(o.fresh)
		o.err = copyTo(ctx, writerFunc(func(data []byte) (int, error) {
			select {
			case o.fresh <- o.countable(data):
				return len(data), nil
			case <-ctx.Done():
				return 0, ctx.Err()
			}
		}))
	}()
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

// countable returns a copy in which each line ends in one LF.
func (o *outbox) countable(data []byte) []byte {
	if o.byName {
		return bytes.Clone(data)
	}
	if o.afterCR {
		data = bytes.TrimPrefix(data, []byte("\n"))
	}
	o.afterCR = bytes.HasSuffix(data, []byte("\r"))
	if bytes.IndexByte(data, '\r') < 0 {
		return bytes.Clone(data)
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

// pour writes what is held, and then the rest of the file, until ctx ends.
func (o *outbox) pour(ctx context.Context, to io.Writer) error {
	o.mu.Lock()
	held := bytes.Join(o.chunks, nil)
	o.mu.Unlock()
	for chunk, open := held, true; open; {
		if len(chunk) > 0 {
			if _, err := to.Write(chunk); err != nil {
				return err
			}
		}
		select {
		case chunk, open = <-o.fresh:
			o.hold(chunk)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return o.err
}

func (o *outbox) hold(chunk []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.size += len(chunk); o.whole() {
		o.chunks = append(o.chunks, chunk)
	} else {
		o.chunks = nil
	}
}

// whole reports whether all that may have to be sent again is held.
func (o *outbox) whole() bool { return !o.byName || o.size <= maxHeldWhole }

// confirm drops the lines that are safe.
func (o *outbox) confirm(receipt api.Receipt) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byName || receipt.Line <= o.dropped {
		return
	}
	o.receipt = receipt
	for len(o.chunks) > 0 && o.dropped < receipt.Line {
		chunk := o.chunks[0]
		if lines := bytes.Count(chunk, []byte("\n")); o.dropped+lines < receipt.Line {
			o.chunks[0], o.chunks, o.dropped = nil, o.chunks[1:], o.dropped+lines
			continue
		}
		for ; o.dropped < receipt.Line; o.dropped++ {
			chunk = chunk[bytes.IndexByte(chunk, '\n')+1:]
		}
		o.chunks[0] = chunk
	}
}

// Send streams one event file, delivering each line as soon as the source has given it, and returns when all are
// queued, or with a data folder, safe. After an error, a read of the source may still be waiting.
func (c *Client) Send(ctx context.Context, name string, source io.Reader, options SendOptions) (api.SendResult, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	box := newOutbox(options.Input.FormatOf(name).ByName())
	for wait := (outage{Resuming: options.Resuming}); ; {
		reported := box.reported
		result, err := c.sendOnce(ctx, name, source, options, box, func(r api.Rejection) {
			if reported > 0 && r.Line <= reported { // it was sent again
				return
			}
			if box.reported, box.rejected = r.Line, box.rejected+1; options.Rejected != nil {
				options.Rejected(name, r)
			}
		}, func() { wait.since = time.Time{} })
		result.Accepted, result.Rejected = result.Accepted+box.accepted, box.rejected
		if err == nil || !c.durable.Load() || !box.whole() {
			return result, err
		}
		box.accepted, box.receipt = box.accepted+box.receipt.Accepted, api.Receipt{}
		if err := wait.outlasts(ctx, err); err != nil {
			return result, err
		}
	}
}

// place is how far a receiver has got in a data folder's output.
type place struct {
	store string
	next  uint64
}

// unnumber notes the sequence numbers of some whole lines, and takes them off in place unless they are to be shown.
// A number alone stands for output on other channels.
func (p *place) unnumber(lines []byte, show bool) []byte {
	kept := lines[:0]
	for line := range bytes.Lines(lines) {
		number, rest, isOutput := bytes.Cut(line, []byte(" "))
		if n, err := strconv.ParseUint(string(bytes.TrimSpace(number)), 10, 64); err == nil {
			p.next = n + 1
		}
		if isOutput && show {
			kept = append(kept, line...)
		} else if isOutput {
			kept = append(kept, rest...)
		}
	}
	return kept
}
