package memstore

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Schema describes a table's fields.
type Schema struct {
	Fields, Types []string
	Views         Views `json:"-"`
}

// Views says which of a table's rows are published: those in memory, and those in the file.
type Views struct{ Memory, Persistent bool }

func (s Schema) sameFields(other Schema) bool {
	return slices.Equal(s.Fields, other.Fields) && slices.Equal(s.Types, other.Types)
}

// committed is one version of a row. It is immutable.
type committed struct{ values []value.Value }

// Table is a set of rows with string keys.
type Table struct {
	Store  *Store
	Name   string
	Schema Schema

	types  []*types.Type
	places map[string]int
	blank  []value.Value

	mu        sync.RWMutex
	rows      map[string]*committed
	sorted    []string              // the keys, or nil when they have changed; never edited
	unsaved   map[string]struct{}   // the keys that differ from the file; nil if nothing can be saved
	persisted map[string]*committed // what the file has; nil without a persistent view
}

func newTable(store *Store, name string, schema Schema) (*Table, error) {
	if len(schema.Fields) != len(schema.Types) {
		return nil, fmt.Errorf("the schema has %d fields but %d types", len(schema.Fields), len(schema.Types))
	}
	t := &Table{Store: store, Name: name, Schema: schema, places: map[string]int{}, rows: map[string]*committed{}}
	for i, field := range schema.Fields {
		typ := types.Predeclared(schema.Types[i])
		if typ == nil || !typ.IsPrimitive() {
			return nil, fmt.Errorf("the field %q has type %q: use boolean, integer, float, decimal or string", field, schema.Types[i])
		}
		if _, taken := t.places[field]; taken {
			return nil, fmt.Errorf("the schema has two fields named %q", field)
		}
		t.places[field], t.types, t.blank = i, append(t.types, typ), append(t.blank, value.Default(typ, 0))
	}
	if store.file != nil && !store.file.readOnly {
		t.unsaved = map[string]struct{}{}
	}
	return t, nil
}

// Clone returns the table itself, since copies of a chunk share it.
func (t *Table) Clone() value.ChunkData { return t }

// Field returns the position and the type of a field.
func (t *Table) Field(name string) (int, *types.Type, error) {
	i, ok := t.places[name]
	if !ok {
		return 0, nil, fmt.Errorf("the table %q has no field %q", t.Name, name)
	}
	return i, t.types[i], nil
}

func (t *Table) find(key string) *committed {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.rows[key]
}

// Has reports whether a row has the key.
func (t *Table) Has(key string) bool { return t.find(key) != nil }

// Get returns a private copy of a row, or a row of default values.
func (t *Table) Get(key string) *Row { return t.row(key, t.find(key)) }

// Add returns a row of default values, which commits only while the key is absent.
func (t *Table) Add(key string) *Row { return t.row(key, nil) }

// put sets a row, or removes it when row is nil. The caller holds t.mu.
func (t *Table) put(key string, row *committed) {
	size := len(t.rows)
	if row == nil {
		delete(t.rows, key)
	} else {
		t.rows[key] = row
	}
	if len(t.rows) != size {
		t.sorted = nil
	}
	if t.unsaved != nil {
		t.unsaved[key] = struct{}{}
	}
}

// Remove deletes a row, if it is there.
func (t *Table) Remove(key string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.put(key, nil)
}

// Clear deletes every row.
func (t *Table) Clear() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for key := range t.rows {
		t.put(key, nil)
	}
	t.rows = map[string]*committed{}
}

// Keys returns the keys in order. The caller must not change them.
func (t *Table) Keys() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.sorted == nil {
		t.sorted = slices.Sorted(maps.Keys(t.rows))
	}
	return t.sorted
}

// Text returns each row as its key and the text of its fields, in key order.
func (t *Table) Text(persisted bool) [][]string {
	t.mu.RLock()
	rows := t.rows
	if persisted {
		rows = t.persisted
	}
	rows = maps.Clone(rows)
	t.mu.RUnlock()
	lines := make([][]string, 0, len(rows))
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		line := []string{key}
		for i, v := range rows[key].values {
			line = append(line, value.ToString(t.types[i], v))
		}
		lines = append(lines, line)
	}
	return lines
}

// Persist writes the table's committed changes to its store's file.
func (t *Table) Persist() error { return t.Store.persist(t) }

// changes are the rows of a table that differ from the file. A nil one was removed.
type changes struct {
	table *Table
	rows  map[string]*committed
}

func (t *Table) takeChanges() changes {
	t.mu.Lock()
	defer t.mu.Unlock()
	c := changes{t, make(map[string]*committed, len(t.unsaved))}
	for key := range t.unsaved {
		c.rows[key] = t.rows[key]
	}
	clear(t.unsaved)
	return c
}

// settle notes whether the changes reached the file. If not, the next attempt includes them.
func (t *Table) settle(c changes, saved bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for key, row := range c.rows {
		switch {
		case !saved:
			t.unsaved[key] = struct{}{}
		case row == nil:
			delete(t.persisted, key)
		case t.persisted != nil:
			t.persisted[key] = row
		}
	}
}
