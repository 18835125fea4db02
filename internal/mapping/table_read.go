package mapping

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Table reads the rows under one header.
type Table struct {
	d          *Decoder
	header     [][]byte
	typeColumn int // or -1
	width      int // of the first row

	version  uint64
	bindings map[*types.Type]*binding
	latest   *binding
	typeCell []byte // of the latest binding
}

// binding says what the columns mean to one type.
type binding struct {
	columns []column
	unused  []int // the other columns, until each has had a value
	record  Record
	err     error
}

type column struct {
	index, role int
	typ         *types.Type
	isTime      bool
}

// HeaderScore counts the cells of a row that a header could have.
func (d *Decoder) HeaderScore(cells [][]byte) (score int) {
	d.refresh()
	t, err := d.eventType(nil)
	for _, cell := range cells {
		if isKey(cell, typeKey) || err == nil && (len(t.Fields) == 0 || d.layout(t).folded[fold(string(cell))] != nil) {
			score++
		}
	}
	return score
}

// NewTable starts a table, if the header has what its rows need. A semicolon between cells is the sign of a
// country where 1.234 may be a whole number.
func (d *Decoder) NewTable(header [][]byte, delimiter byte) (*Table, error) {
	t := &Table{d: d, typeColumn: -1, bindings: map[*types.Type]*binding{}}
	for i, name := range header {
		if t.header = append(t.header, bytes.Clone(name)); t.typeColumn < 0 && isKey(name, typeKey) {
			t.typeColumn = i
		}
	}
	d.habits.doubtPoint, d.habits.doubtDays = delimiter == ';', true
	if t.typeColumn >= 0 {
		return t, nil
	}
	_, err := t.binding(nil)
	return t, err
}

// IsHeader reports whether a row repeats the header, as in files that have been joined.
func (t *Table) IsHeader(cells [][]byte) bool {
	if len(cells) != len(t.header) {
		return false
	}
	for i := len(cells) - 1; i > 0; i-- {
		if !bytes.Equal(cells[i], t.header[i]) {
			return false
		}
	}
	return bytes.Equal(bytes.TrimPrefix(cells[0], []byte("\ufeff")), t.header[0])
}

func (t *Table) binding(typeCell []byte) (*binding, error) {
	if t.d.refresh(); t.version != t.d.version {
		t.version, t.latest = t.d.version, nil
		clear(t.bindings)
	}
	if t.latest == nil || !bytes.Equal(typeCell, t.typeCell) {
		typ, err := t.d.eventType(typeCell)
		if err != nil {
			return nil, err
		}
		if t.bindings[typ] == nil {
			b := &binding{record: Record{Event: correlator.EventOf(newRecord(typ))}}
			b.err, t.bindings[typ] = t.bind(b, t.d.layout(typ)), b
		}
		t.latest, t.typeCell = t.bindings[typ], append(t.typeCell[:0], typeCell...)
	}
	return t.latest, t.latest.err
}

func (t *Table) bind(b *binding, l *layout) error {
	taken := map[int][]byte{} // the column's name, by role
	for i, name := range t.header {
		role, err := t.d.role(l, name)
		if err != nil {
			return fmt.Errorf("column %w", err)
		}
		if earlier, found := taken[role]; found && role != unused {
			return fmt.Errorf("columns %.200q and %.200q mean the same; remove or rename one of them", earlier, name)
		}
		switch taken[role] = name; role {
		case unused:
			b.unused = append(b.unused, i)
		case typeRole:
		case channelRole:
			b.columns = append(b.columns, column{i, role, types.String, false})
		case timeRole:
			b.columns = append(b.columns, column{i, role, types.Float, true})
		default:
			b.columns = append(b.columns, column{i, role, l.typ.Fields[role].Type, role == l.time})
		}
	}
	for i, f := range l.typ.Fields {
		if _, found := taken[i]; !found && !canBeMissing(f.Type) {
			return fmt.Errorf("the header has no column for field %s of %s; add one, or declare the field optional", f.Name, l.typ)
		}
	}
	return nil
}

