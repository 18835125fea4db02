package memstore

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Row is a private copy of a row.
type Row struct {
	Table *Table
	Key   string

	base    *committed // the version that it started from; nil if there was none
	values  []value.Value
	owned   bool // whether values can be changed in place
	removed bool
}

func (t *Table) row(key string, base *committed) *Row {
	r := &Row{Table: t, Key: key}
	r.reset(base)
	return r
}

func (r *Row) reset(base *committed) {
	r.base, r.values, r.owned, r.removed = base, r.Table.blank, false, false
	if base != nil {
		r.values = base.values
	}
}

// Clone returns an independent copy.
func (r *Row) Clone() value.ChunkData {
	c := *r
	if r.owned {
		c.values = slices.Clone(r.values)
	}
	return &c
}

// InTable reports whether the row was in the table when it was last read or committed.
func (r *Row) InTable() bool { return r.base != nil }

// At returns the field at a position that Table.Field gave.
func (r *Row) At(i int) value.Value { return r.values[i] }

func (r *Row) place(field string, t *types.Type) (int, error) {
	i, actual, err := r.Table.Field(field)
	if err == nil && actual != t {
		err = fmt.Errorf("the field %q of table %q has type %s, not %s", field, r.Table.Name, actual, t)
	}
	return i, err
}

// Get returns a field, which must have type t.
func (r *Row) Get(field string, t *types.Type) (value.Value, error) {
	i, err := r.place(field, t)
	if err != nil {
		return value.Value{}, err
	}
	return r.values[i], nil
}

// Set changes a field, which must have type t.
func (r *Row) Set(field string, t *types.Type, v value.Value) error {
	i, err := r.place(field, t)
	if err != nil {
		return err
	}
	if !r.owned {
		r.values, r.owned = slices.Clone(r.values), true
	}
	r.values[i], r.removed = v.Clean(value.ClassOf(t)), false
	return nil
}

// Copy takes the values of another row with the same fields.
func (r *Row) Copy(from *Row) error {
	if !r.Table.Schema.sameFields(from.Table.Schema) {
		return fmt.Errorf("the tables %q and %q have different fields", r.Table.Name, from.Table.Name)
	}
	r.values, r.owned, r.removed = slices.Clone(from.values), true, from.removed
	return nil
}

// Remove makes the next commit delete the row.
func (r *Row) Remove() { r.removed = true }

// Update drops the row's changes, and reads it again.
func (r *Row) Update() { r.reset(r.Table.find(r.Key)) }

// Commit puts the row into the table. Unless forced, it fails if the table's row has changed since it was read.
func (r *Row) Commit(force bool) bool {
	var next *committed
	if !r.removed {
		next = &committed{r.values}
	}
	t := r.Table
	t.mu.Lock()
	defer t.mu.Unlock()
	if !force && t.rows[r.Key] != r.base {
		return false
	}
	t.put(r.Key, next)
	r.reset(next)
	return true
}

// Iterator visits, in key order, the rows that a table had at the start and still has.
type Iterator struct {
	table   *Table
	keys    []string
	current *committed
}

// Begin returns an iterator at the first row.
func (t *Table) Begin() *Iterator {
	it := &Iterator{table: t, keys: t.Keys()}
	it.seek()
	return it
}

func (it *Iterator) seek() {
	for ; !it.Done(); it.keys = it.keys[1:] {
		if it.current = it.table.find(it.keys[0]); it.current != nil {
			return
		}
	}
}

// Clone returns an independent iterator at the same row.
func (it *Iterator) Clone() value.ChunkData { return new(*it) }

// Done reports whether the iterator has passed the last row.
func (it *Iterator) Done() bool { return len(it.keys) == 0 }

var errDone = errors.New("the iterator has passed the last row: test done() first")

// Step moves to the next row.
func (it *Iterator) Step() error {
	if it.Done() {
		return errDone
	}
	it.keys = it.keys[1:]
	it.seek()
	return nil
}

// Row returns the current row. If that has just been removed, it is as the iterator found it.
func (it *Iterator) Row() (*Row, error) {
	if it.Done() {
		return nil, errDone
	}
	if latest := it.table.find(it.keys[0]); latest != nil {
		it.current = latest
	}
	return it.table.row(it.keys[0], it.current), nil
}
