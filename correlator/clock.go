package correlator

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/contexts/timer"
	"github.com/weir-epl/weir/vm/value"
)

// MaxTime is the latest time that the clock can show, in seconds since 1970.
const MaxTime = 1e12

// ErrRealClock is returned by an attempt to move a clock that follows the system's.
var ErrRealClock = errors.New("the correlator follows the real clock, so its time cannot be set")

// clock is the correlator's time. A tick goes only to the contexts whose alarm is due. The others catch up from
// the time that each entry of their queue carries, which no program can tell apart.
type clock struct {
	now atomic.Uint64 // float bits

	mu     sync.Mutex
	alarms timer.Queue[*place]
	lane   timer.Lane[*place]
	due    []*place
}

func (k *clock) set(now float64) { k.now.Store(math.Float64bits(now)) }

func seconds(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

// Now returns the time of the latest tick, in seconds since 1970.
func (c *Correlator) Now() float64 { return math.Float64frombits(c.clock.now.Load()) }

// AdvanceTime moves an external clock forwards, as &TIME does. Each timer fires at its own time on the way.
func (c *Correlator) AdvanceTime(to float64) error { return c.moveClock(to, false) }

// SetTime is like AdvanceTime, but as with &SETTIME a repeating timer fires only once for the whole gap.
func (c *Correlator) SetTime(to float64) error { return c.moveClock(to, true) }

// NextTimer returns a time before which no timer is due, once the correlator has settled. It is false when the
// clock can move on without waking any context.
func (c *Correlator) NextTimer() (float64, bool) {
	c.clock.mu.Lock()
	defer c.clock.mu.Unlock()
	if first := c.clock.alarms.First(); first != nil {
		return first.Time(), true
	}
	return 0, false
}

func (c *Correlator) moveClock(to float64, jump bool) error {
	if c.config.RealClock && !c.journal.replaying.Load() {
		return ErrRealClock
	}
	if !(to <= MaxTime) {
		return fmt.Errorf("time %s is out of range: the limit is 1e12 seconds", value.AppendFloat(nil, to))
	}
	return c.tick(to, jump)
}

func (c *Correlator) tick(to float64, jump bool) error {
	return c.input(func() error {
		k := &c.clock
		k.mu.Lock()
		defer k.mu.Unlock()
		if now := c.Now(); to < now {
			return fmt.Errorf("time cannot go back from %s to %s", value.AppendFloat(nil, now), value.AppendFloat(nil, to))
		}
		first := k.alarms.First()
		wakes := jump || first != nil && first.Time() <= to
		if c.journal.to != nil {
			c.journal.tick(to, jump, wakes)
		}
		if wakes {
			c.wake(to, jump)
		}
		k.set(math.Abs(to))
		return nil
	})
}

// wake posts a tick to the contexts whose alarms are due, or a jump to all.
func (c *Correlator) wake(to float64, jump bool) {
	k := &c.clock
	due := k.due[:0]
	for first := k.alarms.First(); first != nil && first.Time() <= to; first = k.alarms.First() {
		k.alarms.Remove(first, &k.lane)
		first.Owner.alarmTime.Store(math.Float64bits(math.Inf(1)))
		due = append(due, first.Owner)
	}
	k.due = due
	tick := entry{time: to}
	if jump {
		due, tick = c.livePlaces(), entry{control: func(p *place) { p.state.Jump(to) }}
	} else if len(due) > 1 {
		slices.SortFunc(due, byID)
	}
	for _, p := range due {
		c.scheduler.post(p, tick)
	}
	clear(k.due)
}

// setAlarm makes sure that the context gets a tick when its first timer is due. An alarm that has become too
// early is left, as it costs only one needless tick.
func (p *place) setAlarm() {
	if due := p.state.NextTimer(); due < math.Float64frombits(p.alarmTime.Load()) {
		p.moveAlarm(due)
	}
}

func (p *place) moveAlarm(due float64) {
	k := &p.c.clock
	k.mu.Lock()
	defer k.mu.Unlock()
	if now := p.c.Now(); due <= now && p.state.Now() < now { // it was busy when the tick went out
		p.c.scheduler.post(p, entry{time: now})
		return
	}
	k.alarms.Remove(&p.alarm, &k.lane)
	k.alarms.Add(&p.alarm, due, &k.lane)
	p.alarmTime.Store(math.Float64bits(due))
}

func (c *Correlator) followSystemTime() {
	origin := time.Now().Round(0)
	ticker := time.NewTicker(c.config.TickInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			// If the system's time was set back, the clock stands still until it has caught up.
			if !c.paused.Load() {
				// Ticks are whole intervals apart, or their jitter would decide which one a timer of that period meets.
				_ = c.tick(seconds(origin.Add(time.Since(origin).Truncate(c.config.TickInterval))), false)
			}
		case <-c.closed:
			return
		}
	}
}
