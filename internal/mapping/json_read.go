package mapping

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// ErrTooLarge is the error for an event of more than MaxSize.
var ErrTooLarge = fmt.Errorf("the event is larger than the limit of %d MiB", MaxSize>>20)

var (
	errTooDeep = fmt.Errorf("the value contains itself, or has more than the limit of %d levels of nesting", types.MaxNesting)
	errNotUTF8 = errors.New("the text is not valid UTF-8; save the file as UTF-8")
)

// DecodeJSON reads one object, of the type that its _type names or else of Options.Type. The result lasts until
// the decoder is next used.
func (d *Decoder) DecodeJSON(text []byte) (*Record, error) {
	if len(text) > MaxSize {
		return nil, ErrTooLarge
	}
	text = bytes.TrimSpace(text)
	if record, n := d.DecodeFamiliar(text); record != nil && n == len(text) {
		return record, nil
	}
	if err := d.readTop(text); err != nil {
		return nil, jsonError(text, err)
	}
	d.learnShape(text)
	return &d.record, nil
}

func (d *Decoder) readTop(text []byte) error {
	name, err := d.findType(text)
	if err != nil {
		return err
	}
	t, err := d.eventType(name)
	if err != nil {
		return err
	}
	r := newRecord(t)
	d.record, d.members = Record{Event: correlator.EventOf(r)}, d.members[:0]
	d.start(text)
	if err := d.open('{', "an object"); err != nil {
		return err
	}
	if err := d.readFields(r, true); err != nil {
		return err
	}
	return d.end(text)
}

func (d *Decoder) start(text []byte) {
	d.source = *bytes.NewBuffer(text)
	d.tokens.Reset(&d.source, jsontext.AllowDuplicateNames(true)) // repeats are found by field and by key
}

func (d *Decoder) end(text []byte) error {
	if rest := bytes.TrimSpace(text[d.tokens.InputOffset():]); len(rest) > 0 {
		return fmt.Errorf("bad JSON: %.20q follows the value", rest)
	}
	return nil
}

func jsonError(text []byte, err error) error {
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !utf8.Valid(text):
		return errNotUTF8
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("bad JSON: the text ends before the value does")
	case isSyntax:
		return fmt.Errorf("bad JSON at byte %d: %w", syntax.ByteOffset+1, syntax.Err)
	}
	return err
}

// findType returns an object's _type, which may come after its fields.
func (d *Decoder) findType(text []byte) ([]byte, error) {
	if d.options.Type != "" && !bytes.Contains(text, []byte(`"_`)) && bytes.IndexByte(text, '\\') < 0 {
		return nil, nil
	}
	d.start(text)
	if err := d.open('{', "an object"); err != nil {
		return nil, err
	}
	for d.tokens.PeekKind() != '}' {
		name, err := d.readText()
		if err != nil {
			return nil, err
		}
		if isKey(name, typeKey) && d.tokens.PeekKind() != 'n' {
			return d.readLabel(typeKey)
		}
		if err := d.tokens.SkipValue(); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// readText reads a name, or a value that is known to be a string. The result lasts until the next.
func (d *Decoder) readText() ([]byte, error) {
	raw, err := d.tokens.ReadValue()
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1], nil
	}
	d.unquoted, err = jsontext.AppendUnquote(d.unquoted[:0], raw)
	return d.unquoted, err
}

func (d *Decoder) readLabel(key string) ([]byte, error) {
	if d.tokens.PeekKind() != '"' {
		return nil, d.expected("a string for " + key)
	}
	return d.readText()
}

// open consumes the bracket that must come next.
func (d *Decoder) open(bracket jsontext.Kind, what string) error {
	if d.tokens.PeekKind() != bracket {
		return d.expected(what)
	}
	if d.tokens.StackDepth() == types.MaxNesting {
		return errTooDeep
	}
	return d.skipToken()
}

func (d *Decoder) skipToken() error {
	_, err := d.tokens.ReadToken()
	return err
}

func (d *Decoder) expected(what string) error {
	raw, err := d.tokens.ReadValue()
	if err != nil {
		return err
	}
	return fmt.Errorf("expected %s, found %.40s", what, bytes.Join(bytes.Fields(raw[:min(len(raw), maxName)]), []byte(" ")))
}

// readFields reads the rest of an object into a new record.
func (d *Decoder) readFields(r *value.Record, top bool) error {
	t := r.Type()
	l := d.layout(t)
	var room [64]bool
	given := append(room[:0], make([]bool, len(t.Fields)-timeRole)...) // by role, from the lowest
	for d.tokens.PeekKind() != '}' {
		name, err := d.readText()
		if err != nil {
			return err
		}
		role, err := d.role(l, name)
		switch {
		case err != nil:
			return err
		case role == unused, !top && role < typeRole:
			role = unused
			d.ignore(string(name))
		case given[role-timeRole]:
			return fmt.Errorf("key %.200q means the same as an earlier one; remove or rename one of them", name)
		}
		given[role-timeRole] = true
		from := d.tokens.InputOffset()
		if err := d.readMember(r, l, role); err != nil {
			return err
		}
		if top {
			d.members = append(d.members, member{role, int(from), int(d.tokens.InputOffset())})
		}
	}
	for i, f := range t.Fields {
		if !given[i-timeRole] && !canBeMissing(f.Type) {
			return inField(t, i, errMissing)
		}
	}
	return d.skipToken()
}

