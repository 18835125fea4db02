package correlator

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Start lets the real clock of a Paused correlator run. As with SetTime, its first tick fires a repeating timer
// only once for all the time that has passed. Otherwise it does nothing.
func (c *Correlator) Start() {
	if c.config.RealClock && c.paused.Load() {
		// If the system's time is behind, the clock stands still until it has caught up.
		_ = c.tick(seconds(time.Now()), true)
		c.paused.Store(false)
	}
}

// holder is something with recovery actions: an instance, or an event or aggregate that the instance reaches.
type holder struct {
	instance *contexts.Instance
	record   *value.Record
}

// Recover does what Apama does after a restart, to a correlator that has just been restored:
//
//  1. It runs each onBeginRecovery, of monitor instances and of the events and aggregates that they reach.
//  2. It sets the clock to the given time, if that is later. With a real clock, 0 stands for the present.
//  3. It runs onload for the monitors that a PersistentOnly snapshot left out, in order of injection.
//  4. It runs each onConcludeRecovery.
//
// A Journal cannot repeat this, so take a new snapshot afterwards. A Paused correlator still needs its Start.
func (c *Correlator) Recover(at float64) error {
	if c.serial == nil {
		return errParallelSnapshot
	}
	if at == 0 && c.config.RealClock {
		at = seconds(time.Now())
	}
	var holders map[*place][]holder
	var unstarted []*contexts.Monitor
	err := c.input(func() (err error) {
		if holders, err = c.holders(); err != nil {
			return err
		}
		unstarted = c.unstarted()
		return c.notify(holders, types.BeginRecovery)
	})
	if err == nil {
		err = c.tick(min(max(at, c.Now()), MaxTime), true)
	}
	if err != nil {
		return err
	}
	return c.input(func() error {
		for _, m := range unstarted {
			if err := c.start(nil, []*contexts.Monitor{m}); err != nil {
				return err
			}
		}
		return c.notify(holders, types.ConcludeRecovery)
	})
}

// holders finds what instances reach by saving them.
func (c *Correlator) holders() (map[*place][]holder, error) {
	reached := map[*contexts.Instance][]holder{}
	a := newArchive(c, value.NewEncoder(nil))
	a.contexts.Met = func(in *contexts.Instance, r *value.Record) {
		if t := r.Type(); t.Kind != types.KindMonitor && t.Recovers() {
			reached[in] = append(reached[in], holder{in, r})
		}
	}
	if err := a.Run(a.correlator); err != nil {
		return nil, err
	}
	holders := map[*place][]holder{}
	for _, p := range c.livePlaces() {
		for _, in := range slices.Backward(slices.Collect(p.state.Instances)) {
			holders[p] = append(append(holders[p], holder{instance: in}), reached[in]...)
		}
	}
	return holders, nil
}

// notify runs every holder's action before any context handles what those send.
func (c *Correlator) notify(holders map[*place][]holder, action string) error {
	return c.scheduler.await(context.Background(), slices.SortedFunc(maps.Keys(holders), byID), func(p *place) {
		for _, h := range holders[p] {
			p.state.Notify(h.instance, h.record, action)
		}
	})
}

// unstarted returns the monitors that are loaded but have no instance, oldest first.
func (c *Correlator) unstarted() (monitors []*contexts.Monitor) {
	for _, name := range c.catalog.names() {
		if m := c.catalog.monitor(name); m != nil && m.Instances() == 0 {
			monitors = append(monitors, m)
		}
	}
	slices.SortFunc(monitors, func(a, b *contexts.Monitor) int { return byInjection(a.Code.Type, b.Code.Type) })
	return monitors
}
