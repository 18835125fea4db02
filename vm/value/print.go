package value

import (
	"strconv"

	"github.com/weir-epl/weir/lang/types"
)

// ToString returns what toString() gives: AppendText's form, except that a string comes back bare.
func ToString(t *types.Type, v Value) string {
	if t.Kind == types.KindString {
		return v.Str()
	}
	var room [128]byte
	return string(AppendText(room[:0], t, v))
}

// AppendText appends the form that a value has inside an event. Sharing can make that vastly larger than
// the value, so it gives up once it has added more than MaxBytes, which is how a caller can tell.
func AppendText(buf []byte, t *types.Type, v Value) []byte {
	switch {
	case t.IsPrimitive():
		return appendPrimitive(buf, t, v)
	case t.Kind == types.KindEvent && t.Flat():
		return appendFlatEvent(buf, v.Record())
	}
	p := printer{numbering: t.Cyclic()}
	return p.appendAll(buf, t, v)
}

// appendFlatEvent is a short cut for the commonest values, which need no stack and no numbering.
func appendFlatEvent(buf []byte, r *Record) []byte {
	limit := len(buf) + MaxBytes
	buf = append(append(buf, r.typ.Name...), '(')
	for i := 0; i < len(r.typ.Fields) && len(buf) <= limit; i++ {
		if i > 0 {
			buf = append(buf, ',')
		}
		if t := r.typ.Fields[i].Type; t.IsPrimitive() {
			buf = appendPrimitive(buf, t, *r.Field(i))
		} else {
			buf = AppendText(buf, t, *r.Field(i))
		}
	}
	return append(buf, ')')
}

type printer struct {
	numbering bool
	numbers   aliases[int]
	path      stack[printFrame]
}

type printFrame struct {
	cursor
	wrappers uint8 // how many any( and optional( end with this object
	inKey    bool  // nothing in a dictionary key takes a number
}

// The fields of the predeclared records.
const (
	channelNamed, channelName, channelContext        = 0, 1, 2
	exceptionTrace                                   = 2
	traceType, traceAction, traceFilename, traceLine = 0, 1, 2, 3
)

func (p *printer) appendAll(buf []byte, t *types.Type, v Value) []byte {
	limit := len(buf) + MaxBytes
	buf = p.begin(buf, t, v, false)
	for p.path.depth > 0 && len(buf) <= limit {
		f := p.path.top()
		if f.done() {
			buf = appendParentheses(appendClosing(buf, &f.cursor), f.wrappers)
			p.path.pop()
			continue
		}
		key := f.atKey()
		if f.typ.Kind == types.KindDictionary && !key {
			buf = append(buf, ':')
		} else if f.next > 0 {
			buf = append(buf, ',')
		}
		if t, v := f.step(); t.IsPrimitive() {
			buf = appendPrimitive(buf, t, v)
		} else {
			buf = p.begin(buf, t, v, key || f.inKey)
		}
	}
	return buf
}

// begin appends v whole, or its opening if it has parts, which it leaves to appendAll.
func (p *printer) begin(buf []byte, t *types.Type, v Value, inKey bool) []byte {
	var wrappers uint8
	for isWrapper(t) {
		wrappers++
		held := v.HeldType()
		if t.Kind == types.KindOptional {
			buf = append(buf, "optional("...)
		} else if buf = append(buf, "any("...); held != nil {
			buf = append(append(buf, held.Name...), ',')
		}
		if held == nil {
			return appendParentheses(buf, wrappers)
		}
		t, v = held, v.Unwrap(held)
	}
	if p.numbering && !inKey && isObject(t) {
		if n, found := p.numbers.find(v.P); found {
			return appendParentheses(strconv.AppendInt(append(buf, '@'), int64(n), 10), wrappers)
		}
		p.numbers.add(v.P, p.numbers.count)
	}
	buf, hasParts := appendOpening(buf, t, v)
	if !hasParts {
		return appendParentheses(buf, wrappers)
	}
	f := p.path.push()
	f.cursor, f.wrappers, f.inKey = enter(t, v), wrappers, inKey
	if t.Kind == types.KindException {
		f.count = exceptionTrace
	}
	return buf
}

func appendParentheses(buf []byte, n uint8) []byte {
	for range n {
		buf = append(buf, ')')
	}
	return buf
}

func appendOpening(buf []byte, t *types.Type, v Value) (_ []byte, hasParts bool) {
	switch t.Kind {
	case types.KindBoolean, types.KindInteger, types.KindFloat, types.KindDecimal, types.KindString:
		return appendPrimitive(buf, t, v), false
	case types.KindListener, types.KindChunk:
		return append(buf, t.Name...), false
	case types.KindStream:
		return append(buf, "stream"...), false
	case types.KindContext:
		return appendContext(buf, v.Context()), false
	case types.KindAction:
		return appendActionOpening(buf, t, v.Action())
	case types.KindChannel:
		return appendChannel(buf, v.Record()), false
	case types.KindStackTraceElement:
		return appendTraceElement(buf, v.Record()), false
	case types.KindSequence:
		return append(buf, '['), true
	case types.KindDictionary:
		return append(buf, '{'), true
	case types.KindLocation:
		return append(buf, '('), true
	}
	return append(append(buf, t.Name...), '('), true
}

func appendClosing(buf []byte, c *cursor) []byte {
	switch c.typ.Kind {
	case types.KindSequence:
		return append(buf, ']')
	case types.KindDictionary:
		return append(buf, '}')
	case types.KindAction:
		return append(append(buf, '.'), (*Action)(c.object).Def.Name...)
	}
	return append(buf, ')')
}

func appendActionOpening(buf []byte, t *types.Type, a *Action) (_ []byte, hasReceiver bool) {
	switch {
	case a == nil:
		return append(append(buf, "new "...), t.Name...), false
	case a.Def.HasReceiver():
		return buf, true
	case a.Def.Owner != nil:
		buf = append(append(buf, a.Def.Owner.Name...), '.')
	}
	return append(buf, a.Def.Name...), false
}

func appendContext(buf []byte, c *Context) []byte {
	if c == nil {
		c = &Context{}
	}
	buf = strconv.AppendInt(append(buf, "context("...), c.ID, 10)
	buf = AppendQuoted(append(buf, ','), c.Name)
	return append(strconv.AppendBool(append(buf, ','), c.Public), ')')
}

func appendChannel(buf []byte, r *Record) []byte {
	buf = append(append(buf, r.typ.Name...), '(')
	if r.Field(channelNamed).Bool() {
		return append(AppendQuoted(buf, r.Field(channelName).Str()), ')')
	}
	return append(appendContext(buf, r.Field(channelContext).Context()), ')')
}

func appendTraceElement(buf []byte, r *Record) []byte {
	buf = append(append(buf, r.Field(traceType).Str()...), '.')
	buf = append(append(buf, r.Field(traceAction).Str()...), "() "...)
	buf = append(append(buf, r.Field(traceFilename).Str()...), ':')
	return strconv.AppendInt(buf, r.Field(traceLine).Int(), 10)
}
