// Package durable gives connections the ledger of a data folder.
package durable

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/connect"
	"github.com/weir-epl/weir/internal/store"
)

// The names under which the store keeps a stream's position, a sink's next sequence number, and the fact that sinks
// have had their chance at the output of the folder's first initialization.
const streamPrefix, sinkPrefix, openedMark = "connection/", "sink/", "sinks"

// Open returns the ledger of a store that has been started. Those of the sinks that are new to it begin with
// the next output. Sinks hold senders back until stopping ends.
func Open(stopping context.Context, s *store.Store, sinks []string) (connect.Ledger, error) {
	if err := s.Sync(stopping); err != nil { // so that the output of the start-up has been released
		return nil, err
	}
	first := uint64(1)
	if s.Bookmark(openedMark) != 0 {
		reader, err := s.Read(0)
		if err != nil {
			return nil, err
		}
		first = reader.Position()
		reader.Close()
	}
	for _, name := range sinks {
		if s.Bookmark(sinkPrefix+name) == 0 {
			s.SetBookmark(sinkPrefix+name, first)
		}
	}
	s.SetBookmark(openedMark, 1)
	return ledger{s, stopping}, nil
}

type ledger struct {
	store    *store.Store
	stopping context.Context
}

func (ledger) Durable() bool                   { return true }
func (d ledger) ID() string                    { return d.store.ID() }
func (d ledger) Position(stream string) uint64 { return d.store.Taken(streamPrefix + stream) }

func (d ledger) NewBatch(stream string, from *correlator.Port) connect.Batch {
	return &batch{ledger: d, stream: stream, events: correlator.Batch{Port: from}}
}

type batch struct {
	ledger
	stream  string
	events  correlator.Batch
	through uint64
}

func (b *batch) Add(channel string, event correlator.Event, position uint64) {
	b.events.Add(channel, event)
	b.through = position
}

func (b *batch) Commit(ctx context.Context) (err error) {
	give := func() error { return b.store.Engine().SendBatch(ctx, &b.events) }
	if b.stream == "" || b.events.Len() == 0 {
		err = give()
	} else {
		err = b.store.Apply(streamPrefix+b.stream, b.Position(b.stream), b.through, give)
	}
	if err != nil {
		return err
	}
	return b.store.Sync(ctx)
}

func (d ledger) Resume(sink string, channels []string) connect.Feed {
	f := d.newFeed(channels, d.store.Bookmark(sinkPrefix+sink))
	f.bookmark = sinkPrefix + sink
	f.brake = d.store.Engine().Receive(correlator.ReceiverConfig{Name: sink})
	context.AfterFunc(d.stopping, f.brake.Close)
	return f
}

func (d ledger) Follow(_ string, channels []string, after *uint64) (_ connect.Feed, err error) {
	f := d.newFeed(channels, 0)
	if after != nil {
		f.next = *after + 1
	}
	if f.reader, err = d.store.Read(f.next); err != nil {
		f.Release()
		if after != nil {
			err = connect.Gap{Cause: err}
		}
		return nil, err
	}
	return f, nil
}

func (d ledger) newFeed(channels []string, next uint64) *feed {
	f := &feed{store: d.store, channels: channels, next: next, decoder: d.store.Engine().NewDecoder()}
	f.open, f.close = context.WithCancel(context.Background())
	return f
}

type feed struct {
	store    *store.Store
	channels []string
	next     uint64
	reader   *store.Reader // nil until it is needed
	decoder  *correlator.Decoder
	outputs  []connect.Output

	// A sink has a bookmark, and a brake. The store would outrun a sink that is down, and discard what it has yet
	// to take. The brake hears all output, and is emptied only while the sink is asking for more.
	bookmark string
	brake    *correlator.Receiver

	open   context.Context
	close  context.CancelFunc
	synced bool // since it was closed
}

func (f *feed) Next(ctx context.Context) ([]connect.Output, error) {
	waiting, stop := context.WithCancel(ctx)
	var emptying sync.WaitGroup
	defer emptying.Wait()
	defer stop()
	defer context.AfterFunc(f.open, stop)()
	if f.brake != nil {
		emptying.Go(func() {
			for err := error(nil); err == nil && waiting.Err() == nil; {
				_, err = f.brake.Next(waiting)
			}
		})
	}
	for f.outputs = f.outputs[:0]; len(f.outputs) == 0; {
		if f.bookmark != "" && f.store.Bookmark(f.bookmark) != f.next {
			f.store.SetBookmark(f.bookmark, f.next)
		}
		switch err := f.read(waiting); {
		case err == nil:
		case !errors.Is(err, context.Canceled) || ctx.Err() != nil:
			return nil, err
		case f.synced:
			return nil, io.EOF
		default: // it has been closed, and the last output may be on its way to the disk
			if err := f.store.Sync(ctx); err != nil {
				return nil, err
			}
			f.synced = true
		}
	}
	return f.outputs, nil
}

func (f *feed) read(ctx context.Context) (err error) {
	if f.reader == nil {
		f.reader, err = f.store.Read(f.next)
	}
	var stored []store.Output
	if err == nil {
		stored, err = f.reader.Next(ctx)
	}
	if gap, ok := errors.AsType[*store.GapError](err); ok {
		f.closeReader()
		f.next = gap.Through + 1
		return connect.Gap{Cause: err}
	}
	for _, o := range stored {
		if f.next = o.Sequence + 1; slices.Contains(f.channels, o.Channel) {
			f.outputs = append(f.outputs, f.decode(o))
		}
	}
	return err
}

func (f *feed) decode(stored store.Output) connect.Output {
	o := connect.Output{Sequence: stored.Sequence}
	if o.Channel = stored.Channel; !stored.IsString {
		event, err := f.decoder.Decode(stored.Text)
		if err == nil {
			o.Event = event.Clone()
			return o
		}
		o.Err = fmt.Errorf("the stored output cannot be read as an event of a loaded type: %w", err)
	}
	o.Text = string(stored.Text)
	return o
}

func (f *feed) Close() { f.close() }

func (f *feed) Release() {
	f.close()
	if f.closeReader(); f.brake != nil {
		f.brake.Close()
	}
}

func (f *feed) closeReader() {
	if f.reader != nil {
		f.reader.Close()
		f.reader = nil
	}
}
