package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/mapping"
	"github.com/weir-epl/weir/internal/wait"
)

// Subscription says which output to receive.
type Subscription struct {
	// Channels are those to hear. None, or "", means all.
	Channels []string
	// Bare leaves out the quoted channel and comma that each line otherwise starts with.
	Bare bool
	// Format is that of the lines. The zero value is event text.
	Format mapping.Format
	// DropIfSlow ends the stream with an error, rather than hold the correlator's senders back.
	DropIfSlow bool
	// From is the sequence number to start at, of a correlator that has a data folder. 0 means the next.
	From uint64
	// Numbers puts its sequence number and a space before each line of such a correlator.
	Numbers bool

	store string // the data folder that From counts in
}

// Stream is a correlator's output, as the lines of an event file. An eventio.Reader can split them.
type Stream struct {
	client *Client
	ctx    context.Context
	reply  *http.Response
}

// Receive returns once it has subscribed, so the stream has all later output. Close it when done.
func (c *Client) Receive(ctx context.Context, s Subscription) (*Stream, error) {
	query := url.Values{
		"channel": s.Channels, "bare": {strconv.FormatBool(s.Bare)}, "dropIfSlow": {strconv.FormatBool(s.DropIfSlow)},
		"format": {string(cmp.Or(s.Format, mapping.Text))},
		"from":   {strconv.FormatUint(s.From, 10)}, "numbers": {strconv.FormatBool(s.Numbers)},
	}
	if s.store != "" {
		query.Set("store", s.store)
	}
	return c.stream(ctx, api.PathReceive, query)
}

func (c *Client) stream(ctx context.Context, path string, query url.Values) (*Stream, error) {
	reply, err := c.open(ctx, http.MethodGet, path, query, nil)
	if err != nil {
		return nil, err
	}
	return &Stream{c, ctx, reply}, nil
}

// Read returns io.EOF only if the correlator shut down cleanly and nothing is missing.
func (s *Stream) Read(p []byte) (int, error) {
	n, err := s.reply.Body.Read(p)
	if errors.Is(err, io.EOF) {
		if why := s.reply.Trailer.Get(api.ErrorTrailer); s.reply.Trailer.Get(api.FinalTrailer) != "" {
			err = errors.New(why)
		} else if why != "" {
			err = &ConnectionError{why, nil}
		}
	} else if err != nil {
		err = s.client.broken(s.ctx, err)
	}
	return n, err
}

// Close ends the subscription.
func (s *Stream) Close() error { return s.reply.Body.Close() }

// PrintOptions say how PrintEvents receives and writes.
type PrintOptions struct {
	Subscription
	// Batches puts a BATCH line before events, with the milliseconds since the start, or with ZeroAtFirstBatch
	// since the first event.
	Batches, ZeroAtFirstBatch bool
	// Count, if positive, is the number of events after which to return.
	Count int64
	// Reconnect waits for a correlator that has gone to come back.
	Reconnect bool
	// Subscribed, if set, is called each time the subscription has been made, before anything is written.
	Subscribed func() error
	// Lost, if set, is told why a stream ended when Reconnect is set. The error is nil after a clean shutdown.
	Lost func(error)
	// Resuming applies if the connection breaks and Reconnect is not set. A table is not resumed.
	Resuming
}

// PrintEvents writes output as it arrives, in whole lines. It returns nil if the correlator shuts down cleanly or
// the count is reached.
func (c *Client) PrintEvents(ctx context.Context, w io.Writer, options PrintOptions) error {
	p := printer{options: options, w: w, origin: time.Now(), lastBatch: -1, printed: counter{table: options.Format.IsTable()}}
	wanted, lost := options.Subscription, outage{Resuming: options.Resuming}
	wanted.Numbers = wanted.Numbers || !wanted.Format.IsTable()
	for first := true; ; first = false {
		stream, err := c.Receive(ctx, wanted)
		if err == nil {
			err, lost.since = p.print(stream, wanted.Numbers), time.Time{}
			if !options.Reconnect && (err == nil || p.store == "") || p.done() || err != nil && !IsConnectionError(err) {
				return err
			}
			if wanted.store, wanted.From = p.store, p.next; options.Reconnect && options.Lost != nil {
				options.Lost(err)
			}
		} else if first || !passing(err) {
			return err
		}
		if options.Reconnect {
			err = wait.For(ctx, retryInterval)
		} else {
			err = lost.outlasts(ctx, err)
		}
		if err != nil {
			return err
		}
	}
}

