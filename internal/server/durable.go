package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/mapping"
	"github.com/weir-epl/weir/internal/store"
	"github.com/weir-epl/weir/profiler"
	"github.com/weir-epl/weir/vm/value"
)

// maxSenderSize bounds a sender's id, which the data folder keeps.
const maxSenderSize = 100

// safe waits until the input so far would outlast a crash, if there is a data folder.
func (s *Server) safe(ctx context.Context) error {
	if s.store == nil {
		return nil
	}
	if err := s.store.Sync(ctx); err != nil {
		return refuse(http.StatusServiceUnavailable, "%v", err)
	}
	return nil
}

// flushAll is the correlator's Flush, which knows nothing of the data folder's receivers.
func (s *Server) flushAll(ctx context.Context) error {
	if err := s.engine.Flush(ctx); err != nil || s.store == nil {
		return err
	}
	return s.store.Flush(ctx)
}

// announceStore names the data folder in the reply, and refuses a client that is resuming from another.
func (s *Server) announceStore(w http.ResponseWriter, query url.Values) error {
	id := ""
	if s.store != nil {
		id = s.store.ID()
		w.Header().Set(api.StoreHeader, id)
	}
	if query.Has("store") && query.Get("store") != id {
		return refuse(http.StatusConflict, "the correlator has come back without the data folder that it had, so there is nothing to resume")
	}
	return nil
}

func wholeNumber(query url.Values, name string) (uint64, error) {
	n, err := strconv.ParseUint(cmp.Or(query.Get(name), "0"), 10, 62)
	if err != nil {
		return 0, fmt.Errorf("%s must be a whole number, not %.100q", name, query.Get(name))
	}
	return n, nil
}

// resender is a sender whose lines are numbered across its connections, so that none is taken twice.
type resender struct {
	store  *store.Store
	id     string
	before int // the lines that precede this connection's
	taken  int // the last line that the store has
	latest chan api.Receipt
}

// resenderOf returns nil if the sender has no id, or the correlator no data folder.
func (s *Server) resenderOf(w http.ResponseWriter, query url.Values) (*resender, error) {
	before, err := wholeNumber(query, "line")
	id := query.Get("sender")
	if err = cmp.Or(err, s.announceStore(w, query)); err != nil || id == "" || s.store == nil {
		return nil, err
	}
	if len(id) > maxSenderSize || api.Printable(id) != id {
		return nil, fmt.Errorf("a sender's id must be printable, and at most %d bytes", maxSenderSize)
	}
	id = "sender/" + id
	taken := s.store.Taken(id)
	if taken < before {
		return nil, refuse(http.StatusGone, "the sender goes on after line %d, but the correlator knows of only %d of its lines; "+
			"it remembers the latest %d senders", before, taken, store.MaxSenders)
	}
	return &resender{s.store, id, int(before), int(taken), make(chan api.Receipt, 1)}, nil
}

// has reports whether a line came on an earlier connection.
func (r *resender) has(line int) bool { return r != nil && line <= r.taken }

// apply calls give, which hands the correlator all that is left of the lines up to one.
func (r *resender) apply(through int, give func() error) error {
	if r == nil || r.has(through) {
		return give()
	}
	after := r.taken
	r.taken = through
	return r.store.Apply(r.id, uint64(after), uint64(through), give)
}

// confirm has a receipt sent once it is true. One that is still waiting to be sent gives way.
func (r *resender) confirm(receipt api.Receipt) {
	if r == nil {
		return
	}
	r.store.WhenSafe(func(err error) {
		for err == nil {
			select {
			case r.latest <- receipt:
				return
			case <-r.latest:
			}
		}
	})
}

// sendReceipts goes on until the function that it returns is called.
func (r *resender) sendReceipts(x *exchange) (stop func()) {
	if r == nil {
		return func() {}
	}
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for {
			select {
			case receipt := <-r.latest:
				x.reply(api.SendReply{Receipt: &receipt})
				_ = x.probe() // which flushes; the reading meets any failure too
			case <-quit:
				return
			}
		}
	}()
	return func() {
		close(quit)
		<-done
	}
}

