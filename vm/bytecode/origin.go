package bytecode

import (
	"slices"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Holder names where values of a Type are kept: in field Index of a Record (a monitor's fields are its globals),
// or in input Index of a Func. The elements of a collection have the collection's holder, with their own Type.
type Holder struct {
	Record *types.Type
	Func   *Func
	Index  int
	Type   *types.Type
}

// Of returns the same holder for another type, or for nothing if h is unknown.
func (h Holder) Of(t *types.Type) Holder {
	if h.Type != nil {
		h.Type = t
	}
	return h
}

// Origin guesses where the value in a register came from, by the last write before instruction at. It ignores
// branches, so it serves reports and never optimisations. A dictionary's keys or values count as the dictionary.
// The zero Holder means that the value is new, or that its origin is not known.
func (fn *Func) Origin(at int, register uint16) Holder { return fn.origin(at, register, true) }

func (fn *Func) origin(at int, register uint16, throughLists bool) Holder {
	pc := fn.lastWrite(at, register)
	if pc < 0 {
		if i := int(register)/SlotSize - ReceiverSlot; i >= 0 && i < len(fn.Inputs) {
			return Holder{Func: fn, Index: i, Type: fn.Inputs[i]}
		}
		return Holder{}
	}
	switch in := &fn.Code[pc]; in.Op.Unfused() {
	case Move, ForStart:
		return fn.origin(pc, in.B, throughLists)
	case GetGlobal:
		return fieldAt(fn.Owner, in.B)
	case GetField:
		return fieldAt(fn.origin(pc, in.B, false).Type, in.C)
	case ForRef: // its cursor was made just before the jump that leads here
		return fn.origin(pc+int(int16(in.C)), in.B, false).element()
	case GetRef, GetEntry:
		return fn.origin(pc, in.B, false).element()
	case Unwrap, Cast, CastObject:
		return fn.origin(pc, in.B, false).Of(fn.Types[in.C])
	case CallNative:
		method := fn.Natives[in.C].Def
		if method.Origin != types.BuiltIn || !method.HasReceiver() {
			break
		}
		receiver := fn.origin(pc, in.B, false)
		if throughLists && (method.Name == "keys" || method.Name == "values") {
			return receiver
		}
		return receiver.Of(method.Type.Result)
	default:
	}
	return Holder{}
}

func (h Holder) element() Holder {
	if h.Type == nil {
		return h
	}
	return h.Of(h.Type.Elem)
}

func fieldAt(record *types.Type, offset uint16) Holder {
	if record != nil {
		for i, f := range record.Fields {
			if value.FieldOffset(i) == int(offset) {
				return Holder{Record: record, Index: i, Type: f.Type}
			}
		}
	}
	return Holder{}
}

// lastWrite returns the instruction that last set a register, or -1.
func (fn *Func) lastWrite(at int, register uint16) int {
	for pc := at - 1; pc >= 0; pc-- {
		in := &fn.Code[pc]
		if in.Op == Jump { // a for loop sets its variable at the bottom
			if test := pc + int(in.Wide()); test > at && fn.Code[test].Op == ForRef && fn.Code[test].A == register {
				return test
			}
		}
		if first := formats[in.Op].operands[0]; in.A == register && (first == 'P' || first == 'W' || first == 'B') {
			return pc
		}
	}
	return -1
}

// Unfused returns the first operation of a pair, and any other operation as it is.
func (op Op) Unfused() Op {
	if i := slices.IndexFunc(Pairs[:], func(p Pair) bool { return p.Fused == op }); i >= 0 {
		return Pairs[i].First
	}
	return op
}

// LoopStart reports whether instruction at jumps backwards, as only the test of a loop does, and where to.
func (fn *Func) LoopStart(at int) (start int, isLoop bool) {
	for letter, n := range fn.Code[at].operands {
		if (letter == 'j' || letter == 'J') && n <= 0 {
			return at + n, true
		}
	}
	return 0, false
}
