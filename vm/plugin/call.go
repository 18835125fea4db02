package plugin

import (
	"github.com/weir-epl/weir/vm/builtin"
	"github.com/weir-epl/weir/vm/value"
)

// Call is one call of a method. It is valid until the method returns.
type Call struct {
	env      builtin.Env
	instance *Instance
}

// Host returns the correlator.
func (c Call) Host() Host { return c.instance.host }

// World returns the calling context: its time, its reference and the types that are loaded.
func (c Call) World() builtin.World { return c.env }

// State returns this correlator's state; see Plugin.State.
func (c Call) State() any { return c.instance.state() }

// Send puts an event at the back of a context's queue, and gives it away. The method should return its error.
func (c Call) Send(to *value.Context, event *value.Record) error {
	return fromMachine(c.instance.host.Send(c.env, to, event))
}

// Run calls an action value. The method should return its error, which then reaches the program unchanged.
func (c Call) Run(action *value.Action, args ...value.Value) (value.Value, error) {
	result, err := c.env.Call(action, args)
	return result, fromMachine(err)
}

// machineError carries an exception or an order to stop through a method.
type machineError struct{ error }

func fromMachine(err error) error {
	if err == nil {
		return nil
	}
	return machineError{err}
}