// storedFeed is a receiver's view of the output in the data folder.
type storedFeed struct {
	*store.Reader
	channels      []string
	bare, numbers bool
	format        mapping.Format
	writer        *mapping.Writer     // nil for event text, which is stored as such
	decoder       *correlator.Decoder // for the writer
	lineBreaks    *strings.Replacer
}

// openStored returns nil if there is no data folder.
func (s *Server) openStored(w http.ResponseWriter, query url.Values, channels []string, format mapping.Format, bare bool) (*storedFeed, error) {
	f := &storedFeed{channels: channels, bare: bare, format: format, lineBreaks: newLineBreaks()}
	from, err := wholeNumber(query, "from")
	switch err = cmp.Or(err, switches(query, map[string]*bool{"numbers": &f.numbers}), s.announceStore(w, query)); {
	case err != nil:
		return nil, err
	case s.store == nil && from > 0:
		return nil, errors.New("earlier output is kept only by a correlator that was started with --data")
	case s.store == nil:
		return nil, nil
	case f.numbers && format.IsTable():
		return nil, errors.New("the rows of a table have no sequence numbers; use JSON Lines")
	case slices.ContainsFunc(channels, func(name string) bool { return strings.HasPrefix(name, correlator.InputChannel) }):
		return nil, errors.New("a correlator with --data serves only its output; record its input with --input-log")
	}
	if f.Reader, err = s.store.Read(from); errors.As(err, new(*store.GapError)) {
		return nil, refuse(http.StatusGone, "%v", err)
	} else if err != nil {
		return nil, err
	}
	if format != mapping.Text {
		f.writer, f.decoder = mapping.NewWriter(format, bare), s.engine.NewDecoder()
	}
	w.Header().Set(api.SequenceHeader, strconv.FormatUint(f.Position(), 10))
	return f, nil
}

// pour returns io.EOF once open has ended and all output is written.
func (f *storedFeed) pour(request, open context.Context, to stream, meter *profiler.Meter, port *correlator.Port) error {
	ctx, stop := context.WithCancel(request)
	defer stop()
	defer context.AfterFunc(open, stop)()
	for buf := []byte(nil); request.Err() == nil; buf = buf[:0] {
		outputs, err := f.Next(ctx)
		if errors.Is(err, context.Canceled) && request.Err() == nil {
			return io.EOF
		}
		meter.Start()
		count := 0
		for i := 0; i < len(outputs) && err == nil; i++ {
			if o := &outputs[i]; f.channels == nil || slices.Contains(f.channels, o.Channel) {
				buf, err = f.append(buf, o)
				count++
			} else if f.numbers && i == len(outputs)-1 { // or a quiet channel's receiver would resume from too far back
				buf = append(strconv.AppendUint(buf, o.Sequence, 10), '\n')
			}
		}
		meter.Stop(count)
		if port.Count(count, len(buf)); len(buf) > 0 {
			err = cmp.Or(to.write(buf), err)
		}
		if err != nil {
			return err
		}
	}
	return request.Err()
}

// unwritable is an error that a stored output gives each time that it is asked for in the same format.
type unwritable struct{ error }

func (f *storedFeed) append(buf []byte, o *store.Output) (line []byte, err error) {
	if line = buf; f.numbers {
		line = append(strconv.AppendUint(line, o.Sequence, 10), ' ')
	}
	if f.writer != nil {
		if line, err = f.appendByName(line, o); err != nil {
			return buf, unwritable{fmt.Errorf("output %d cannot be written as %s: %w; receive it as evt, or go on from %d",
				o.Sequence, f.format, err, o.Sequence+1)}
		}
		return append(line, '\n'), nil
	}
	if !f.bare {
		line = append(value.AppendQuoted(line, o.Channel), ',')
	}
	if o.IsString {
		return append(append(line, f.lineBreaks.Replace(string(o.Text))...), '\n'), nil
	}
	return append(append(line, o.Text...), '\n'), nil
}

func (f *storedFeed) appendByName(buf []byte, stored *store.Output) (_ []byte, err error) {
	o := correlator.Output{Channel: stored.Channel}
	if stored.IsString {
		o.Text = string(stored.Text)
	} else if o.Event, err = f.decoder.Decode(stored.Text); err != nil {
		return nil, err
	}
	return f.writer.Append(buf, o)
}
