package correlator

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Event refers to one EPL event. Fields are numbered from 0 in declaration order. Like a bad slice index, a
// wrong number or type of field is a bug in the caller, and panics.
type Event struct{ record *value.Record }

// NewEvent returns an event of a loaded type, with default fields.
func (c *Correlator) NewEvent(typeName string) (Event, error) {
	t := c.catalog.event(typeName)
	if t == nil {
		return Event{}, fmt.Errorf("unknown event type %s", typeName)
	}
	if !t.Parseable() {
		return Event{}, fmt.Errorf("events of type %s cannot come from outside the correlator", typeName)
	}
	return Event{value.Default(t, 0).Record()}, nil
}

// TypeName returns the full name of the event's type.
func (e Event) TypeName() string { return e.record.Type().Name }

// FieldIndex returns the number of the named field, or -1.
func (e Event) FieldIndex(name string) int { return e.record.Type().FieldIndex(name) }

// Clone returns a deep copy.
func (e Event) Clone() Event { return Event{value.Clone(e.record.Type(), e.record.Value()).Record()} }

// AppendText appends the event's text form, such as shop.Sale("tea",2).
func (e Event) AppendText(buf []byte) []byte {
	return value.AppendText(buf, e.record.Type(), e.record.Value())
}

func (e Event) String() string { return string(e.AppendText(nil)) }

func (e Event) field(i int, want *types.Type) *value.Value {
	if e.record.Type().Fields[i].Type != want {
		panic(wrongField{e.record, i})
	}
	return e.record.Field(i)
}

type wrongField struct {
	record *value.Record
	index  int
}

func (w wrongField) Error() string {
	t := w.record.Type()
	return fmt.Sprintf("correlator: field %s of %s is of type %s", t.Fields[w.index].Name, t, t.Fields[w.index].Type)
}

// Bool returns a boolean field.
func (e Event) Bool(i int) bool { return e.field(i, types.Boolean).Bool() }

// Int returns an integer field.
func (e Event) Int(i int) int64 { return e.field(i, types.Integer).Int() }

// Float returns a float field.
func (e Event) Float(i int) float64 { return e.field(i, types.Float).Float() }

// Str returns a string field.
func (e Event) Str(i int) string { return e.field(i, types.String).Str() }

// SetBool sets a boolean field.
func (e Event) SetBool(i int, b bool) { e.field(i, types.Boolean).N = value.Bool(b).N }

// SetInt sets an integer field.
func (e Event) SetInt(i int, n int64) { e.field(i, types.Integer).N = uint64(n) }

// SetFloat sets a float field.
func (e Event) SetFloat(i int, f float64) { e.field(i, types.Float).N = value.Float(f).N }

// SetStr sets a string field. The text must be UTF-8 without NUL. For speed that is checked only by a correlator
// with a Journal, which refuses an event that it could not replay.
func (e Event) SetStr(i int, s string) { *e.field(i, types.String) = value.String(s) }

// checkStrings looks at the fields that SetStr can reach.
func (e Event) checkStrings() error {
	t := e.record.Type()
	for i, f := range t.Fields {
		if f.Type == types.String && (!utf8.ValidString(e.Str(i)) || strings.IndexByte(e.Str(i), 0) >= 0) {
			return fmt.Errorf("field %s of %s: a string must be UTF-8, and cannot contain NUL", f.Name, t)
		}
	}
	return nil
}

// Decoder reads events from their text form. It is for one goroutine at a time.
type Decoder struct {
	catalog *catalog
	version uint64
	parser  value.Parser
}

// NewDecoder returns a decoder for whichever types are loaded when it is used.
func (c *Correlator) NewDecoder() *Decoder { return c.Types().NewDecoder() }

// Decode reads one event, such as shop.Sale("tea",2). The result lasts until the next call.
func (d *Decoder) Decode(text []byte) (Event, error) {
	if v := d.catalog.version.Load(); v != d.version {
		d.version = v
		d.parser.Forget()
	}
	record, err := d.parser.ParseEvent(text)
	return Event{record}, err
}

// SendText decodes one event and sends it.
func (c *Correlator) SendText(channel, text string) error {
	d := c.spareDecoders.Get().(*Decoder)
	defer c.spareDecoders.Put(d)
	event, err := d.Decode([]byte(text))
	if err != nil {
		return err
	}
	return c.Send(channel, event)
}