// Decode reads a row. The result lasts until the decoder is next used.
func (t *Table) Decode(cells [][]byte) (*Record, error) {
	if t.width == 0 {
		t.width = len(cells)
	}
	if len(cells) > len(t.header) && (len(cells) != t.width || !IsEmptyRow(cells[len(t.header):])) {
		return nil, fmt.Errorf("the row has %d cells, but the header has %d; a value with a delimiter in it needs quotes",
			len(cells), len(t.header))
	}
	var typeCell []byte
	if uint(t.typeColumn) < uint(len(cells)) {
		typeCell = cells[t.typeColumn]
	}
	b, err := t.binding(typeCell)
	if err != nil {
		return nil, err
	}
	r := b.record.Event.Record()
	for i := range b.columns {
		c := &b.columns[i]
		var v value.Value
		if c.index < len(cells) {
			v, err = t.d.fromCell(c.typ, cells[c.index], c.isTime)
		} else if c.role != channelRole && !canBeMissing(c.typ) {
			err = fmt.Errorf("the value is missing, as the row has only %d of the header's %d cells", len(cells), len(t.header))
		}
		switch {
		case c.role == timeRole:
			err = t.d.setTime(&b.record, v, err)
		case c.role == channelRole:
			b.record.Channel, b.record.HasChannel = v.Str(), v.Str() != ""
		case err != nil:
			err = inField(r.Type(), c.role, err)
		default:
			*r.Field(c.role) = v
		}
		if err != nil {
			return nil, err
		}
	}
	if len(b.unused) > 0 {
		t.noteUnused(b, cells)
	}
	return &b.record, nil
}

func (t *Table) noteUnused(b *binding, cells [][]byte) {
	quiet := b.unused[:0]
	for _, i := range b.unused {
		switch {
		case i >= len(cells) || len(cells[i]) == 0:
			quiet = append(quiet, i)
		case len(t.header[i]) == 0:
			t.d.ignore("column " + strconv.Itoa(i+1))
		default:
			t.d.ignore(string(t.header[i]))
		}
	}
	b.unused = quiet
}

// IsEmptyRow reports whether no cell has anything in it.
func IsEmptyRow(cells [][]byte) bool {
	for _, cell := range cells {
		if len(cell) > 0 {
			return false
		}
	}
	return true
}

func (d *Decoder) fromCell(t *types.Type, cell []byte, isTime bool) (value.Value, error) {
	switch t.Kind {
	case types.KindString:
		return d.text(unguard(cell, false))
	case types.KindFloat, types.KindInteger:
		if n := scanShort(cell); n.length == len(cell) && d.isSettled(n) {
			if v, ok := n.as(t); ok {
				return v, nil
			}
		}
		return d.fromString(t, cell, isTime)
	case types.KindBoolean, types.KindDecimal:
		return d.fromString(t, cell, isTime)
	case types.KindOptional:
		return d.fromOptionalCell(t.Elem, cell, isTime)
	case types.KindAny:
		if len(cell) == 0 {
			return value.Value{}, nil
		} else if isOneOf(cell, "true", "false") {
			cell = bytes.ToLower(cell)
		} else if !jsontext.Value(cell).IsValid() {
			return d.fromString(t, unguard(cell, false), isTime)
		}
	}
	if len(cell) == 0 {
		return value.Value{}, errMissing
	}
	d.start(cell)
	v, err := d.readValue(t, isTime)
	if err == nil {
		err = d.end(cell)
	}
	if err != nil {
		return v, jsonError(cell, err)
	}
	return v, nil
}

func (d *Decoder) fromOptionalCell(t *types.Type, cell []byte, isTime bool) (v value.Value, err error) {
	switch {
	case len(cell) == 0, t != types.String && isMissing(cell):
		return v, nil
	case t == types.String:
		v, err = d.text(unguard(cell, true))
	default:
		v, err = d.fromCell(t, cell, isTime)
	}
	return value.Wrap(t, v), err
}
