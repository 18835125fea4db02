package dataprofile

// Report is a profile as it stands. Events are in their text form, cut short after 1,000 bytes.
type Report struct {
	Sets []Set `json:"sets"` // in order of node and type
	// EventsLeftOut counts the events of the sets that came too late to find room.
	EventsLeftOut int64 `json:"eventsLeftOut,omitempty"`
}

// Set is the events of one type that one node of the graph has read or sent.
type Set struct {
	Node   string   `json:"node"`
	Type   string   `json:"type"`
	Count  int64    `json:"count"`
	First  []string `json:"first,omitempty"`
	Last   []string `json:"last,omitempty"`
	Random []string `json:"random,omitempty"`
	Fields []Field  `json:"fields,omitempty"`
	// FieldsLeftOut counts the fields that there was no room for.
	FieldsLeftOut int `json:"fieldsLeftOut,omitempty"`
}

// Field describes the values of one field. That of a nested event has a name such as "order.price".
type Field struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Missing counts the empty strings, optionals and anys, and NaN. They take no part in the other figures.
	Missing   int64      `json:"missing"`
	Min       *Extreme   `json:"min,omitempty"`
	Max       *Extreme   `json:"max,omitempty"`
	Lengths   *Lengths   `json:"lengths,omitempty"`
	Distinct  *Distinct  `json:"distinct,omitempty"`
	Quantiles *Quantiles `json:"quantiles,omitempty"`
}

// Extreme is a field's least or greatest value, as EPL writes it, and the first event that had it.
type Extreme struct {
	Value string `json:"value"`
	Event string `json:"event"`
}

// Lengths are in bytes for a string, and in elements for a sequence or dictionary.
type Lengths struct {
	Min  int     `json:"min"`
	Max  int     `json:"max"`
	Mean float64 `json:"mean"`
}

// Distinct estimates the number of different values, from all of them.
type Distinct struct {
	Count uint64 `json:"count"`
	// Error is the share by which Count can be off, 99 times in 100.
	Error float64 `json:"error"`
}

// Quantiles are those of the finite values in a uniform sample of the events.
type Quantiles struct {
	P01 float64 `json:"p01"`
	P25 float64 `json:"p25"`
	P50 float64 `json:"p50"`
	P75 float64 `json:"p75"`
	P99 float64 `json:"p99"`
	// Sample is how many values they come from.
	Sample int `json:"sample"`
	// RankError is how far the true rank of each can be off, as a share, 99 times in 100. It is 0 if all were used.
	RankError float64 `json:"rankError"`
}
