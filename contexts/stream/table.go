package stream

import (
	"encoding/binary"
	"errors"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// table finds things by the value of a key. It gives memory back as they go. The zero table is empty.
type table[T any] struct {
	words  *value.Dictionary // the keys that fit in a word, and so can be compared without reading more memory
	others *value.Dictionary
}

var (
	wordTable = types.DictionaryOf(types.Integer, types.Listener)
	errNaNKey = value.Throw(value.ArithmeticException, "NaN cannot be a partition, unique, join or group key, or part of one")
)

// asWord gives an integer, or a string of up to seven bytes, a word that no other of its type has.
func asWord(t *types.Type, key value.Value) (word uint64, fits bool) {
	if t.Kind != types.KindString {
		return uint64(key.Int()), t.Kind == types.KindInteger
	}
	s := key.Str()
	switch n := len(s); {
	case n > 7:
		return 0, false
	case n >= 4:
		word = uint64(binary.LittleEndian.Uint32([]byte(s))) | uint64(binary.LittleEndian.Uint32([]byte(s[n-4:])))<<(8*uint(n-4)&63)
	case n > 0:
		word = uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16
	}
	return word | uint64(len(s))<<56, true
}

// lookup evaluates a key and returns what it leads to. If that is new, lookup also returns the key to remove it by.
func (t *table[T]) lookup(env *environment, k *bytecode.Key) (item *T, isNew bool, key value.Value, err error) {
	if e := k.Parts[0]; len(k.Parts) == 1 && e.Form != bytecode.Computed {
		key = env.read(e)
	} else if key, err = env.key(k); err != nil {
		return nil, false, key, err
	}
	var found *value.Value
	if word, fits := asWord(k.Table.Key, key); fits && t.words != nil {
		found = t.words.FindWord(word)
	} else if !fits && t.others != nil {
		found, _ = t.others.Find(key) // add meets the same error
	}
	if found != nil {
		return pointerIn[T](*found), false, key, nil
	}
	item = new(T)
	if err := t.add(k, key, item); err != nil {
		return nil, false, key, err
	}
	return item, true, private(k, key), nil
}

// place returns the dictionary that a key belongs in, and the form that it has there.
func (t *table[T]) place(k *bytecode.Key, key value.Value) (*value.Dictionary, value.Value) {
	entries, typ := &t.others, k.Table
	if word, fits := asWord(typ.Key, key); fits {
		entries, typ, key = &t.words, wordTable, value.Int(int64(word))
	}
	if *entries == nil {
		*entries = value.NewDictionary(typ)
	}
	return *entries, key
}

func (t *table[T]) add(k *bytecode.Key, key value.Value, item *T) error {
	entries, key := t.place(k, key)
	err := entries.Put(key, value.Handle(item, 0))
	if fault, ok := errors.AsType[*value.Fault](err); ok && fault.Kind == value.ArithmeticException {
		return errNaNKey
	}
	return err
}

func (t *table[T]) remove(k *bytecode.Key, key value.Value) {
	entries, key := t.place(k, key)
	_, _ = entries.Remove(key) // it was valid when it was added
}

// private returns a copy of a key that shares nothing changeable with it.
func private(k *bytecode.Key, key value.Value) value.Value {
	if t := k.Table.Key; !t.IsPrimitive() {
		return value.Clone(t, key)
	}
	return key
}

// pointerIn returns the object that value.Handle put in a row.
func pointerIn[T any](v value.Value) *T {
	object, _ := value.HandleParts[T](v)
	return object
}
