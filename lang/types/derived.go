package types

import (
	"encoding/binary"
	"runtime"
	"slices"
	"strings"
	"weak"
)

// SequenceOf returns sequence<elem>.
func SequenceOf(elem *Type) *Type { return container(KindSequence, "sequence", elem) }

// OptionalOf returns optional<elem>. See CanBeEmpty for the types that it must not be given.
func OptionalOf(elem *Type) *Type { return container(KindOptional, "optional", elem) }

// StreamOf returns stream<elem>.
func StreamOf(elem *Type) *Type { return container(KindStream, "stream", elem) }

func container(kind Kind, word string, elem *Type) *Type {
	return derive(kind, []*Type{elem}, func(t *Type) {
		t.Name, t.Elem = word+"<"+elem.Name+">", elem
	})
}

// DictionaryOf returns dictionary<key,elem>.
func DictionaryOf(key, elem *Type) *Type {
	return derive(KindDictionary, []*Type{key, elem}, func(t *Type) {
		t.Name, t.Key, t.Elem = "dictionary<"+key.Name+","+elem.Name+">", key, elem
	})
}

// ActionOf returns action<params> returns result. The result may be nil.
func ActionOf(params []*Type, result *Type) *Type {
	return derive(KindAction, append(slices.Clip(params), result), func(t *Type) {
		names := make([]string, len(params))
		for i, p := range params {
			names[i] = p.Name
		}
		t.Name, t.Params, t.Result = "action<"+strings.Join(names, ",")+">", slices.Clone(params), result
		if result != nil {
			t.Name += " returns " + result.Name
		}
	})
}

// derive returns the one descriptor made of these parts. It is listed on the youngest declared type among
// them, and only weakly, because input can name endlessly many types.
func derive(kind Kind, parts []*Type, fill func(*Type)) *Type {
	var youngest *Type
	key := append(make([]byte, 0, 32), byte(kind))
	for _, p := range parts {
		if p == nil {
			key = append(key, 0)
			continue
		}
		key = binary.AppendUvarint(key, p.Serial)
		if p.youngest != nil && (youngest == nil || p.youngest.Serial > youngest.Serial) {
			youngest = p.youngest
		}
	}
	home := youngest
	if home == nil {
		home = Any
	}
	for {
		if listed, ok := home.derived.Load(string(key)); ok {
			if t := listed.(weak.Pointer[Type]).Value(); t != nil {
				return t
			}
			home.derived.CompareAndDelete(string(key), listed)
		}
		fresh := newType(kind, "")
		fresh.youngest = youngest
		fill(fresh)
		entry := listing{weak.Make(home), string(key), weak.Make(fresh)}
		if _, taken := home.derived.LoadOrStore(entry.key, entry.derived); !taken {
			runtime.AddCleanup(fresh, listing.remove, entry)
			return fresh
		}
	}
}

// listing is a derived type's entry in its home. It holds neither, as the home may have a field of that type.
type listing struct {
	home    weak.Pointer[Type]
	key     string
	derived weak.Pointer[Type]
}

func (l listing) remove() {
	if home := l.home.Value(); home != nil {
		home.derived.CompareAndDelete(l.key, l.derived)
	}
}
