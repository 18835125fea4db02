package run

import (
	"sync"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/vm/value"
)

// formatterBatch is how many events are worth another goroutine.
const formatterBatch = 4096

// formatter keeps the cost of writing events to a file off the correlator's goroutine. It copies flat events, which
// is cheaper than formatting them, and writes one batch in the background while the next fills.
type formatter struct {
	write func(correlator.Output)

	mu            sync.Mutex
	filling, sent []heldOutput // their records are reused
	writing       sync.WaitGroup
	timer         *time.Timer // set while anything is held
}

type heldOutput struct {
	channel string
	record  *value.Record
}

func (f *formatter) add(o correlator.Output) {
	f.mu.Lock()
	defer f.mu.Unlock()
	r := o.Event.Record()
	if r == nil || !r.Type().Flat() {
		f.catchUp()
		f.write(o)
		return
	}
	if f.filling == nil {
		f.filling = make([]heldOutput, 0, formatterBatch)
	}
	f.filling = f.filling[:len(f.filling)+1]
	held := &f.filling[len(f.filling)-1]
	if held.channel = o.Channel; held.record == nil || held.record.Type() != r.Type() {
		held.record = value.NewRecord(r.Type())
	}
	held.record.CopyFrom(r)
	if len(f.filling) == formatterBatch {
		f.writing.Wait()
		batch := f.filling
		f.filling, f.sent = f.sent[:0], batch
		f.writing.Go(func() { f.writeAll(batch) })
	} else if f.timer == nil {
		f.timer = time.AfterFunc(spoolDelay, f.flush)
	}
}

func (f *formatter) writeAll(batch []heldOutput) {
	for i := range batch {
		held := &batch[i]
		f.write(correlator.Output{Channel: held.channel, Event: correlator.EventOf(held.record)})
		clear(held.record.Fields()) // its strings may be large
	}
}

func (f *formatter) catchUp() {
	f.writing.Wait()
	f.writeAll(f.filling)
	f.filling = f.filling[:0]
}

// flush returns when all that has been added has been written.
func (f *formatter) flush() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.timer != nil {
		f.timer.Stop()
		f.timer = nil
	}
	f.catchUp()
}
