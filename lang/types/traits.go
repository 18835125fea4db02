package types

// What a type's values can contain, at any depth.
const (
	traitsKnown uint32 = 1 << iota
	holdsAny
	holdsContext
	holdsOpaque // an action, chunk, listener or stream
	holdsAction
	holdsCycle // a type that reaches itself
	flat
)

// CanBeEmpty reports whether ifpresent can test the type. Such a type cannot be put in an optional.
func (t *Type) CanBeEmpty() bool { return t.Kind >= KindAny && t.Kind <= KindAction }

// Indexable reports whether an event template can test a field of this type.
func (t *Type) Indexable() bool { return t.IsPrimitive() || t.Kind == KindLocation }

// Parseable reports whether values can be read from text. What an any holds is checked when it is read.
func (t *Type) Parseable() bool { return !t.has(holdsOpaque | holdsContext) }

// Routable reports whether values can travel in an event. See HoldsAny.
func (t *Type) Routable() bool { return !t.has(holdsOpaque) }

// Comparable reports whether values can be ordered and be dictionary keys. See HoldsAny.
func (t *Type) Comparable() bool { return !t.has(holdsOpaque | holdsCycle) }

// HoldsAny reports whether an any is part of the type, which leaves the other traits to be checked at run time.
func (t *Type) HoldsAny() bool { return t.has(holdsAny) }

// Cyclic reports whether the type is potentially cyclic: its values keep their sharing when copied or printed.
func (t *Type) Cyclic() bool { return t.has(holdsCycle | holdsAny | holdsAction) }

// Flat reports whether the type is a record whose fields are all immutable, so that a shallow copy is a deep one.
func (t *Type) Flat() bool { return t.has(flat) }

func (t *Type) has(mask uint32) bool {
	bits := t.traits.Load()
	if bits == 0 {
		bits = t.findTraits(map[*Type]bool{})
	}
	return bits&mask != 0
}

// findTraits searches depth first. A type inside a cycle has not seen all its parts when its own search
// ends, so only the root and the acyclic types keep what was found.
func (t *Type) findTraits(onPath map[*Type]bool) uint32 {
	if bits := t.traits.Load(); bits != 0 {
		return bits
	}
	if _, seen := onPath[t]; seen {
		return holdsCycle
	}
	root := len(onPath) == 0
	onPath[t] = true
	bits := traitsKnown | t.ownTraits()
	for _, part := range t.parts() {
		bits |= part.findTraits(onPath) &^ flat
	}
	if root || bits&holdsCycle == 0 {
		t.traits.Store(bits)
	}
	return bits
}

func (t *Type) ownTraits() uint32 {
	switch t.Kind {
	case KindAny:
		return holdsAny
	case KindContext:
		return holdsContext
	case KindAction:
		return holdsOpaque | holdsAction
	case KindChunk, KindListener, KindStream:
		return holdsOpaque
	}
	if !t.IsRecord() {
		return 0
	}
	for _, f := range t.Fields {
		held := f.Type
		if held.Kind == KindOptional {
			held = held.Elem
		}
		if !held.IsPrimitive() && held.Kind != KindContext {
			return 0
		}
	}
	return flat
}

func (t *Type) parts() []*Type {
	switch t.Kind {
	case KindSequence, KindOptional:
		return []*Type{t.Elem}
	case KindDictionary:
		return []*Type{t.Key, t.Elem}
	case KindChannel: // parseable in spite of its context
		return nil
	}
	parts := make([]*Type, len(t.Fields))
	for i, f := range t.Fields {
		parts[i] = f.Type
	}
	return parts
}