func isShuttingDown(err error) bool {
	refusal, ok := errors.AsType[*api.Error](err)
	return ok && refusal.Status == http.StatusServiceUnavailable
}

type printer struct {
	options   PrintOptions
	w         io.Writer
	origin    time.Time
	lastBatch int64
	place
	printed counter // only kept up if there is a Count
}

func (p *printer) done() bool { return p.options.Count > 0 && p.printed.events == p.options.Count }

func (p *printer) print(stream *Stream, numbered bool) error {
	defer func() { _ = stream.Close() }()
	if header := stream.reply.Header; numbered {
		p.store = header.Get(api.StoreHeader)
		p.next, _ = strconv.ParseUint(header.Get(api.SequenceHeader), 10, 64) // 0 without a data folder
	}
	if p.options.Numbers && p.store == "" {
		return errors.New("output has sequence numbers only if the correlator was started with --data")
	}
	if p.options.Subscribed != nil {
		if err := p.options.Subscribed(); err != nil {
			return err
		}
	}
	for held := make([]byte, 0, bufferSize); !p.done(); {
		held = slices.Grow(held, bufferSize/2)
		before := len(held)
		n, readErr := stream.Read(held[before:cap(held)])
		held = held[:before+n]
		if whole := wholeLines(held[before:]); whole > 0 {
			if err := p.write(held[:before+whole]); err != nil {
				return fmt.Errorf("cannot write the events: %w", err)
			}
			held = append(held[:0], held[before+whole:]...)
		}
		if errors.Is(readErr, io.EOF) {
			break
		} else if readErr != nil && !p.done() {
			return readErr
		}
	}
	return nil
}

func (p *printer) write(lines []byte) error {
	if p.store != "" {
		if lines = p.unnumber(lines, p.options.Numbers); len(lines) == 0 {
			return nil
		}
	}
	if p.options.Count > 0 {
		lines = p.printed.take(lines, p.options.Count)
	}
	if p.options.Batches {
		if p.options.ZeroAtFirstBatch && p.lastBatch < 0 {
			p.origin = time.Now()
		}
		if offset := time.Since(p.origin).Milliseconds(); offset != p.lastBatch {
			p.lastBatch, lines = offset, fmt.Appendf(nil, "BATCH %d\n%s", offset, lines)
		}
	}
	_, err := p.w.Write(lines)
	return err
}

// Follower is a stream of what a correlator prints and logs. It never holds the correlator back: if it falls
// behind, an api.NoticeLost stands for what it missed.
type Follower struct {
	stream  *Stream
	decoder *json.Decoder
}

// Follow returns once it has subscribed. With events set, all output events come too, in their order among the
// printed and logged lines. To catch up, call Flush with a mark and read until that arrives.
func (c *Client) Follow(ctx context.Context, events bool) (*Follower, error) {
	stream, err := c.stream(ctx, api.PathFollow, url.Values{"events": {strconv.FormatBool(events)}})
	if err != nil {
		return nil, err
	}
	return &Follower{stream, json.NewDecoder(stream)}, nil
}

// Next waits for a notice. The error is io.EOF after a clean shutdown.
func (f *Follower) Next() (notice api.Notice, err error) {
	err = f.decoder.Decode(&notice)
	return notice, err
}

// Close ends the subscription.
func (f *Follower) Close() error { return f.stream.Close() }
