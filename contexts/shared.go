package contexts

import (
	"slices"

	"github.com/weir-epl/weir/contexts/stream"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// SharedGlobals is one record of globals for the first instances of several monitors, all in one context. Of any
// two of these monitors, one's fields must start with all of the other's. The zero value is ready.
type SharedGlobals struct{ record *value.Record }

// LoadSharing is like Load, but the instance works on the shared globals, which outlive it.
func (c *Context) LoadSharing(m *Monitor, shared *SharedGlobals) {
	if old := shared.record; old == nil {
		shared.record = value.Default(m.Code.Type, c.now).Record()
	} else if len(old.Fields()) < len(m.Code.Type.Fields) {
		shared.record = value.Default(m.Code.Type, c.now).Record()
		copy(shared.record.Fields(), old.Fields())
		for _, in := range c.sharers(old) {
			in.globals = shared.record
		}
	}
	c.load(m, shared.record)
	// One instance can now quit the last listener of another.
	for _, in := range c.sharers(shared.record) {
		c.conclude(in, nil)
	}
	c.drain()
}

// sharers returns the instances that work on a record, oldest first.
func (c *Context) sharers(globals *value.Record) (list []*Instance) {
	for in := range c.Instances {
		if in.globals == globals {
			list = append(list, in)
		}
	}
	slices.Reverse(list)
	return list
}

var errForeignStreams = value.Throw(value.IllegalStateException,
	"these streams belong to different monitor instances; make both in one place")

// networkFor returns the network in which a query or stream listener runs: that of its inputs. Only shared
// globals can make that another instance's.
func (c *Context) networkFor(code *bytecode.Consumer, args []value.Value) (*streams, error) {
	var network *streams
	for i := range code.Inputs {
		if node, _ := stream.NodeOf(args[i]); node != nil {
			if network != nil && network != networkOf(node) {
				return nil, errForeignStreams
			}
			network = networkOf(node)
		}
	}
	if network == nil {
		network = c.streamsOf(c.running)
	}
	return network, nil
}

func networkOf(n *stream.Node) *streams { return n.Host().(*streams) }
