package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/eventio"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/internal/store"
	"github.com/weir-epl/weir/profiler"
)

// batchSize is the most events that go to the correlator at once.
const batchSize = 1024

// intake gives the correlator the lines of one stream. BATCH lines mean nothing here: pacing is the sender's job.
type intake struct {
	s       *Server
	ctx     context.Context // ends a wait for room in a queue
	source  io.Reader
	who     string
	reading api.Reading
	node    profiler.Node
	again   *resender // nil unless the lines can come twice
	// channel says where an event goes, or that it is to be left out.
	channel func(*eventio.Line) (string, bool)
	// rejected is told of a line after the log is.
	rejected func(api.Rejection)

	decoder  *correlator.Decoder
	meter    *profiler.Meter
	batch    correlator.Batch
	line     int
	position int // for a resender: the line, or in JSON and tables the record, since one line can have many
	flushing bool
	result   api.SendResult
}

// Send gives the correlator the lines of a named event file. It stops at the first that is rejected.
func (s *Server) Send(name string, file io.Reader) error {
	if err := s.intake.enter(); err != nil {
		return err
	}
	defer s.intake.leave()
	ctx, stop := context.WithCancelCause(s.intake.open)
	defer stop(nil)
	in := intake{s: s, ctx: ctx, source: file, who: name, node: profiler.Node{Type: "Event file", File: name, Instance: name}}
	in.reading.Format = sources.FormatOf(name)
	in.rejected = func(r api.Rejection) { stop(fmt.Errorf("%s:%d: %s", name, r.Line, r.Cause)) }
	in.channel = func(line *eventio.Line) (string, bool) { return line.Channel, ctx.Err() == nil }
	err := in.run()
	return cmp.Or(context.Cause(ctx), err)
}

// run returns nil at the end of the source. A line that the source breaks off is not taken.
func (in *intake) run() error {
	in.decoder = in.s.engine.NewDecoder()
	in.meter = in.s.engine.Timekeeper().Connected(in.node, time.Now())
	defer in.meter.Stop(0)
	in.batch.Port = in.s.engine.OpenPort(correlator.PortConfig{Node: in.node})
	defer in.batch.Port.Close()
	next := eventio.NewReader(in).Next // which leaves the events that are not wanted undecoded
	if in.reading.Format.ByName() {
		events := eventio.NewEvents(in, in.s.engine.Types(), eventio.Options{Format: in.reading.Format, Options: in.reading.Options})
		defer func() { in.result.Notices = events.Notices() }()
		next = events.Next
	}
	for {
		line, err := next()
		if err != nil {
			if undelivered := in.deliver(); undelivered != nil || errors.Is(err, io.EOF) {
				return undelivered
			}
			return err
		}
		if err := in.take(line); err != nil {
			return err
		}
	}
}

// Read delivers what has been decoded before it reads on, since a live source may have nothing more for now.
func (in *intake) Read(p []byte) (int, error) {
	if err := in.deliver(); err != nil {
		return 0, err
	}
	in.meter.Stop(0)
	defer in.meter.Start()
	n, err := in.source.Read(p)
	in.batch.Port.Count(0, n)
	return n, err
}

func (in *intake) take(line *eventio.Line) error {
	if in.line = line.Number; in.again != nil {
		in.line += in.again.before
	}
	if in.position++; !in.reading.Format.ByName() {
		in.position = in.line
	}
	switch line.Kind {
	case eventio.Event:
		return in.takeEvent(line)
	case eventio.Time:
		return in.moveClock(in.s.engine.AdvanceTime, line.Value)
	case eventio.SetTime:
		return in.moveClock(in.s.engine.SetTime, line.Value)
	case eventio.Flushing:
		in.flushing = line.Value > 0
		return in.deliver()
	case eventio.Bad:
		in.reject(line.Err, "Failed to parse the event on line %d from %s due to the error: %v", in.line, in.who, line.Err)
	}
	return nil
}

func (in *intake) takeEvent(line *eventio.Line) error {
	channel, wanted := in.channel(line)
	if !wanted {
		return nil
	}
	event, err := line.Decode(in.decoder)
	if err != nil {
		in.reject(err, `Failed to parse the event "%.1000s" from %s due to the error: %v`, line.Text, in.who, err)
		return nil
	}
	if in.again.has(in.position) {
		in.result.Accepted++
		return nil
	}
	if in.batch.Add(channel, event); in.flushing || in.batch.Len() == batchSize {
		return in.deliver()
	}
	return nil
}

func (in *intake) moveClock(move func(float64) error, to float64) error {
	if in.again.has(in.position) {
		return nil
	}
	if in.batch.Len() > 0 {
		if err := in.deliverThrough(in.position - 1); err != nil {
			return err
		}
	}
	if err := in.again.apply(in.position, func() error { return move(to) }); in.ends(err) {
		return err
	} else if err != nil {
		if errors.Is(err, correlator.ErrRealClock) {
			err = fmt.Errorf("%w; start it with --clock external", err)
		}
		in.reject(err, "Ignored a time event from %s: %v", in.who, err)
	}
	return in.settle()
}

func (in *intake) deliver() error { return in.deliverThrough(in.position) }

// deliverThrough sends the batch, which has the events of the lines up to one.
func (in *intake) deliverThrough(line int) error {
	count := int64(in.batch.Len())
	if count == 0 && (in.again == nil || line == 0) {
		return nil
	}
	in.meter.Stop(int(count))
	defer in.meter.Start()
	err := in.again.apply(line, func() error { return in.s.engine.SendBatch(in.ctx, &in.batch) })
	if in.ends(err) {
		return err
	}
	for _, cause := range separate(err) { // their types were deleted just now, and their lines are no longer known
		in.reject(cause, "Dropped an event from %s: %v", in.who, cause)
		count--
	}
	in.result.Accepted += count
	in.again.confirm(api.Receipt{Line: line, Accepted: in.result.Accepted})
	return in.settle()
}

// separate undoes errors.Join.
func separate(err error) (causes []error) {
	var joined interface{ Unwrap() []error }
	if errors.As(err, &joined) {
		for _, part := range joined.Unwrap() {
			causes = append(causes, separate(part)...)
		}
	} else if err != nil {
		causes = append(causes, err)
	}
	return causes
}

func (in *intake) settle() error {
	if !in.flushing {
		return nil
	}
	return in.s.engine.Flush(in.ctx)
}

// ends tells an error that ends the stream from one that concerns a line.
func (in *intake) ends(err error) bool {
	return errors.Is(err, correlator.ErrClosed) || errors.Is(err, context.Canceled) || errors.Is(err, store.ErrOvertaken)
}

func (in *intake) reject(cause error, format string, args ...any) {
	in.result.Rejected++
	in.s.rejected.Add(1)
	in.s.logf(correlator.Warn, format, args...)
	in.rejected(api.Rejection{Line: in.line, Cause: cause.Error()})
}
