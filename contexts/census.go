package contexts

import (
	"slices"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// The limits of a census of one context.
const (
	censusPicks     = 256    // instances of a monitor, or elements of a collection, that stand for the rest
	censusExact     = 4      // the oldest instances of a monitor, which are unlike those that they spawn
	censusListeners = 64     // of one instance, newest first
	censusDepth     = 12     // references followed from a variable
	censusObjects   = 20_000 // in all
)

// Size estimates how many sequences or dictionaries one holder has, and their entries.
type Size struct{ Collections, Entries float64 }

type census struct {
	sizes map[bytecode.Holder]Size
	seen  map[value.Value]bool
}

// Census adds the sizes of the collections that globals and listeners hold. It looks into a sample of the
// instances and elements, so unlike a full walk it can be repeated often.
func (c *Context) Census(sizes map[bytecode.Holder]Size) {
	var monitors []*Monitor
	instances := map[*Monitor][]*Instance{}
	for in := range c.Instances {
		if instances[in.Monitor] == nil {
			monitors = append(monitors, in.Monitor)
		}
		instances[in.Monitor] = append(instances[in.Monitor], in)
	}
	k := census{sizes, map[value.Value]bool{}}
	for _, m := range monitors {
		all := instances[m]
		rest := max(len(all)-censusExact, 0)
		for _, in := range all[rest:] {
			k.instance(in, 1, censusPicks)
		}
		spread(rest, censusPicks, func(share, weight float64, picks int) {
			k.instance(all[int(share*float64(rest))], weight, picks)
		})
	}
}

// spread picks evenly among n things. Each pick stands for weight of them, and has its part of the picks to spend.
func spread(n, picks int, visit func(share, weight float64, picks int)) {
	taken := min(n, picks)
	for i := range taken {
		visit((float64(i)+0.5)/float64(taken), float64(n)/float64(taken), picks/taken)
	}
}

func (k *census) instance(in *Instance, weight float64, picks int) {
	k.walk(bytecode.Holder{Type: in.globals.Type()}, in.globals.Value(), weight, picks, censusDepth)
	for a, n := in.attempts, 0; a != nil && n < censusListeners; a, n = a.next, n+1 {
		if a.state == nil || a.state.Owner.values == 0 {
			continue
		}
		s := a.state.Owner
		for i, v := range a.values.Slice(s.values)[:s.Listener.Captures] {
			body := s.Listener.Body
			k.walk(bytecode.Holder{Func: body, Index: 1 + i, Type: body.Inputs[1+i]}, v, weight, picks, censusDepth)
		}
	}
}

func mayHoldCollection(t *types.Type) bool {
	if t.Kind == types.KindEvent || t.Kind == types.KindMonitor {
		return slices.ContainsFunc(t.Fields, func(f types.Field) bool { return !f.Type.IsPrimitive() })
	}
	return t.Kind == types.KindAny || t.Kind == types.KindOptional || t.Kind >= types.KindAction && !t.IsRecord()
}

func (k *census) walk(h bytecode.Holder, v value.Value, weight float64, picks, depth int) {
	t := h.Type
	if depth == 0 || len(k.seen) >= censusObjects || !mayHoldCollection(t) || v.Empty() {
		return
	}
	depth--
	switch t.Kind {
	case types.KindAny, types.KindOptional:
		k.walk(h.Of(v.HeldType()), v.Unwrap(v.HeldType()), weight, picks, depth)
	case types.KindAction:
		if a := v.Action(); a != nil && a.Def.HasReceiver() {
			k.walk(h.Of(a.Def.Owner), a.Receiver, weight, picks, depth)
		}
	case types.KindSequence:
		s := v.Sequence()
		k.collection(h, s.Value(), s.Len, weight, picks, depth, func(share float64) value.Value { return s.Get(int(share * float64(s.Len))) })
	case types.KindDictionary:
		d := v.Dictionary()
		k.collection(h, d.Value(), d.Len(), weight, picks, depth, d.ValueNear)
	default:
		if r := v.Record(); k.isNew(r.Value()) {
			for i, f := range t.Fields {
				k.walk(bytecode.Holder{Record: t, Index: i, Type: f.Type}, *r.Field(i), weight, picks, depth)
			}
		}
	}
}

func (k *census) isNew(object value.Value) bool {
	known := k.seen[object]
	k.seen[object] = true
	return !known
}

func (k *census) collection(h bytecode.Holder, v value.Value, n int, weight float64, picks, depth int, near func(float64) value.Value) {
	if !k.isNew(v) {
		return
	}
	size := k.sizes[h]
	k.sizes[h] = Size{size.Collections + weight, size.Entries + weight*float64(n)}
	if mayHoldCollection(h.Type.Elem) {
		spread(n, picks, func(share, each float64, picks int) {
			k.walk(h.Of(h.Type.Elem), near(share), weight*each, picks, depth)
		})
	}
}
