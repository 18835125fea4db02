package correlator

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/types"
)

// Deletion says what to unload.
type Deletion struct {
	// Names are full names of monitors, event types and aggregates. All means everything that is loaded.
	Names []string
	All   bool
	// Force also deletes whatever uses them. Otherwise that is an error.
	Force bool
	// Kill ends instances at once, even one that is running, without ondie or onunload. Otherwise each ends after
	// the work that its context already has queued.
	Kill bool
}

// Delete unloads monitors and types. On an error it has deleted nothing.
func (c *Correlator) Delete(d Deletion) error { return c.DeleteContext(context.Background(), d) }

// DeleteContext is to Delete as InjectContext is to Inject, except that a kill acts at once and is never given up.
func (c *Correlator) DeleteContext(ctx context.Context, d Deletion) error {
	doomed, err := c.doomed(d)
	if err != nil {
		return err
	}
	if d.Kill { // before any lock that a stuck onload could hold
		c.kill(namesOf(doomed))
		ctx = context.WithoutCancel(ctx)
	}
	if doomed = slices.DeleteFunc(doomed, c.catalog.gone); len(doomed) == 0 {
		return nil
	}
	if err := c.beginChange(ctx); err != nil {
		return err
	}
	defer c.endChange()
	return c.input(func() error {
		var affected []*place
		if len(c.catalog.monitorsAmong(doomed)) > 0 {
			affected = c.livePlaces()
		}
		if err := c.reach(ctx, affected...); err != nil {
			return err
		}
		// An injection may have added users meanwhile, and a monitor may have ended by itself.
		rest := slices.DeleteFunc(doomed, c.catalog.gone)
		if rest, err = c.doomed(Deletion{Names: namesOf(rest), Force: d.Force || d.All}); err != nil {
			return err
		}
		c.journal.record(&Input{Kind: InputDelete, Names: namesOf(rest)})
		if err := c.endMonitors(c.livePlaces(), c.catalog.monitorsAmong(rest)); err != nil {
			return err
		}
		c.removeTypes(rest)
		c.sweep()
		return nil
	})
}

func namesOf(list []*types.Type) []string {
	names := make([]string, len(list))
	for i, t := range list {
		names[i] = t.Name
	}
	return names
}

// doomed returns what a deletion covers, users before what they use.
func (c *Correlator) doomed(d Deletion) ([]*types.Type, error) {
	if d.All {
		d.Names = c.catalog.names()
	}
	var named []*types.Type
	for _, name := range d.Names {
		if t := c.catalog.lookup(name); t != nil {
			named = append(named, t)
		} else if near := diag.Nearest(name, c.catalog.names()); near != "" {
			return nil, fmt.Errorf("nothing named %s is loaded; did you mean %s?", name, near)
		} else if !d.All {
			return nil, fmt.Errorf("nothing named %s is loaded", name)
		}
	}
	all := c.catalog.withUsers(named)
	if d.Force || d.All {
		return all, nil
	}
	// An event declared inside a monitor goes with it.
	users := slices.DeleteFunc(slices.Clone(all), func(t *types.Type) bool {
		return slices.Contains(named, t) || c.catalog.nestedInAny(t, all)
	})
	if len(users) > 0 {
		return nil, fmt.Errorf("%s is still used by %s; delete that too, or force the deletion",
			strings.Join(d.Names, ", "), strings.Join(namesOf(users), ", "))
	}
	return all, nil
}

func (c *Correlator) endMonitors(in []*place, monitors []*contexts.Monitor) error {
	if len(monitors) == 0 {
		return nil
	}
	for _, m := range monitors {
		m.Deleted.Store(true)
	}
	return c.scheduler.await(context.Background(), in, func(p *place) {
		for _, m := range monitors {
			p.state.Delete(m)
		}
	})
}

func (c *Correlator) removeTypes(list []*types.Type) {
	for _, t := range list {
		if t.Kind != types.KindMonitor && c.catalog.remove(t) {
			c.channels.checkAllInput()
			c.logRemoval("type", t.Name)
		}
	}
}

// kill ends the instances of the monitors among the names.
func (c *Correlator) kill(names []string) {
	if s := c.serial; s != nil {
		s.visit(func() {
			in := &Input{Kind: InputKill, Names: names}
			if s.parked {
				in.Progress = new(c.progress())
			}
			c.journal.record(in)
			c.killNow(names)
		})
		return
	}
	monitors := c.markKilled(names)
	c.visitAll(func(p *place) { p.kill(monitors) })
}

// killNow is kill for whoever holds the serial runner.
func (c *Correlator) killNow(names []string) {
	monitors := c.markKilled(names)
	for _, p := range c.livePlaces() {
		p.kill(monitors)
	}
}

func (c *Correlator) markKilled(names []string) (monitors []*contexts.Monitor) {
	for _, name := range names {
		if m := c.catalog.monitor(name); m != nil {
			m.Killed.Store(true)
			monitors = append(monitors, m)
		}
	}
	return monitors
}

func (p *place) kill(monitors []*contexts.Monitor) {
	for _, m := range monitors {
		p.state.Kill(m)
	}
}

func (p *place) Unloaded(m *contexts.Monitor) {
	p.c.catalog.remove(m.Code.Type)
	p.c.logRemoval("monitor", m.Name())
}

func (c *Correlator) logRemoval(kind, name string) {
	if !c.config.QuietRemovals {
		c.logf(Info, "Removed %s %s", kind, name)
	}
}

// sweep has the contexts drop what they keep for code that is no longer loaded.
func (c *Correlator) sweep() {
	if !c.catalog.unswept.Swap(false) {
		return
	}
	c.groups.forget(c.catalog.gone)
	for _, p := range c.livePlaces() {
		c.scheduler.post(p, entry{control: (*place).forget})
	}
}
