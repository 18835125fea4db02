package correlator

import (
	"fmt"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/lang/types"
)

// DeleteMonitor ends all instances of a monitor, each after the work that its context already has queued. Their
// ondie and the monitor's onunload run.
func (c *Correlator) DeleteMonitor(name string) error {
	m := c.catalog.monitor(name)
	if m == nil {
		return fmt.Errorf("no monitor named %s is loaded", name)
	}
	m.Deleted.Store(true)
	return c.await(c.livePlaces(), func(state *contexts.Context) { state.Delete(m) })
}

// KillMonitor ends all instances of a monitor at once, even one that is running, without ondie or onunload.
func (c *Correlator) KillMonitor(name string) error {
	m := c.catalog.monitor(name)
	if m == nil {
		return fmt.Errorf("no monitor named %s is loaded", name)
	}
	m.Killed.Store(true)
	c.visitAll(func(p *place) { p.state.Kill(m) })
	return nil
}

func (p *place) Unloaded(m *contexts.Monitor) {
	p.c.catalog.removeMonitor(m)
	p.state.Forget(func(t *types.Type) bool { return t == m.Code.Type })
	p.c.logf(Info, "Removed monitor %s", m.Name())
}
