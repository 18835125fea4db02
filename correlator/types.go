package correlator

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Types is a view of some event types, for code that converts events to and from other formats. It is safe for
// concurrent use.
type Types struct{ catalog *catalog }

// Types returns a view of whichever types are loaded when it is used.
func (c *Correlator) Types() Types { return Types{&c.catalog} }

// Event returns the event type with this full name, or nil.
func (t Types) Event(name string) *types.Type { return t.catalog.event(name) }

// Names lists the full names of the event types, in order.
func (t Types) Names() []string { return t.catalog.eventNames() }

// Version changes when a type is added, replaced or deleted.
func (t Types) Version() uint64 { return t.catalog.version.Load() }

// NewDecoder returns a decoder of the text form of these types.
func (t Types) NewDecoder() *Decoder {
	return &Decoder{catalog: t.catalog, parser: value.Parser{Lookup: t.Event, Names: t.Names}}
}

// EventOf returns the event that a record holds. Every field must have a valid value.
func EventOf(record *value.Record) Event { return Event{record} }

// Record returns the event's storage, or nil for the zero Event.
func (e Event) Record() *value.Record { return e.record }

// TypesOf is like Check, but returns the event types that the sources would add.
func (c *Correlator) TypesOf(sources ...Source) (Types, error) {
	units, err := c.compile(sources)
	added := &catalog{}
	for _, unit := range units {
		added.add(unit)
	}
	return Types{added}, err
}
