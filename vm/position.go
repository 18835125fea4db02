package vm

import "github.com/weir-epl/weir/vm/bytecode"

// Position returns the instruction that an interrupt arrived at, and how deep its call is, counted from 1.
// Between runs fn is nil.
func (m *Machine) Position() (fn *bytecode.Func, at, depth int) {
	if m.pc == nil {
		return nil, 0, 0
	}
	if fn = function(m.frameAt(m.fp)); fn == nil {
		return nil, 0, 0
	}
	return fn, position(fn, m.pc), int(m.stack[m.fp+1].N)
}
