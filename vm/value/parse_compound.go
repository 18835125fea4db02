package value

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/weir-epl/weir/lang/types"
)

// read reads a value of a parseable type.
func (p *Parser) read(t *types.Type, to *Value) bool {
	switch t.Kind {
	case types.KindString:
		return p.readString(to)
	case types.KindFloat:
		return p.readFloat(to)
	case types.KindInteger:
		return p.readInteger(to)
	case types.KindBoolean:
		return p.readBoolean(to)
	case types.KindDecimal:
		return p.readDecimal(to)
	}
	if p.depth == types.MaxNesting {
		return p.fail("text is limited to %d levels of nesting", types.MaxNesting)
	}
	var ok bool
	p.depth++
	*to, ok = p.readCompound(t)
	p.depth--
	return ok
}

func (p *Parser) readCompound(t *types.Type) (Value, bool) {
	switch {
	case isWrapper(t):
		return p.readWrapper(t)
	case p.peek() == '@':
		return p.readReference(t)
	case t.Kind == types.KindSequence:
		s := NewSequence(t)
		return s.Value(), p.readElements(s)
	case t.Kind == types.KindDictionary:
		d := NewDictionary(t)
		return d.Value(), p.readEntries(d)
	}
	r := NewRecord(t)
	return r.Value(), p.readRecord(r)
}

func (p *Parser) number(object Value) {
	if p.numbering {
		p.objects = append(p.objects, object)
	}
}

func (p *Parser) readReference(t *types.Type) (Value, bool) {
	if !p.numbering {
		return Value{}, p.fail("a back-reference is only allowed in a potentially cyclic type, outside dictionary keys")
	}
	word := p.word()
	n, err := strconv.ParseUint(word[1:], 10, 64)
	if err != nil || n >= uint64(len(p.objects)) {
		return Value{}, p.expected("a reference to an earlier object")
	}
	object := p.objects[n]
	if found := object.HeldType(); found != t {
		return Value{}, p.fail("expected %s, found @%d, which is %s", t, n, found)
	}
	p.at += len(word)
	return object, true
}

func (p *Parser) readWrapper(t *types.Type) (Value, bool) {
	word, held := "optional", t.Elem
	if t.Kind == types.KindAny {
		word = "any"
	}
	if !p.takeWord(word) {
		return Value{}, p.expected(word + "(...)")
	}
	if !p.require('(') {
		return Value{}, false
	}
	if p.take(')') {
		return Value{}, true
	}
	if t.Kind == types.KindAny {
		if held = p.readHeldType(); held == nil || !p.require(',') {
			return Value{}, false
		}
	}
	var v Value
	if !p.read(held, &v) || !p.require(')') {
		return Value{}, false
	}
	return Wrap(held, v), true
}

// readHeldType reads the type name in any(...), or returns nil.
func (p *Parser) readHeldType() *types.Type {
	start := p.at
	for open := 0; p.at < len(p.text); p.at++ {
		if c := p.text[p.at]; c == '<' {
			open++
		} else if c == '>' {
			open--
		} else if c == ')' || c == ',' && open <= 0 {
			break
		}
	}
	switch t := p.typeNamed(p.text[start:p.at]); {
	case t == types.Any:
		p.fail("an any cannot hold another any")
	case t != nil && !t.Parseable():
		p.unparseable(t)
	default:
		return t
	}
	return nil
}

func (p *Parser) readElements(s *Sequence) bool {
	p.number(s.Value())
	if !p.require('[') {
		return false
	}
	for !p.take(']') {
		if s.Len > 0 && !p.take(',') {
			return p.expected(`"," or "]"`)
		}
		var v Value
		if !p.read(s.typ.Elem, &v) {
			return false
		}
		if err := s.Append(v); err != nil {
			return p.fail("%v", err)
		}
	}
	return true
}

func (p *Parser) readEntries(d *Dictionary) bool {
	p.number(d.Value())
	if !p.require('{') {
		return false
	}
	for numbering := p.numbering; !p.take('}'); {
		if d.Len() > 0 && !p.take(',') {
			return p.expected(`"," or "}"`)
		}
		var key, v Value
		p.numbering = false
		ok := p.read(d.typ.Key, &key)
		p.numbering = numbering
		if !ok || !p.require(':') || !p.read(d.typ.Elem, &v) {
			return false
		}
		size := d.Len()
		if err := d.Put(key, v); err != nil {
			return p.fail("%v", err)
		}
		if d.Len() == size {
			return p.fail("entry %d of the dictionary repeats an earlier key", size+1)
		}
	}
	d.settle()
	return true
}

func (p *Parser) readRecord(r *Record) bool {
	t := r.typ
	if t.Kind == types.KindStackTraceElement {
		return p.readTraceElement(r)
	}
	if !p.takeWord(t.Name) && (t.Kind != types.KindLocation || p.peek() != '(') {
		return p.expected(t.Name + "(...)")
	}
	switch t.Kind {
	case types.KindChannel:
		p.number(r.Value())
		*r.Field(channelNamed) = Bool(true)
		return p.require('(') && p.readString(r.Field(channelName)) && p.require(')')
	case types.KindException:
		*r.Field(exceptionTrace) = Default(t.Fields[exceptionTrace].Type, p.Now)
	case types.KindLocation:
		defer r.OrderCorners()
	}
	return p.readFields(r)
}

// OrderCorners makes the first corner of a location the lower one.
func (r *Record) OrderCorners() {
	xyxy := r.Fields()
	for i := range 2 {
		if xyxy[i].Float() > xyxy[i+2].Float() {
			xyxy[i], xyxy[i+2] = xyxy[i+2], xyxy[i]
		}
	}
}

func (p *Parser) readFields(r *Record) bool {
	t, fields := r.typ, r.typ.Fields
	if t.Kind == types.KindException {
		fields = fields[:exceptionTrace]
	}
	p.number(r.Value())
	r.Stamp(p.Now, p.external)
	if !p.take('(') {
		return p.require('(')
	}
	for i := range fields {
		if i > 0 && !p.take(',') {
			return p.expected(fmt.Sprintf(`"," and field %s of %s`, fields[i].Name, t))
		}
		var ok bool
		switch field, to := fields[i].Type, r.Field(i); field.Kind { // saves a call for the commonest fields
		case types.KindString:
			ok = p.readString(to)
		case types.KindFloat:
			ok = p.readFloat(to)
		case types.KindInteger:
			ok = p.readInteger(to)
		default:
			ok = p.read(field, to)
		}
		if !ok {
			return p.inField(t, i)
		}
	}
	return p.take(')') || p.expected(`")" after the last field of `+t.Name)
}

// readTraceElement reads "type.action() file:line". The file's name ends at the first colon before a digit.
func (p *Parser) readTraceElement(r *Record) bool {
	p.number(r.Value())
	p.peek()
	name, rest, _ := strings.Cut(p.text[p.at:], "() ")
	dot, colon := strings.LastIndexByte(name, '.'), 0
	for colon+1 < len(rest) && (rest[colon] != ':' || !isDigit(rest[colon+1])) {
		colon++
	}
	if dot < 0 || colon+1 >= len(rest) {
		return p.expected("type.action() file:line")
	}
	end := len(p.text) - len(rest) + colon
	if !p.checkString(p.text[p.at:end]) {
		return false
	}
	*r.Field(traceType) = String(p.keep(name[:dot]))
	*r.Field(traceAction) = String(p.keep(name[dot+1:]))
	*r.Field(traceFilename) = String(p.keep(rest[:colon]))
	p.at = end + 1
	return p.readInteger(r.Field(traceLine))
}
