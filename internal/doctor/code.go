package doctor

import (
	"slices"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// reach lists the code that can run on behalf of root, nearest first, and who calls each. An action that is taken
// as a value counts as called.
func reach(root *bytecode.Func) (list []*bytecode.Func, callers map[*bytecode.Func]*bytecode.Func) {
	if root == nil {
		return nil, nil
	}
	list, callers = []*bytecode.Func{root}, map[*bytecode.Func]*bytecode.Func{root: nil}
	for i := 0; i < len(list); i++ {
		callees := slices.Clone(list[i].Callees)
		for _, a := range list[i].Actions {
			callees = append(callees, bytecode.Of(a))
		}
		for _, callee := range callees {
			if _, known := callers[callee]; !known && callee != nil {
				list, callers[callee] = append(list, callee), list[i]
			}
		}
	}
	return list, callers
}

// calls returns the lines by which root comes to fn, outermost first, and whether it does.
func calls(root, fn *bytecode.Func) (chain []Place, reached bool) {
	_, callers := reach(root)
	_, reached = callers[fn]
	for ; callers[fn] != nil; fn = callers[fn] {
		from := callers[fn]
		if at := slices.IndexFunc(from.Code, func(in bytecode.Instr) bool {
			return in.Op == bytecode.Call && from.Callees[in.C] == fn || in.Op == bytecode.Bind && bytecode.Of(from.Actions[in.C]) == fn
		}); at >= 0 {
			chain = slices.Insert(chain, 0, placeAt(from, at).noting("leads to %s", fn.Name))
		}
	}
	return chain, reached
}

// use is an instruction that calls a built-in method, or stands for one.
type use struct {
	fn     *bytecode.Func
	at     int
	method string
}

// useAt returns what an instruction does to the value in its register B. The method is empty if it is none.
func useAt(fn *bytecode.Func, at int) use {
	u := use{fn: fn, at: at}
	switch in := &fn.Code[at]; {
	case in.Op == bytecode.SetEntry:
		u.method = "add"
	case in.Op >= bytecode.AppendByte && in.Op <= bytecode.AppendPair:
		u.method = "append"
	case in.Op == bytecode.Die:
		u.method = "die"
	case in.Op == bytecode.CallNative && fn.Natives[in.C].Def.Origin == types.BuiltIn && fn.Natives[in.C].Def.HasReceiver():
		u.method = fn.Natives[in.C].Def.Name
	}
	return u
}

func (u use) receiver() bytecode.Holder { return u.fn.Origin(u.at, u.fn.Code[u.at].B) }

// uses lists where the methods are used on behalf of root.
func uses(root *bytecode.Func, methods ...string) (list []use) {
	all, _ := reach(root)
	for _, fn := range all {
		for at := range fn.Code {
			if u := useAt(fn, at); slices.Contains(methods, u.method) {
				list = append(list, u)
			}
		}
	}
	return list
}

// replaces reports whether root, or what it calls, assigns to the global that a holder names.
func replaces(root *bytecode.Func, holder bytecode.Holder) bool {
	all, _ := reach(root)
	return slices.ContainsFunc(all, func(fn *bytecode.Func) bool {
		return fn.Owner == holder.Record && slices.ContainsFunc(fn.Code, func(in bytecode.Instr) bool {
			return in.Op.Unfused() == bytecode.SetGlobal && int(in.B) == value.FieldOffset(holder.Index)
		})
	})
}

// mayBe reports whether a value of this origin can be the one in a holder. A parameter can be any of its type.
func mayBe(origin, holder bytecode.Holder) bool {
	return origin == holder || origin.Func != nil && origin.Type == holder.Type
}

// scannedBy returns the origins of what the loop that is tested at an instruction steps through.
func scannedBy(fn *bytecode.Func, test int) (origins []bytecode.Holder) {
	if in := &fn.Code[test]; in.Op >= bytecode.ForByte && in.Op <= bytecode.ForPair {
		start, _ := fn.LoopStart(test)
		return []bytecode.Holder{fn.Origin(start, in.B)}
	}
	for at, _ := fn.LoopStart(test); at < test; at++ {
		if in := &fn.Code[at]; in.Op >= bytecode.Size && in.Op <= bytecode.GetPair {
			origins = append(origins, fn.Origin(at, in.B))
		}
	}
	return origins
}

// expires reports whether time alone ends the part of a pattern at a node.
func expires(nodes []bytecode.Node, n int) bool {
	switch node := &nodes[n]; node.Op {
	case ir.Wait, ir.Calendar, ir.Within:
		return true
	case ir.Not:
		return expires(nodes, node.X)
	case ir.FollowedBy:
		return expires(nodes, node.X) && expires(nodes, node.Y)
	case ir.And, ir.Or, ir.Xor:
		return expires(nodes, node.X) || expires(nodes, node.Y)
	default:
		return false
	}
}

func (s statement) expires() bool {
	return s.listener != nil && expires(s.listener.Nodes, len(s.listener.Nodes)-1)
}

func (s statement) hasTimer() bool {
	return s.listener != nil && slices.ContainsFunc(s.listener.Nodes, func(n bytecode.Node) bool {
		return n.Op == ir.Wait || n.Op == ir.Calendar || n.Op == ir.Within
	})
}
