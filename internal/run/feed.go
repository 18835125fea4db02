package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/eventio"
	"github.com/weir-epl/weir/internal/sources"
)

// feeder gives one event file to the correlator.
type feeder struct {
	*session
	name     string
	origin   origin
	port     *correlator.Port
	flushing bool // everything settles before each event
}

func (s *session) feed(ctx context.Context, file *sources.EventFile) error {
	f := feeder{session: s, name: file.Name, origin: origin{time.Now(), s.clock.elapsed}}
	f.port = s.openPort(correlator.PortConfig{Node: fileNode(file.Name)})
	defer f.port.Close()
	d := s.startDecoder(ctx, file)
	for {
		if file.Stream && len(d.decoded) == 0 { // whoever writes it may be waiting for an answer
			s.flush()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case c, more := <-d.decoded:
			if !more {
				for _, notice := range d.notices {
					s.report.files = append(s.report.files, file.Name+": "+notice)
				}
				return d.err
			}
			for _, p := range c.parts[:c.used] {
				if err := f.send(ctx, p); err != nil {
					return err
				}
			}
			f.port.Count(0, c.bytes)
			s.report.untimed.merge(c.untimed)
			if !file.Stream {
				s.progress.add(c.bytes)
			}
			d.spent <- c
		}
	}
}

func (f *feeder) send(ctx context.Context, p *part) error {
	if f.flushing {
		if err := f.engine.Settle(); err != nil {
			return err
		}
	}
	if p.events.Port = f.port; p.events.Len() > 0 {
		if err := f.engine.SendBatch(ctx, &p.events); err != nil {
			return err
		}
	}
	f.doctor.Advance()
	line := &p.then
	if isTimeLine(line) {
		if err := f.clock.refusal(); err != nil {
			return fmt.Errorf("%s:%d: %w", f.name, line.Number, err)
		}
	}
	err := f.follow(ctx, line)
	f.restart(ctx)
	if err == nil || errors.Is(err, correlator.ErrClosed) || ctx.Err() != nil {
		return err
	}
	f.report.BadLines++
	complaint := fmt.Sprintf("%s:%d: %v", f.name, line.Number, err)
	f.options.History.Log(correlator.LogEntry{Level: correlator.Warn, Text: complaint})
	f.stderr.writeLine(complaint)
	return nil
}

// follow acts on a line other than an event. Unless the run is ending, an error is the line's own fault.
func (f *feeder) follow(ctx context.Context, line *eventio.Line) error {
	switch line.Kind {
	case eventio.Event:
		return f.sendLine(line)
	case eventio.Time:
		return f.engine.AdvanceTime(line.Value)
	case eventio.SetTime:
		return f.engine.SetTime(line.Value)
	case eventio.Batch:
		return f.reachOffset(ctx, f.origin, line.Value)
	case eventio.Flushing:
		f.flushing = line.Value > 0
	case eventio.Prompt:
		f.report.prompts.add(f.name)
	default:
	}
	return line.Err
}
