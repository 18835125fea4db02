package correlator

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

// Inject compiles the sources and starts their monitors, in the given order unless one needs a later one. If
// any has an error, nothing is loaded, and the error is a diag.List of them all. It returns when every onload
// has run. An exception there ends that instance, but does not fail the injection.
func (c *Correlator) Inject(sources ...Source) error {
	return c.InjectContext(context.Background(), sources...)
}

// InjectContext is Inject for a caller that may give up while it waits behind other work. Nothing is loaded then.
func (c *Correlator) InjectContext(ctx context.Context, sources ...Source) error {
	if err := c.beginChange(ctx); err != nil {
		return err
	}
	defer c.endChange()
	started := time.Now()
	units, err := c.compile(sources)
	if err != nil {
		return err
	}
	c.noteCompiled(units, started)
	return c.input(func() error {
		if err := c.reach(ctx, c.main); err != nil {
			return err
		}
		c.journal.record(&Input{Kind: InputInject, Sources: sources})
		c.sweep()
		for _, unit := range units {
			if c.parallel != nil && c.config.SettleEachFile {
				c.parallel.settle()
			}
			if err := c.start(nil, c.define(unit)); err != nil {
				return err
			}
		}
		return nil
	})
}

// beginChange waits for the injection or deletion under way.
func (c *Correlator) beginChange(ctx context.Context) error {
	select {
	case c.catalog.changing <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *Correlator) endChange() { <-c.catalog.changing }

// reach waits for the work queued in some contexts. It is the last point at which a change can be given up.
func (c *Correlator) reach(ctx context.Context, in ...*place) error {
	if c.parallel == nil || ctx.Done() == nil {
		return ctx.Err()
	}
	return cmp.Or(c.parallel.await(ctx, in, func(*place) {}), ctx.Err())
}

// define adds a unit's definitions to the catalog, and returns its monitors.
func (c *Correlator) define(unit *bytecode.Unit) []*contexts.Monitor {
	monitors := c.catalog.add(unit)
	if c.config.Loaded != nil {
		c.config.Loaded(unit.Source.Name, unit.Source.Text)
	}
	// Apama lists them last first, and its users' tests compare these lines.
	for _, t := range slices.Backward(unit.Types) {
		c.logf(Info, "Added type %s", t.Name)
	}
	for _, m := range slices.Backward(monitors) {
		c.logf(Info, "Added monitor %s", m.Name())
	}
	return monitors
}

// start ends the main context's instances of some monitors and loads others, with no input in between.
func (c *Correlator) start(old, monitors []*contexts.Monitor) error {
	return c.scheduler.await(context.Background(), []*place{c.main}, func(main *place) {
		for _, m := range old {
			main.state.Delete(m)
		}
		for _, m := range monitors {
			main.load(m)
		}
	})
}

// Replace is like Inject, but first deletes the loaded monitors that the sources define again. Input is held
// back meanwhile, so each event meets either the old monitors or the new. An event type can change too, if all
// that uses it is replaced with it.
func (c *Correlator) Replace(sources ...Source) error {
	return c.ReplaceContext(context.Background(), sources...)
}

// ReplaceContext is to Replace as InjectContext is to Inject.
func (c *Correlator) ReplaceContext(ctx context.Context, sources ...Source) error {
	if err := c.beginChange(ctx); err != nil {
		return err
	}
	defer c.endChange()
	started := time.Now()
	units, replaced, err := c.compileReplacement(sources)
	if err != nil {
		return err
	}
	c.noteCompiled(units, started)
	c.intake.Lock()
	defer c.intake.Unlock()
	return c.input(func() error {
		if err := c.reach(ctx, c.livePlaces()...); err != nil {
			return err
		}
		c.journal.record(&Input{Kind: InputReplace, Sources: sources})
		if err := c.flushContexts(context.Background()); err != nil {
			return err
		}
		old := c.catalog.monitorsAmong(replaced)
		if len(old) < len(replaced) {
			c.channels.checkAllInput()
		}
		if err := c.endMonitors(without(c.livePlaces(), c.main), old); err != nil {
			return err
		}
		var monitors []*contexts.Monitor
		for _, unit := range units {
			monitors = append(monitors, c.define(unit)...)
		}
		if err := c.start(old, monitors); err != nil {
			return err
		}
		c.sweep()
		return c.flushContexts(context.Background())
	})
}

// compileReplacement keeps the loaded event types if it can, as other code may use them.
func (c *Correlator) compileReplacement(sources []Source) (units []*bytecode.Unit, replaced []*types.Type, err error) {
	files, err := parse(sources)
	if err != nil {
		return nil, nil, err
	}
	var redefined []*types.Type
	for _, name := range slices.Sorted(maps.Keys(files.declared)) {
		if t := c.catalog.lookup(name); t != nil && t.Kind == types.KindMonitor {
			replaced = append(replaced, t)
		} else if t != nil {
			redefined = append(redefined, t)
		}
	}
	if units, err = c.build(files, replaced); err == nil {
		return units, replaced, nil
	}
	var pinned []string
	for _, t := range redefined {
		others := slices.DeleteFunc(c.catalog.withUsers([]*types.Type{t}), func(u *types.Type) bool { return files.declared[u.Name] })
		if len(others) == 0 {
			replaced = append(replaced, t)
		} else {
			pinned = append(pinned, fmt.Sprintf("\n%s can change only if %s is replaced with it", t, strings.Join(namesOf(others), ", ")))
		}
	}
	if units, err = c.build(files, replaced); err != nil {
		return nil, nil, fmt.Errorf("%w%s", err, strings.Join(pinned, ""))
	}
	return units, replaced, nil
}
