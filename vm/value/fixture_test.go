package value

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/decimal"
)

// world is a set of event types, and a parser that knows them.
type world struct {
	Parser
	tb     testing.TB
	events map[string]*types.Type
}

func newWorld(tb testing.TB) *world {
	w := &world{tb: tb, events: map[string]*types.Type{}}
	w.Lookup = func(name string) *types.Type { return w.events[name] }
	w.Names = func() []string { return slices.Collect(maps.Keys(w.events)) }
	w.declare("shop.Ping")
	w.declare("Tick", "string symbol", "float price", "integer size")
	w.declare("Order", "Tick tick", "sequence<Tick> fills", "dictionary<string,float> fees")
	w.declare("Node", "string id", "sequence<Node> next")
	w.declare("Link", "integer n", "optional<Link> next")
	w.declare("Box", "any held")
	w.declare("Reply", "context to")
	return w
}

func (w *world) declare(name string, fields ...string) *types.Type {
	t := types.Declare(types.KindEvent, name, nil)
	w.events[name] = t
	for _, f := range fields {
		typeName, fieldName, _ := strings.Cut(f, " ")
		t.Fields = append(t.Fields, types.Field{Name: fieldName, Type: w.typ(typeName)})
	}
	return t
}

func (w *world) typ(name string) *types.Type {
	t, err := types.ParseName(name, w.Lookup)
	require.NoError(w.tb, err)
	return t
}

func (w *world) value(typeName, text string) (*types.Type, Value) {
	w.tb.Helper()
	t := w.typ(typeName)
	v, err := w.Parse(t, text)
	require.NoError(w.tb, err, text)
	return t, v
}

func record(t *types.Type, fields ...Value) Value {
	r := NewRecord(t)
	copy(r.Fields(), fields)
	return r.Value()
}

func sequence(elem *types.Type, elements ...Value) Value {
	s := sequenceOfLength(elem.InSequence(), len(elements))
	for i, v := range elements {
		s.Set(i, v)
	}
	return s.Value()
}

func text(t *types.Type, v Value) string { return string(AppendText(nil, t, v)) }

func requireFault(tb testing.TB, kind string, err error) {
	tb.Helper()
	var fault *Fault
	require.ErrorAs(tb, err, &fault)
	require.Equal(tb, kind, fault.Kind, fault.Message)
}

// generator makes comparable, parseable types and values, from few enough parts that equal ones are common.
type generator struct {
	*world
	*rand.Rand
}

func newGenerator(tb testing.TB) generator {
	return generator{newWorld(tb), rand.New(rand.NewPCG(1, 2))}
}

func pick[T any](g generator, options ...T) T { return options[g.IntN(len(options))] }

func (g generator) someType(depth int) *types.Type {
	if depth == 0 {
		return pick(g, types.Boolean, types.Integer, types.Float, types.Decimal, types.String, types.Any)
	}
	part := g.someType(g.IntN(depth))
	switch g.IntN(4) {
	case 0:
		return types.DictionaryOf(g.someType(g.IntN(depth)), part)
	case 1:
		return g.declare(fmt.Sprint("p.E", g.Uint64()), part.Name+" a", g.someType(depth-1).Name+" b")
	case 2:
		if !part.CanBeEmpty() {
			return types.OptionalOf(part)
		}
	}
	return part.InSequence()
}

func (g generator) someValue(t *types.Type) Value {
	switch t.Kind {
	case types.KindBoolean:
		return Bool(g.IntN(2) == 0)
	case types.KindInteger:
		return Int(pick(g, 0, 1, -1, math.MinInt64, math.MaxInt64, g.Int64()))
	case types.KindFloat:
		return Float(pick(g, 0, math.Copysign(0, -1), -.5, 1e6, math.Inf(1), g.NormFloat64()))
	case types.KindDecimal:
		d, _ := decimal.Parse(pick(g, "0", "-0", "1", "1.00", "-2.5", "1e20", "Infinity"))
		return Decimal(d)
	case types.KindString:
		return String(pick(g, "", "a", "ab", "é\"\\\n\t\r", "@0,)"))
	case types.KindAny, types.KindOptional:
		held := t.Elem
		if held == nil {
			held = g.someType(g.IntN(2))
		}
		if g.IntN(4) == 0 {
			return Value{}
		}
		return Wrap(held, g.someValue(held))
	}
	v := Default(t, 0)
	for i, f := range t.Fields {
		*v.Record().Field(i) = g.someValue(f.Type)
	}
	for range pick(g, 0, 1, 1, 2, 2, 3, 12) {
		switch t.Kind {
		case types.KindSequence:
			require.NoError(g.tb, v.Sequence().Append(g.someValue(t.Elem)))
		case types.KindDictionary:
			require.NoError(g.tb, v.Dictionary().Put(g.someValue(t.Key), g.someValue(t.Elem)))
		}
	}
	return v
}

// wipe empties every object that a program could reach from v.
func wipe(t *types.Type, v Value) {
	switch {
	case isWrapper(t) && !v.Empty():
		wipe(v.HeldType(), v.Unwrap(v.HeldType()))
	case t.Kind == types.KindSequence:
		for i := range v.Sequence().Len {
			wipe(t.Elem, v.Sequence().Get(i))
		}
		v.Sequence().Clear()
	case t.Kind == types.KindDictionary:
		wipe(t.Key.InSequence(), v.Dictionary().Keys().Value())
		wipe(t.Elem.InSequence(), v.Dictionary().Values().Value())
		v.Dictionary().Clear()
	case t.IsRecord():
		for i, f := range t.Fields {
			wipe(f.Type, *v.Record().Field(i))
			*v.Record().Field(i) = Default(f.Type, 0)
		}
	}
}
