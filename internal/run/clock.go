package run

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/eventio"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/internal/wait"
)

// Clock names what moves a run's time. The zero value leaves the choice to the kind of input.
type Clock string

// The clocks.
const (
	// InputClock follows the input's time lines, or if there are none its BATCH offsets. It never waits.
	InputClock Clock = "input"
	// ExternalClock starts at 0, and only time lines move it.
	ExternalClock Clock = "external"
	// RealClock is the system's. BATCH offsets pace the input.
	RealClock Clock = "real"
)

// UnmarshalText reads the name of a clock.
func (c *Clock) UnmarshalText(text []byte) error {
	if *c = Clock(text); *c != InputClock && *c != ExternalClock && *c != RealClock {
		return fmt.Errorf("unknown clock %q; use input, external or real", text)
	}
	return nil
}

const (
	// The input clock looks this far into each file for a time line. A stream is held in memory meanwhile.
	lookAheadLines       = 1000
	lookAheadStreamBytes = 4 * eventio.MaxLineSize

	// realTick is how far the real clock moves at a time, in seconds.
	realTick = 0.1
	// timerPoll is how often a lingering run on the real clock asks whether timers are left.
	timerPoll = 20 * time.Millisecond
)

type clock struct {
	kind  Clock
	start float64
	// byBatch is set for an input clock that follows BATCH offsets. It stands elapsed milliseconds after start.
	byBatch bool
	elapsed float64
}

// origin is the moment that one file's BATCH offsets count from.
type origin struct {
	opened  time.Time
	elapsed float64
}

func (s *session) chooseClock(ctx context.Context) (clock, error) {
	kind, files, find := s.options.Clock, s.plan.EventFiles(), s.lineClock
	if s.options.TimeField != "" {
		kind, find = cmp.Or(kind, InputClock), s.fieldClock
	}
	if kind == "" {
		kind = InputClock
		if len(files) == 0 || slices.ContainsFunc(files, func(f *sources.EventFile) bool { return f.Stdin }) {
			kind = RealClock
		}
	}
	if kind != InputClock {
		return clock{kind: kind}, nil
	}
	var chosen clock
	done := make(chan error, 1)
	go func() { // a stream can keep it waiting for ever
		var err error
		chosen, err = find()
		done <- err
	}()
	select {
	case err := <-done:
		return chosen, err
	case <-ctx.Done():
		return clock{}, context.Cause(ctx)
	}
}

// lineClock starts at the first time line, if there is one near the start of a file.
func (s *session) lineClock() (clock, error) {
	for _, file := range s.plan.EventFiles() {
		if s.options.Input.FormatOf(file.Name).ByName() {
			continue
		}
		open := func(source io.Reader) lineSource { return eventio.NewReader(source) }
		start, found, err := lookAhead(file, lookAheadLines, open, isTimeLine)
		if err != nil {
			return clock{}, err
		}
		if found {
			return clock{kind: InputClock, start: start}, nil
		}
	}
	// From a whole second, sums of times round the same way in every run.
	return clock{kind: InputClock, start: float64(time.Now().Unix()), byBatch: true}, nil
}

type lineSource interface {
	Next() (*eventio.Line, error)
}

func isTimeLine(line *eventio.Line) bool {
	return line.Kind == eventio.Time || line.Kind == eventio.SetTime
}

// lookAhead finds the first line with a time, among so many. What it takes from a stream is put back.
func lookAhead(file *sources.EventFile, limit int, open func(io.Reader) lineSource, hasTime func(*eventio.Line) bool) (seconds float64, found bool, err error) {
	opened, err := file.Open()
	if err != nil {
		return 0, false, sources.FileError("read", file.Name, err)
	}
	var source io.Reader = opened
	if file.Stream {
		var taken bytes.Buffer
		source = io.TeeReader(io.LimitReader(opened, lookAheadStreamBytes), &taken)
		file.Open = func() (io.ReadCloser, error) { return rejoined{io.MultiReader(&taken, opened), opened}, nil }
	} else {
		defer func() { _ = opened.Close() }()
	}
	lines := open(source)
	for range limit {
		line, err := lines.Next()
		switch {
		case errors.Is(err, io.EOF):
			return 0, false, nil
		case err != nil:
			return 0, false, sources.FileError("read", file.Name, err)
		case hasTime(line):
			return line.Value, true, nil
		}
	}
	return 0, false, nil
}

type rejoined struct {
	io.Reader
	io.Closer
}

// refusal says why the clock cannot follow a time line, or is nil if it can.
func (c *clock) refusal() error {
	switch {
	case c.kind == RealClock:
		return errors.New("the real clock cannot follow a time line; use --clock input or --clock external")
	case c.byBatch:
		return errors.New("no input has a time line in its first 1,000 lines, so the clock started at the " +
			"present time and cannot follow this one; use --clock external, or put a time line first")
	}
	return nil
}

// reachOffset follows a BATCH line. An offset that has passed is no error, as "BATCH 0" is a way to flush.
func (s *session) reachOffset(ctx context.Context, from origin, milliseconds float64) error {
	switch c := &s.clock; {
	case c.kind == RealClock:
		const longest = float64(1 << 62)
		return wait.For(ctx, time.Duration(min(milliseconds*float64(time.Millisecond), longest))-time.Since(from.opened))
	case c.byBatch && from.elapsed+milliseconds > c.elapsed:
		to := c.start + (from.elapsed+milliseconds)/1000
		if to <= correlator.MaxTime {
			c.elapsed = from.elapsed + milliseconds
			if err := s.fireTimers(to); err != nil {
				return err
			}
		}
		return s.engine.AdvanceTime(to)
	}
	return nil
}

// fireTimers moves the clock from timer to timer up to a limit, so that contexts hear from each other at the
// times they would on the real clock.
func (s *session) fireTimers(limit float64) error {
	for {
		if err := s.engine.Settle(); err != nil {
			return err
		}
		now := s.engine.Now()
		next, pending := s.engine.NextTimer()
		if !pending || next > limit || now >= limit {
			return nil
		}
		if next <= math.Nextafter(now, limit) { // wait(0.0) is due at once, but means the next tick
			next = min(now+realTick, limit)
		}
		s.doctor.Advance()
		if err := s.engine.AdvanceTime(next); err != nil {
			return err
		}
	}
}

// linger lets the clock run on after the last input.
func (s *session) linger(ctx context.Context) error {
	limit := s.options.Linger
	switch {
	case s.clock.kind == RealClock && (limit != nil || len(s.plan.EventFiles()) == 0):
		return s.awaitTimers(ctx, limit)
	case limit != nil:
		return s.fireTimers(min(s.engine.Now()+limit.Seconds(), correlator.MaxTime))
	}
	return nil
}

// awaitTimers waits on the real clock until no timer is pending, or the limit is up if there is one.
func (s *session) awaitTimers(ctx context.Context, limit *time.Duration) error {
	for start := time.Now(); ; {
		before := s.engine.Now()
		if err := s.engine.Settle(); err != nil {
			return err
		}
		if limit != nil && time.Since(start) >= *limit {
			return nil
		}
		// After a tick, the count may be from the middle of an action that has yet to set its next timer.
		if s.engine.Status().Timers == 0 && s.engine.Now() == before {
			return nil
		}
		s.doctor.Advance()
		if err := wait.For(ctx, timerPoll); err != nil {
			return err
		}
	}
}
