package mapping

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Plain JSON in an any has the types that the JSON plug-in gives it. Any other type is named by a first key:
// {"_type":"shop.Sale","item":"tea"} for an event, and {"_type":"decimal","_value":1.5} for the rest.
var (
	plainArray  = types.SequenceOf(types.Any)
	plainObject = types.DictionaryOf(types.Any, types.Any)
)

func (d *Decoder) readAny() (value.Value, error) {
	t := types.Boolean
	switch d.tokens.PeekKind() {
	case '{':
		return d.readAnyObject()
	case 'n':
		return value.Value{}, d.skipToken()
	case '0':
		raw, err := d.tokens.ReadValue()
		if err != nil {
			return value.Value{}, err
		}
		if !bytes.ContainsAny(raw, ".eE") {
			if n, err := strconv.ParseInt(string(raw), 10, 64); err == nil {
				return value.Wrap(types.Integer, value.Int(n)), nil
			}
		}
		v, err := d.fromLiteral(types.Float, raw)
		return value.Wrap(types.Float, v), err
	case '[':
		t = plainArray
	case '"':
		t = types.String
	}
	v, err := d.readValue(t, false)
	return value.Wrap(t, v), err
}

func (d *Decoder) readAnyObject() (value.Value, error) {
	entries := value.NewDictionary(plainObject)
	plain := value.Wrap(plainObject, entries.Value())
	if err := d.open('{', "an object"); err != nil || d.tokens.PeekKind() == '}' {
		if err == nil {
			err = d.skipToken()
		}
		return plain, err
	}
	name, err := d.readText()
	if err != nil {
		return plain, err
	}
	if string(name) != typeKey || d.tokens.PeekKind() != '"' {
		if err := d.readNamedEntry(entries, name); err != nil {
			return plain, err
		}
		return plain, d.readEntries(entries)
	}
	if name, err = d.readText(); err != nil {
		return plain, err
	}
	t, err := types.ParseName(string(name), d.loaded.Event)
	if err != nil {
		return plain, fmt.Errorf("bad _type in an any: %w", err)
	}
	return d.readHeld(t)
}

// readHeld reads the rest of an object whose _type has been read.
func (d *Decoder) readHeld(t *types.Type) (value.Value, error) {
	if t == types.Any || !t.Parseable() {
		return value.Value{}, fmt.Errorf("an any that comes from outside the correlator cannot hold %s", t)
	}
	if t.Kind == types.KindEvent {
		r := newRecord(t)
		return value.Wrap(t, r.Value()), d.readFields(r, false)
	}
	malformed := func() error { return fmt.Errorf(`expected {"_type":"%s","_value":...} and no other key`, t) }
	if d.tokens.PeekKind() == '}' {
		return value.Value{}, malformed()
	}
	name, err := d.readText()
	if err != nil {
		return value.Value{}, err
	} else if string(name) != valueKey {
		return value.Value{}, malformed()
	}
	v, err := d.readValue(t, false)
	if err != nil {
		return v, err
	} else if d.tokens.PeekKind() != '}' {
		return v, malformed()
	}
	return value.Wrap(t, v), d.skipToken()
}

func (w *jsonWriter) any(v value.Value) {
	t := v.HeldType()
	if t == nil {
		w.buf = append(w.buf, "null"...)
		return
	}
	switch v = v.Unwrap(t); {
	case t.Kind == types.KindFloat && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0):
		start := len(w.buf)
		if w.value(t, v); !bytes.ContainsAny(w.buf[start:], ".e") {
			w.buf = append(w.buf, ".0"...)
		}
	case t == types.Boolean, t == types.Integer, t == types.String, t == plainArray, t == plainObject && isPlain(v.Dictionary()):
		w.value(t, v)
	case w.open('{'):
		w.key(typeKey)
		w.string(t.Name)
		if t.Kind == types.KindEvent {
			w.fields(v.Record())
		} else {
			w.key(valueKey)
			w.value(t, v)
		}
		w.close('}')
	}
}

// isPlain reports whether a dictionary with keys of type any can be an object, and be read back as one.
func isPlain(d *value.Dictionary) bool {
	for key := range d.All() {
		if key.HeldType() != types.String || key.Unwrap(types.String).Str() == typeKey {
			return false
		}
	}
	return true
}
