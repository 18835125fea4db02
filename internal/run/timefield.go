package run

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/eventio"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/vm/value"
)

// reading says how to read one of the run's files.
func (s *session) reading(file *sources.EventFile) eventio.Options {
	o := eventio.Options{Format: s.options.Input.FormatOf(file.Name), Options: s.options.Input.Options}
	if o.TimeField, o.TimeUnit = s.options.TimeField, s.options.TimeUnit; !file.Stream {
		o.Reopen = file.Open
	}
	return o
}

// fieldClock starts at the first time in the input. The clock must stand there before any monitor is loaded, so the
// types to read it with are compiled apart.
func (s *session) fieldClock() (clock, error) {
	config := correlator.Config{}
	if s.options.Configure != nil {
		s.options.Configure(&config)
	}
	scratch := correlator.New(correlator.Config{Plugins: config.Plugins})
	defer scratch.Close()
	loaded, err := scratch.TypesOf(s.plan.Sources()...)
	if err != nil {
		return clock{}, err
	}
	untimed, bad := false, false
	for _, file := range s.plan.EventFiles() {
		open := func(source io.Reader) lineSource { return eventio.NewEvents(source, loaded, s.reading(file)) }
		start, found, err := lookAhead(file, math.MaxInt, open, func(line *eventio.Line) bool {
			untimed, bad = untimed || line.Kind == eventio.Event, bad || line.Kind == eventio.Bad
			return isTimeLine(line) || line.Kind == eventio.Event && line.HasTime
		})
		if found || err != nil {
			return clock{kind: InputClock, start: start}, err
		}
	}
	if untimed && !bad { // or the run has more to say about the lines that might have had it
		return clock{}, fmt.Errorf("no input event has a field or column named %q; check --time-field", s.options.TimeField)
	}
	return clock{kind: InputClock}, nil
}

// checkTimeField refuses flags of the time field that would mean nothing.
func (f *Flags) checkTimeField() error {
	if f.TimeField != "" && f.Clock == RealClock {
		return errors.New("the real clock cannot follow --time-field; leave out --clock, or use --clock input")
	}
	if f.TimeField == "" && f.TimeUnit != "" {
		return errors.New("--time-unit needs --time-field")
	}
	return nil
}

// reachTime moves the clock to an event's time before the event is added, and reports whether it could.
func (d *decoder) reachTime(line *eventio.Line) bool {
	switch {
	case !line.HasTime:
		d.chunk.untimed.add(line.Event.TypeName())
	case line.Value < d.now:
		d.endPart(eventio.Line{Kind: eventio.Bad, Number: line.Number, Err: fmt.Errorf(
			"time cannot go back from %s to %s; sort the input by its time field",
			value.AppendFloat(nil, d.now), value.AppendFloat(nil, line.Value))})
		return false
	case line.Value > d.now:
		d.now = line.Value
		d.endPart(eventio.Line{Kind: eventio.Time, Number: line.Number, Value: line.Value})
	}
	return true
}
