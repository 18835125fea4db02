package mapping

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Labels say what is written beside an event's fields.
type Labels uint8

// The labels, which can be combined with |.
const (
	TypeLabel    Labels = 1 << iota // _type
	ChannelLabel                    // _channel
)

// AppendJSON appends an output as one object, on one line. An emitted string is the value of the key _text.
// After an error, nothing has been appended.
func AppendJSON(buf []byte, o correlator.Output, labels Labels) ([]byte, error) {
	w := newJSONWriter(buf)
	r := o.Event.Record()
	w.open('{')
	if r != nil && labels&TypeLabel != 0 {
		w.key(typeKey)
		w.string(r.Type().Name)
	}
	if labels&ChannelLabel != 0 {
		w.key(channelKey)
		w.string(o.Channel)
	}
	if r != nil {
		w.fields(r)
	} else {
		w.key(textKey)
		w.string(o.Text)
	}
	if w.close('}'); w.err != nil {
		return buf, fmt.Errorf("cannot write %s as JSON: %w", kindOf(o), w.err)
	}
	return w.buf, nil
}

func kindOf(o correlator.Output) string {
	if o.Event.Record() == nil {
		return "an emitted string"
	}
	return o.Event.TypeName()
}

// jsonWriter appends values until one fails. Its limits are the reader's.
type jsonWriter struct {
	buf   []byte
	limit int
	depth int
	err   error
}

func newJSONWriter(buf []byte) jsonWriter { return jsonWriter{buf: buf, limit: len(buf) + MaxSize} }

func (w *jsonWriter) ok() bool {
	if w.err == nil && len(w.buf) > w.limit {
		w.err = ErrTooLarge
	}
	return w.err == nil
}

func (w *jsonWriter) open(bracket byte) bool {
	if w.depth++; w.depth > types.MaxNesting {
		w.err = errTooDeep
	}
	w.buf = append(w.buf, bracket)
	return w.ok()
}

func (w *jsonWriter) close(bracket byte) {
	w.depth--
	w.buf = append(w.buf, bracket)
	w.ok()
}

// next starts a member or an element.
func (w *jsonWriter) next() {
	if last := w.buf[len(w.buf)-1]; last != '{' && last != '[' {
		w.buf = append(w.buf, ',')
	}
}

func (w *jsonWriter) key(name string) {
	w.next()
	w.string(name)
	w.buf = append(w.buf, ':')
}

var errBadString = errors.New("a string is not valid UTF-8")

func (w *jsonWriter) string(s string) {
	for i := range len(s) {
		if !plainInString[s[i]] {
			var err error
			if w.buf, err = jsontext.AppendQuote(w.buf, s); err != nil {
				w.err = errBadString
			}
			return
		}
	}
	w.buf = append(append(append(w.buf, '"'), s...), '"')
}

func (w *jsonWriter) fields(r *value.Record) {
	for i, f := range r.Type().Fields {
		if !w.ok() {
			return
		}
		w.key(keyOf(f.Name))
		w.value(f.Type, *r.Field(i))
	}
}

func (w *jsonWriter) value(t *types.Type, v value.Value) {
	switch t.Kind {
	case types.KindString:
		w.string(v.Str())
	case types.KindBoolean, types.KindInteger, types.KindFloat, types.KindDecimal:
		start := len(w.buf)
		w.buf = appendScalar(w.buf, t, v)
		if last := w.buf[len(w.buf)-1]; last == 'N' || last == 'y' { // NaN and Infinity are no JSON numbers
			word := string(w.buf[start:])
			w.buf = w.buf[:start]
			w.string(word)
		}
	case types.KindAny:
		w.any(v)
	case types.KindOptional:
		if v.Empty() {
			w.buf = append(w.buf, "null"...)
		} else {
			w.value(t.Elem, v.Unwrap(t.Elem))
		}
	case types.KindSequence:
		w.open('[')
		for i, s := 0, v.Sequence(); i < s.Len && w.ok(); i++ {
			w.next()
			w.value(t.Elem, s.Get(i))
		}
		w.close(']')
	case types.KindDictionary:
		w.dictionary(v.Dictionary())
	case types.KindEvent, types.KindLocation:
		w.open('{')
		w.fields(v.Record())
		w.close('}')
	default:
		w.string(value.ToString(t, v))
	}
}

func (w *jsonWriter) dictionary(d *value.Dictionary) {
	t := d.Type()
	if !t.Key.IsPrimitive() && (t.Key != types.Any || !isPlain(d)) {
		w.pairs(d)
		return
	}
	w.open('{')
	for key, v := range d.All() {
		switch {
		case !w.ok():
			return
		case t.Key == types.Any:
			w.key(key.Unwrap(types.String).Str())
		case t.Key == types.String:
			w.key(key.Str())
		default:
			w.next()
			w.buf = append(appendScalar(append(w.buf, '"'), t.Key, key), '"', ':')
		}
		w.value(t.Elem, v)
	}
	w.close('}')
}

func (w *jsonWriter) pairs(d *value.Dictionary) {
	w.open('[')
	for key, v := range d.All() {
		if w.next(); !w.open('[') {
			return
		}
		w.value(d.Type().Key, key)
		w.buf = append(w.buf, ',')
		w.value(d.Type().Elem, v)
		w.close(']')
	}
	w.close(']')
}

// appendScalar appends a boolean or a number. Other programs would not take EPL's .25 for a number.
func appendScalar(buf []byte, t *types.Type, v value.Value) []byte {
	if size := math.Abs(v.Float()); t.Kind == types.KindFloat && (size >= 1e-6 && size < 1 || size >= 1e6 && size < 1e21) {
		return strconv.AppendFloat(buf, v.Float(), 'f', -1, 64)
	}
	return value.AppendText(buf, t, v)
}
