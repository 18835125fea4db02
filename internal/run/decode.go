package run

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/eventio"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/profiler"
)

const (
	// batchSize is as many events as a correlator.Batch recycles.
	batchSize = 256
	// chunkParts bounds a chunk of a file that has few events between its other lines.
	chunkParts = 512
	// chunksInFlight is how far decoding can run ahead.
	chunksInFlight = 4
)

// chunk is the decoded lines of one read of a file. Handing over less at a time costs more in waking the other
// goroutine than it takes to run the events.
type chunk struct {
	parts   []*part // those past used are kept for their batches
	used    int
	bytes   int
	untimed tally // the events without the time field, by type
}

// part is some events, and the line after them if that needs the session's attention.
type part struct {
	events correlator.Batch
	then   eventio.Line
}

// decoder reads one event file ahead of the correlator, on a goroutine of its own.
type decoder struct {
	ctx            context.Context
	loaded         correlator.Types
	options        eventio.Options
	ignoreChannels bool
	batchSize      int
	undecoded      bool // events are handed over as text

	decoded chan *chunk // closed at the end, once err and notices are set
	spent   chan *chunk
	err     error
	notices []string

	keeper   *profiler.Timekeeper
	meter    *profiler.Meter
	source   io.Reader
	chunk    *chunk
	open     *part // the part that takes the next event, or nil
	flushing bool
	now      float64 // where the clock will stand after the parts so far, if there is a time field
}

func (s *session) startDecoder(ctx context.Context, file *sources.EventFile) *decoder {
	d := &decoder{
		ctx: ctx, loaded: s.engine.Types(), options: s.reading(file), now: s.engine.Now(), ignoreChannels: s.options.IgnoreChannels, undecoded: s.restarts(),
		batchSize: s.batchSize(),
		decoded:   make(chan *chunk, chunksInFlight), spent: make(chan *chunk, chunksInFlight), chunk: &chunk{},
		keeper: s.engine.Timekeeper(),
	}
	for range chunksInFlight - 1 {
		d.spent <- &chunk{}
	}
	go func() {
		defer close(d.decoded)
		if err := d.decodeFile(file); !errors.Is(err, io.EOF) {
			d.err = sources.FileError("read", file.Name, err)
		}
		d.meter.Stop(d.chunk.events())
		d.decoded <- d.chunk
	}()
	return d
}

func (d *decoder) decodeFile(file *sources.EventFile) error {
	opening := time.Now()
	source, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	d.source = source
	d.meter = d.keeper.Connected(fileNode(file.Name), opening)
	lines := eventio.NewEvents(d, d.loaded, d.options)
	defer func() { d.notices = lines.Notices() }()
	for {
		line, err := lines.Next()
		if err != nil {
			return err
		}
		switch line.Kind {
		case eventio.Blank:
		case eventio.Event:
			d.addEvent(line)
		case eventio.Time, eventio.SetTime:
			d.now = max(d.now, line.Value)
			d.endPart(*line)
		case eventio.Flushing:
			d.flushing = line.Value > 0
			d.endPart(*line)
		default:
			d.endPart(*line)
		}
		if d.chunk.used > chunkParts {
			if err := d.handOver(); err != nil {
				return err
			}
		}
	}
}

// Read hands over what has been decoded before it reads on, since a live source may have nothing more for now.
func (d *decoder) Read(p []byte) (int, error) {
	if d.chunk.used > 0 {
		if err := d.handOver(); err != nil {
			return 0, err
		}
	}
	d.meter.Stop(0)
	n, err := d.source.Read(p)
	d.meter.Start()
	d.chunk.bytes += n
	return n, err
}

func (d *decoder) handOver() error {
	d.meter.Stop(d.chunk.events())
	defer d.meter.Start()
	select {
	case next := <-d.spent:
		d.decoded <- d.chunk
		next.used, next.bytes, next.untimed = 0, 0, nil
		d.chunk, d.open = next, nil
		return nil
	case <-d.ctx.Done():
		d.meter = nil // or the chunk would be counted again
		return d.ctx.Err()
	}
}

func (d *decoder) addEvent(line *eventio.Line) {
	if d.undecoded {
		kept := *line
		kept.Text = slices.Clone(line.Text)
		if line.Event.Record() != nil {
			kept.Text, kept.Event = line.Event.AppendText(nil), correlator.Event{}
		}
		d.endPart(kept)
		return
	}
	if d.options.TimeField != "" && !d.reachTime(line) {
		return
	}
	channel := line.Channel
	if d.ignoreChannels {
		channel = correlator.DefaultChannel
	}
	batch := &d.part().events
	batch.Add(channel, line.Event)
	if d.flushing || batch.Len() == d.batchSize {
		d.open = nil
	}
}

func (d *decoder) endPart(then eventio.Line) {
	d.part().then = then
	d.open = nil
}

func (d *decoder) part() *part {
	if d.open == nil {
		d.open = d.chunk.addPart()
	}
	return d.open
}

func (c *chunk) events() (n int) {
	for _, p := range c.parts[:c.used] {
		n += p.events.Len()
	}
	return n
}

func (c *chunk) addPart() *part {
	if c.used == len(c.parts) {
		c.parts = append(c.parts, &part{})
	}
	p := c.parts[c.used]
	c.used++
	p.then = eventio.Line{}
	return p
}
