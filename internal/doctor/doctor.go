// Package doctor says what holds a correlator back, and on which line. docs/doctor.md describes its rules.
//
// A Doctor keeps a bounded history of the correlator's counts. The rules are pure functions of an exam: that
// history and, for a live correlator, a short watch of what it is doing now.
package doctor

import (
	"context"
	"sync"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/wait"
)

const (
	// stepAllowance is how many steps are counted after each reading, and stepCost about what each takes.
	stepAllowance, stepCost = 10_000, 100 * time.Nanosecond
	// watchTime is how long a live correlator is profiled for a diagnosis.
	watchTime = time.Second

	// Readings of a live correlator take at most one part in timeShare of its time, after a first burst.
	timeShare, burstTime = 300, 100 * time.Millisecond
	// The pause between them grows from the shortest after a Nudge to the usual, and is never above the longest.
	shortestPause, usualPause, longestPause = time.Millisecond, time.Second, 30 * time.Second
)

// Doctor follows one correlator. It is safe for concurrent use.
type Doctor struct {
	engine *correlator.Correlator
	nudged chan struct{}

	mu          sync.Mutex
	history     history
	beats, next int64 // of Advance, and when its next reading is due
}

// New returns a doctor with no history. Either Follow or Advance gives it one.
func New(engine *correlator.Correlator) *Doctor {
	return &Doctor{engine: engine, nudged: make(chan struct{}, 1)}
}

// read adds a reading to the history, and returns both with about what the reading has cost.
func (d *Doctor) read(steps int64) (*snapshot, history, time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	start := time.Now()
	received, statements := d.engine.Status().Received, d.engine.Statements()
	vitals := d.engine.Vitals(steps)
	s := newSnapshot(received, vitals, statements)
	d.history = d.history.with(s.reading)
	return s, d.history, time.Since(start) + time.Duration(vitals.StepsTaken)*stepCost
}

// Advance notes that a run has moved on by a few events or a step of its clock. The readings that it takes depend
// on nothing else, so a deterministic run always gets the same diagnosis. A nil Doctor does nothing.
func (d *Doctor) Advance() {
	if d == nil {
		return
	}
	d.mu.Lock()
	d.beats++
	due := d.beats >= d.next
	if due {
		d.next = d.beats + 1 + d.beats/24
	}
	d.mu.Unlock()
	if due {
		d.read(stepAllowance)
	}
}

// Follow takes readings of a live correlator until ctx ends.
func (d *Doctor) Follow(ctx context.Context) {
	credit, pause := burstTime, usualPause
	for last := time.Now(); ctx.Err() == nil; {
		_, _, cost := d.read(stepAllowance)
		credit = max(min(credit+time.Since(last)/timeShare, burstTime)-cost, -longestPause/timeShare)
		last = time.Now()
		_ = wait.For(ctx, -credit*timeShare)
		select {
		case <-time.After(pause):
			pause = min(pause+pause/4, usualPause)
		case <-d.nudged:
			pause = shortestPause
		case <-ctx.Done():
		}
	}
}

// Nudge says that input may be coming. Follow then reads more often for a while, so that a short burst has a trend.
func (d *Doctor) Nudge() {
	select {
	case d.nudged <- struct{}{}:
	default:
	}
}

// Review diagnoses a run that has come to its end, from exact counts alone.
func (d *Doctor) Review() Diagnosis {
	now, h, _ := d.read(0)
	return diagnose(&exam{history: h, now: now})
}

// Examine diagnoses a correlator that is running. It takes about a second, even if the program is stuck.
func (d *Doctor) Examine(ctx context.Context) Diagnosis {
	before, _, _ := d.read(0)
	start, profile := time.Now(), d.engine.WatchProfile(0)
	_ = wait.For(ctx, watchTime)
	w := newWatch(before, profile.Stop())
	// Steps are counted after the profile, which they would distort.
	d.read(10 * stepAllowance)
	_ = wait.For(ctx, watchTime/5)
	now, h, _ := d.read(0)
	w.seconds = time.Since(start).Seconds()
	return diagnose(&exam{history: h, now: now, watch: w})
}
