package compile

import (
	"slices"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

// readOnlyInputs returns Func.ReadOnly for a written action, working it out if it is in this file. While that
// is under way the answer is "no", which is safe for recursion.
func (c *compiler) readOnlyInputs(action *types.Action) []bool {
	fn := bytecode.Of(action)
	if fn.ReadOnly == nil {
		source := c.sources[action]
		fn.ReadOnly = make([]bool, 1+len(source.Params))
		for i, local := range append([]*ir.Local{source.Self}, source.Params...) {
			fn.ReadOnly[i] = local == nil || c.optimise && c.readsOnly(local, source.Body)
		}
	}
	return fn.ReadOnly
}

// readsOnly reports whether the code neither changes nor keeps what local refers to, or any changeable part
// of it. Callees are already loaded or in the same file, so no later injection can undo the proof.
func (c *compiler) readsOnly(local *ir.Local, code ...ir.Node) bool {
	if immutable(local.Type) {
		return true
	}
	u := uses{compiler: c, local: local}
	for _, n := range code {
		ir.Inspect(n, u.visit)
	}
	return !u.escapes
}

// uses searches for a mention of local that is not known to be harmless.
type uses struct {
	*compiler
	local   *ir.Local
	escapes bool
}

// reaches reports whether e is the local, or a field or element inside it.
func (u *uses) reaches(e ir.Expr) bool {
	for {
		switch part := e.(type) {
		case *ir.Field:
			e = part.X
		case *ir.Index:
			e = part.X
		case *ir.LocalRef:
			return part.Local == u.local
		default:
			return false
		}
	}
}

// read visits expressions whose consumer only looks at them, or copies them.
func (u *uses) read(list ...ir.Expr) {
	for _, e := range list {
		switch e := e.(type) {
		case nil, *ir.LocalRef:
		case *ir.Field:
			u.read(e.X)
		case *ir.Index:
			u.read(e.X, e.Key)
		case *ir.Wrap:
			u.read(e.X)
		case *ir.Construct:
			u.read(e.Fields...)
		default:
			ir.Inspect(e, u.visit)
		}
	}
}

// visit handles the nodes that make a mention harmless. Any LocalRef that it still reaches is not.
func (u *uses) visit(n ir.Node) bool {
	switch n := n.(type) {
	case *ir.LocalRef:
		u.escapes = u.escapes || n.Local == u.local
	case *ir.Assign:
		u.escapes = u.escapes || u.reaches(n.Target)
	case *ir.Field, *ir.Index:
		if e := n.(ir.Expr); immutable(e.ResultType()) {
			u.read(e)
			return false
		}
	case *ir.Binary:
		u.read(n.X, n.Y)
		return false
	case *ir.Send:
		u.read(n.Value, n.To)
		return false
	case *ir.For:
		u.escapes = u.escapes || u.reaches(n.Var)
		if immutable(n.Seq.ResultType().Elem) {
			u.read(n.Seq)
			ir.Inspect(n.Body, u.visit)
			return false
		}
	case *ir.Call:
		u.call(n)
		return false
	case *ir.Listen:
		kept := []ir.Node{n.Body}
		for operand := range lateOperands(n) {
			kept = append(kept, operand)
		}
		u.escapes = u.escapes || slices.Contains(u.mentioned(kept), u.local)
	case *ir.From:
		u.escapes = u.escapes || slices.Contains(u.mentioned([]ir.Node{n.Body}), u.local)
	case *ir.Query:
		u.escapes = u.escapes || slices.Contains(u.mentioned(written(n.Clauses())), u.local)
	}
	return !u.escapes
}

func (u *uses) call(e *ir.Call) {
	for i, input := range append([]ir.Expr{e.Receiver}, e.Args...) {
		if input == nil {
			continue
		}
		if u.onlyReads(e.Action, i) {
			u.read(input)
		} else {
			ir.Inspect(input, u.visit)
		}
	}
}

// onlyReads reports whether an action neither changes nor keeps input i, where 0 is the receiver.
func (u *uses) onlyReads(action *types.Action, i int) bool {
	if action.Origin == types.Written {
		return u.readOnlyInputs(action)[i]
	}
	result := action.Type.Result
	if action.Origin != types.BuiltIn || !action.SideEffectFree || result == nil {
		return false
	}
	return immutable(result) || action.Name == "clone" || action.Name == "keys"
}
