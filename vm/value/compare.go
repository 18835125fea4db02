package value

import (
	"cmp"
	"strings"
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
)

// Ordering is how one value stands to another.
type Ordering int8

// The orderings. Unordered means that the first difference involves NaN.
const (
	Less Ordering = iota - 1
	Same
	Greater
	Unordered
)

// Equal reports whether two values have the same content. It fails as Compare does.
func Equal(t *types.Type, a, b Value) (bool, error) {
	switch t.Kind {
	case types.KindString:
		return a.Str() == b.Str(), nil
	case types.KindSequence:
		if a.Sequence().Len != b.Sequence().Len {
			return false, nil
		}
	case types.KindDictionary:
		if a.Dictionary().Len() != b.Dictionary().Len() {
			return false, nil
		}
	}
	order, err := Compare(t, a, b)
	return order == Same, err
}

// Compare orders two values by their first difference. It fails if it comes to something incomparable in
// an any, or goes round a cycle, before it finds one.
func Compare(t *types.Type, a, b Value) (Ordering, error) {
	if t.IsPrimitive() {
		return comparePrimitives(t, a, b), nil
	}
	if t.Flat() {
		return compareFlat(t, a, b), nil
	}
	t, a, b, order, err := compareOutsides(t, a, b)
	if t == nil {
		return order, err
	}
	return compareObjects(t, a, b)
}

func comparePrimitives(t *types.Type, a, b Value) Ordering {
	switch t.Kind {
	case types.KindString:
		return Ordering(strings.Compare(a.Str(), b.Str()))
	case types.KindFloat:
		switch x, y := a.Float(), b.Float(); {
		case x < y:
			return Less
		case x > y:
			return Greater
		case x == y:
			return Same
		}
		return Unordered
	case types.KindDecimal:
		if a.Decimal().IsNaN() || b.Decimal().IsNaN() {
			return Unordered
		}
		return Ordering(a.Decimal().Compare(b.Decimal()))
	}
	return Ordering(cmp.Compare(a.Int(), b.Int()))
}

// compareOutsides compares as far as it can without entering an object. It returns either the two objects
// that decide the matter, or a nil type and the answer.
func compareOutsides(t *types.Type, a, b Value) (_ *types.Type, x, y Value, _ Ordering, _ error) {
	for isWrapper(t) {
		left, right := a.HeldType(), b.HeldType()
		if !mayCompare(left) {
			return nil, x, y, Unordered, incomparable(left)
		}
		if right != left && !mayCompare(right) {
			return nil, x, y, Unordered, incomparable(right)
		}
		if left != right || left == nil {
			return nil, x, y, compareTypes(left, right), nil
		}
		t, a, b = left, a.Unwrap(left), b.Unwrap(left)
	}
	switch {
	case isObject(t):
		return t, a, b, Same, nil
	case t.IsPrimitive():
		return nil, x, y, comparePrimitives(t, a, b), nil
	case t.Kind == types.KindContext:
		return nil, x, y, Ordering(cmp.Compare(contextID(a), contextID(b))), nil
	}
	return nil, x, y, Unordered, incomparable(t)
}

// mayCompare reports whether what an any holds, if anything, can be compared. A recursive type can, as long
// as the value has no cycle.
func mayCompare(held *types.Type) bool { return held == nil || held.IsPrimitive() || held.Routable() }

// compareTypes puts nothing first, and a deleted type before a later one with its name.
func compareTypes(a, b *types.Type) Ordering {
	switch {
	case a == b:
		return Same
	case a == nil:
		return Less
	case b == nil:
		return Greater
	}
	return Ordering(cmp.Or(strings.Compare(a.Name, b.Name), cmp.Compare(a.Serial, b.Serial)))
}

func contextID(v Value) int64 {
	if c := v.Context(); c != nil {
		return c.ID
	}
	return 0
}

// compareFlat compares records that hold no objects, and so need no stack and cannot fail.
func compareFlat(t *types.Type, a, b Value) Ordering {
	for i := range t.Fields {
		field, x, y := t.Fields[i].Type, *a.Record().Field(i), *b.Record().Field(i)
		var order Ordering
		switch {
		case (field.Kind == types.KindInteger || field.Kind == types.KindString) && x == y:
		case field.IsPrimitive():
			order = comparePrimitives(field, x, y)
		default:
			_, _, _, order, _ = compareOutsides(field, x, y)
		}
		if order != Same {
			return order
		}
	}
	return Same
}

func compareObjects(t *types.Type, a, b Value) (Ordering, error) {
	type frame struct {
		a, b      cursor
		firstStep int
	}
	type pair [2]unsafe.Pointer
	var (
		path  stack[frame]
		equal map[pair]bool
		steps int
	)
	f := path.push()
	f.a, f.b = enter(t, a), enter(t, b)
	for {
		if f.a.done() || f.b.done() {
			if path.pop(); f.a.count != f.b.count || path.depth == 0 {
				return Ordering(cmp.Compare(f.a.count, f.b.count)), nil
			}
			if steps-f.firstStep > worthRemembering {
				if equal == nil {
					equal = map[pair]bool{}
				}
				equal[pair{f.a.object, f.b.object}], steps = true, f.firstStep
			}
			f = path.top()
			continue
		}
		steps++
		t, a = f.a.step()
		_, b = f.b.step()
		if t.IsPrimitive() {
			if order := comparePrimitives(t, a, b); order != Same {
				return order, nil
			}
			continue
		}
		t, a, b, order, err := compareOutsides(t, a, b)
		if order != Same {
			return order, err
		}
		if t == nil || equal != nil && equal[pair{a.P, b.P}] {
			continue
		}
		if mark := path.landmark(); mark.a.object == a.P || mark.b.object == b.P {
			return Unordered, containsItself(t)
		}
		f = path.push()
		f.a, f.b, f.firstStep = enter(t, a), enter(t, b), steps
	}
}

func incomparable(t *types.Type) error {
	return Throw(IllegalArgumentException, "a value of type %s cannot be compared, hashed or used as a key", t)
}

func containsItself(t *types.Type) error {
	return Throw(IllegalArgumentException, "a %s that contains itself cannot be compared, hashed or used as a key", t)
}