func (d *Decoder) readMember(r *value.Record, l *layout, role int) error {
	switch kind := d.tokens.PeekKind(); {
	case role >= 0:
		v, err := d.readValue(l.typ.Fields[role].Type, role == l.time)
		if err != nil {
			return inField(l.typ, role, err)
		}
		*r.Field(role) = v
		return nil
	case role == timeRole:
		v, err := d.readValue(types.Float, true)
		return d.setTime(&d.record, v, err)
	case role == channelRole && kind != 'n':
		name, err := d.readLabel(channelKey)
		if err != nil {
			return err
		}
		return d.setChannel(name)
	}
	return d.tokens.SkipValue()
}

func (d *Decoder) setChannel(name []byte) error {
	v, err := d.text(name)
	d.record.Channel, d.record.HasChannel = v.Str(), true
	return err
}

// readValue reads a value of a parseable type.
func (d *Decoder) readValue(t *types.Type, isTime bool) (value.Value, error) {
	kind := d.tokens.PeekKind()
	switch {
	case t.Kind == types.KindAny:
		return d.readAny()
	case kind == '"':
		text, err := d.readText()
		if err != nil {
			return value.Value{}, err
		}
		return d.fromString(t, text, isTime)
	case kind != '{' && kind != '[':
		raw, err := d.tokens.ReadValue()
		if err != nil {
			return value.Value{}, err
		}
		return d.fromLiteral(t, raw)
	}
	switch t.Kind {
	case types.KindOptional:
		v, err := d.readValue(t.Elem, false)
		if err != nil {
			return v, err
		}
		return value.Wrap(t.Elem, v), nil
	case types.KindSequence:
		return d.readSequence(t)
	case types.KindDictionary:
		return d.readDictionary(t)
	case types.KindLocation:
		return d.readLocation()
	case types.KindEvent:
		return d.readRecord(t)
	}
	return value.Value{}, d.expected(describe(t))
}

func (d *Decoder) readRecord(t *types.Type) (value.Value, error) {
	r := newRecord(t)
	if err := d.open('{', describe(t)); err != nil {
		return value.Value{}, err
	}
	return r.Value(), d.readFields(r, false)
}

func (d *Decoder) readLocation() (value.Value, error) {
	read := d.readRecord
	if d.tokens.PeekKind() == '[' {
		read = d.readCorners
	}
	v, err := read(types.Location)
	if err == nil {
		v.Record().OrderCorners()
	}
	return v, err
}

func (d *Decoder) readCorners(t *types.Type) (value.Value, error) {
	numbers, err := d.readSequence(types.SequenceOf(types.Float))
	if err != nil {
		return numbers, err
	}
	if n := numbers.Sequence().Len; n != len(t.Fields) {
		return numbers, fmt.Errorf("a location has 4 numbers, not %d", n)
	}
	r := newRecord(t)
	for i := range t.Fields {
		*r.Field(i) = numbers.Sequence().Get(i)
	}
	return r.Value(), nil
}

func (d *Decoder) readSequence(t *types.Type) (value.Value, error) {
	s := value.NewSequence(t)
	err := d.open('[', describe(t))
	for err == nil && d.tokens.PeekKind() != ']' {
		var v value.Value
		if v, err = d.readValue(t.Elem, false); err == nil {
			err = s.Append(v)
		}
	}
	if err != nil {
		return value.Value{}, err
	}
	return s.Value(), d.skipToken()
}

// readDictionary reads an object, or an array of [key, value] pairs.
func (d *Decoder) readDictionary(t *types.Type) (value.Value, error) {
	entries := value.NewDictionary(t)
	kind := d.tokens.PeekKind()
	err := d.open(kind, describe(t))
	if err == nil && kind == '{' {
		return entries.Value(), d.readEntries(entries)
	}
	for err == nil && d.tokens.PeekKind() != ']' {
		err = d.readPair(entries)
	}
	if err != nil {
		return value.Value{}, err
	}
	return entries.Value(), d.skipToken()
}

// readEntries reads the rest of an object.
func (d *Decoder) readEntries(to *value.Dictionary) error {
	for d.tokens.PeekKind() != '}' {
		name, err := d.readText()
		if err != nil {
			return err
		}
		if err := d.readNamedEntry(to, name); err != nil {
			return err
		}
	}
	return d.skipToken()
}

func (d *Decoder) readNamedEntry(to *value.Dictionary, name []byte) error {
	key, err := d.fromString(to.Type().Key, name, false)
	if err != nil {
		return err
	}
	return d.readEntry(to, key)
}

func (d *Decoder) readPair(to *value.Dictionary) error {
	if err := d.open('[', "a pair such as [key, value]"); err != nil {
		return err
	}
	key, err := d.readValue(to.Type().Key, false)
	if err != nil {
		return err
	}
	if err := d.readEntry(to, key); err != nil {
		return err
	}
	if d.tokens.PeekKind() != ']' {
		return d.expected("nothing after a key and its value")
	}
	return d.skipToken()
}

func (d *Decoder) readEntry(to *value.Dictionary, key value.Value) error {
	v, err := d.readValue(to.Type().Elem, false)
	if err != nil {
		return err
	}
	size := to.Len()
	if err := to.Put(key, v); err != nil || to.Len() > size {
		return err
	}
	return fmt.Errorf("the key %.40s is there twice", value.AppendText(nil, to.Type().Key, key))
}
