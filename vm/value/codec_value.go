package value

import (
	"math"
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
)

// Scope is a part of a snapshot whose values can share objects with each other, but with no others.
type Scope struct {
	// Monitor is the type of the globals that its action values work on.
	Monitor *types.Type
	// Handle codes a listener or a stream.
	Handle func(*types.Type, Value) Value
	// Met, if set, is told of each record.
	Met func(*Record)
}

// graph is the state of coding values.
type graph struct {
	scope   Scope
	places  map[unsafe.Pointer]int // of the objects saved in this scope, from 1
	objects []typed                // restored in this scope
	texts   map[Value]int          // the long strings saved, from 1
	strings []string               // and restored
	open    stack[opened]
	// A key can be hashed only when it is whole, so dictionaries are filled last, innermost first.
	unfilled []opened
}

type typed struct {
	typ    *types.Type
	object unsafe.Pointer
}

// opened is an object whose parts are being coded.
type opened struct {
	cursor
	parts []Value // of a dictionary that is being restored
}

// Enter starts a new Scope. Outside any, only primitive values can be coded.
func (c *Codec) Enter(s Scope) { c.scope, c.places, c.objects = s, nil, nil }

// Value codes a value of type t, with all that it reaches.
func (c *Codec) Value(t *types.Type, v Value) Value {
	if t.IsPrimitive() {
		return c.primitive(t, v)
	}
	v = c.begin(t, v)
	for c.open.depth > 0 {
		switch at := c.open.top(); {
		case at.done():
			if at.parts != nil {
				c.unfilled = append(c.unfilled, *at)
			}
			c.open.pop()
		case c.restoring:
			c.restorePart(at)
		default:
			c.begin(at.step())
		}
	}
	for _, d := range c.unfilled {
		for i := 0; i < len(d.parts); i += 2 {
			c.Require((*Dictionary)(d.object).Put(d.parts[i], d.parts[i+1]) == nil, "a dictionary's key")
		}
	}
	c.unfilled = nil
	return v
}

func (c *Codec) restorePart(at *opened) {
	switch at.typ.Kind {
	case types.KindSequence:
		at.next++
		c.Check((*Sequence)(at.object).Append(c.begin(at.typ.Elem, Value{})))
	case types.KindDictionary:
		t := at.typ.Elem
		if at.atKey() {
			t = at.typ.Key
		}
		at.next++
		at.parts = append(at.parts, c.begin(t, Value{}))
	default:
		at.replace(c.begin(at.step()))
	}
}

func (c *Codec) primitive(t *types.Type, v Value) Value {
	switch t.Kind {
	case types.KindBoolean:
		return Bool(c.Bool(v.Bool()))
	case types.KindInteger:
		return Int(c.Int(v.Int()))
	case types.KindFloat:
		return Float(c.Float(v.Float()))
	case types.KindDecimal:
		v = Value{N: c.Uint(v.N)}
		c.Require(!c.restoring || v.Decimal().Valid(), "a decimal")
		return v
	}
	return c.text(v)
}

// sharedLength is the length from which a string that many values hold is saved once.
const sharedLength = 64

func (c *Codec) text(v Value) Value {
	number := 0
	if v.N >= sharedLength {
		number = c.texts[v]
	}
	if number = c.Index(number, len(c.strings)+1); number > 0 {
		return String(c.strings[number-1])
	}
	s := c.Text(v.Str())
	if len(s) >= sharedLength {
		if c.strings = append(c.strings, s); c.texts == nil {
			c.texts = map[Value]int{}
		}
		c.texts[String(s)] = len(c.strings)
	}
	return String(s)
}

// begin codes all of a value but the parts of a new object, which it opens.
func (c *Codec) begin(t *types.Type, v Value) Value {
	switch {
	case t.IsPrimitive():
		return c.primitive(t, v)
	case isWrapper(t):
		return c.beginHeld(t, v)
	case t.Kind == types.KindListener || t.Kind == types.KindStream:
		return c.scope.Handle(t, v)
	case !isObject(t) && !c.Bool(v.P != nil):
		return Value{}
	case t.Kind == types.KindContext:
		return c.Context(v.Context()).Value()
	}
	number := c.Index(c.places[v.P], len(c.places)+len(c.objects)+1)
	switch {
	case number == 0:
		return c.beginObject(t, v)
	case c.restoring:
		known := c.objects[number-1]
		c.Require(known.typ == t, "a reference to an object")
		return Value{P: known.object}
	}
	return v
}

// Context codes a context that is not empty.
func (c *Codec) Context(ref *Context) *Context {
	return CodeShared(c, ref, func() *Context { return c.Linker.Context(ref) })
}

func (c *Codec) beginHeld(t *types.Type, v Value) Value {
	if !c.Bool(!v.Empty()) {
		return Value{}
	}
	held := t.Elem
	if t.Kind == types.KindAny {
		held = c.ValueType(v.HeldType())
		c.Require(held.Kind != types.KindAny, "what an any holds")
	}
	if c.restoring {
		return Wrap(held, c.begin(held, Value{}))
	}
	c.begin(held, v.Unwrap(held))
	return v
}

func (c *Codec) beginObject(t *types.Type, v Value) Value {
	at := cursor{typ: t}
	if !c.restoring {
		c.Require(v.P != nil, "a variable that has no value")
		at = enter(t, v)
	}
	switch t.Kind {
	case types.KindSequence:
		if at.count = c.Len(at.count); c.restoring {
			v = NewSequence(t).Value()
		}
	case types.KindDictionary:
		if at.count = 2 * c.Len(at.count/2); c.restoring {
			v = NewDictionary(t).Value()
		}
	case types.KindChunk:
		if c.restoring {
			v = new(c.Linker.Chunk(Chunk{})).Value()
		} else {
			c.Linker.Chunk(*v.Chunk())
		}
	case types.KindAction:
		v = c.beginAction(t, v.Action()).Value()
		at.count = int(Bool(v.Action().Def.HasReceiver()).N)
	default:
		v, at.count = c.beginRecord(t, v.Record()).Value(), len(t.Fields)
	}
	if c.restoring {
		c.objects = append(c.objects, typed{t, v.P})
	} else {
		if c.places == nil {
			c.places = map[unsafe.Pointer]int{}
		}
		c.places[v.P] = len(c.places) + 1
	}
	if at.object = v.P; at.count > 0 {
		*c.open.push() = opened{cursor: at}
	}
	return v
}

func (c *Codec) beginAction(t *types.Type, a *Action) *Action {
	if c.restoring {
		a = &Action{Def: c.definition(nil)}
	} else {
		c.definition(a.Def)
	}
	c.Require(a.Def.Type == t, "the type of an action")
	c.RequireRuns(a.Def.Owner)
	return a
}

func (c *Codec) beginRecord(t *types.Type, r *Record) *Record {
	if c.restoring {
		r = NewRecord(t)
		r.stamp = math.Float64bits(c.Float(0))
	} else {
		c.Float(math.Float64frombits(r.stamp))
	}
	if c.scope.Met != nil {
		c.scope.Met(r)
	}
	return r
}
