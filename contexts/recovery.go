package contexts

import (
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// Notify runs the action of this name on an instance's monitor, or on an event or aggregate that the instance
// holds. It does nothing if there is no such action, or the instance has ended.
func (c *Context) Notify(in *Instance, on *value.Record, name string) {
	t := in.Monitor.Code.Type
	if on != nil {
		t = on.Type()
	}
	if action := t.Action(name); action != nil && in.phase == living && !c.stopped {
		fn := bytecode.Of(action)
		c.machine.Inputs(fn)[0] = on.Value()
		c.run(in, fn)
		c.drain()
	}
}
