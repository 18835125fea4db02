package connect

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/weir-epl/weir/correlator"
)

// Ledger makes input safe and numbers output. What it remembers over a restart decides what connections promise.
type Ledger interface {
	// Durable reports whether positions and sequence numbers outlast the process.
	Durable() bool
	// ID differs between any two ledgers that could give one number to different outputs.
	ID() string

	// NewBatch starts some input from a named stream, or from none.
	NewBatch(stream string, from *correlator.Port) Batch
	// Position returns that of the stream's last event from an earlier run, or 0.
	Position(stream string) uint64

	// Resume returns the channels' output after the last that the named sink has confirmed.
	Resume(sink string, channels []string) Feed
	// Follow returns the channels' output after a sequence number, or from now on if that is nil.
	Follow(who string, channels []string, after *uint64) (Feed, error)
}

// Batch is input that is made safe together. It is for one goroutine at a time.
type Batch interface {
	// Add copies an event. Positions rise within a named stream.
	Add(channel string, event correlator.Event, position uint64)
	// Commit returns once the events, and all input before them, are safe. The batch is then empty.
	Commit(ctx context.Context) error
}

// Output is a program's output with its sequence number.
type Output struct {
	correlator.Output
	Sequence uint64
	// Err is set if an event could not be had back from its text, which is then in Text.
	Err error
}

// Feed is a stream of output.
type Feed interface {
	// Next confirms all that it has returned before, and waits for more. After Close it returns what is left, and
	// then io.EOF.
	Next(ctx context.Context) ([]Output, error)
	// Close can be called from any goroutine, and more than once.
	Close()
	// Release ends the use of the feed.
	Release()
}

// Gap is an error that says why some output cannot be had. A Feed that returns one goes on after the gap.
type Gap struct{ Cause error }

func (g Gap) Error() string { return g.Cause.Error() }

// Volatile returns the ledger of a correlator that keeps nothing. Input counts as safe once it has been handled
// and every receiver, sinks included, has finished with the output.
func Volatile(engine *correlator.Correlator) Ledger { return volatile{engine, rand.Text()} }

type volatile struct {
	engine *correlator.Correlator
	id     string
}

func (volatile) Durable() bool          { return false }
func (v volatile) ID() string           { return v.id }
func (volatile) Position(string) uint64 { return 0 }

func (v volatile) NewBatch(_ string, from *correlator.Port) Batch {
	return &volatileBatch{v.engine, correlator.Batch{Port: from}}
}

func (v volatile) Resume(sink string, channels []string) Feed {
	return &volatileFeed{receiver: v.engine.Receive(correlator.ReceiverConfig{Name: sink, Channels: channels})}
}

func (v volatile) Follow(who string, channels []string, after *uint64) (Feed, error) {
	if after != nil {
		return nil, Gap{errors.New("earlier output is kept only with --data")}
	}
	return v.Resume(who, channels), nil
}

type volatileBatch struct {
	engine *correlator.Correlator
	batch  correlator.Batch
}

func (b *volatileBatch) Add(channel string, event correlator.Event, _ uint64) {
	b.batch.Add(channel, event)
}

func (b *volatileBatch) Commit(ctx context.Context) error {
	if err := b.engine.SendBatch(ctx, &b.batch); err != nil {
		return err
	}
	return b.engine.Flush(ctx)
}

type volatileFeed struct {
	receiver *correlator.Receiver
	outputs  []Output
	count    uint64
}

func (f *volatileFeed) Next(ctx context.Context) ([]Output, error) {
	outputs, err := f.receiver.Next(ctx)
	f.outputs = f.outputs[:0]
	for _, o := range outputs {
		f.count++
		f.outputs = append(f.outputs, Output{Output: o, Sequence: f.count})
	}
	return f.outputs, err
}

func (f *volatileFeed) Close()   { f.receiver.Close() }
func (f *volatileFeed) Release() { f.Close() }
