package memstore

import (
	"maps"
	"slices"

	"github.com/weir-epl/weir/vm/value"
)

// Archive saves or restores a Storage, and the chunks that refer to it. Nothing may change it meanwhile.
type Archive struct {
	*value.Codec
	Storage *Storage
	// Extra codes whatever else belongs to a table, once for each.
	Extra func(*Table)
}

// Stores codes every store, or if not whole those that are kept with persistent monitors.
func (a Archive) Stores(whole bool) {
	stores := slices.DeleteFunc(slices.Collect(maps.Values(a.Storage.stores)), func(s *Store) bool { return !whole && !s.persistent })
	value.CodeList(a.Codec, stores, a.store)
}

// The kinds of chunk.
const (
	storeChunk = iota
	tableChunk
	rowChunk
	iteratorChunk
	chunkKinds
)

// Chunk codes a Store, Table, Row or Iterator.
func (a Archive) Chunk(data value.ChunkData) value.ChunkData {
	store, _ := data.(*Store)
	table, _ := data.(*Table)
	row, _ := data.(*Row)
	iterator, _ := data.(*Iterator)
	kind := max(slices.Index([]bool{store != nil, table != nil, row != nil, iterator != nil}, true), 0)
	switch a.Index(kind, chunkKinds) {
	case storeChunk:
		return a.store(store)
	case tableChunk:
		return a.table(table)
	case rowChunk:
		return a.row(row)
	}
	return a.iterator(iterator)
}

func (a Archive) store(s *Store) *Store {
	return value.CodeShared(a.Codec, s, func() *Store {
		if a.Restoring() {
			s = &Store{tables: map[string]*Table{}}
		}
		name, persistent, disk := a.Text(s.Name), a.Bool(s.persistent), a.file(s.file)
		if a.Restoring() {
			a.Require(a.Storage.stores[name] == nil, "a store's name")
			s.Name, s.persistent, s.file, a.Storage.stores[name] = name, persistent, disk, s
		}
		value.CodeList(a.Codec, slices.Collect(maps.Values(s.tables)), func(t *Table) *Table { return a.contents(s, t) })
		return s
	})
}

func (a Archive) file(f *file) *file {
	if !a.Bool(f != nil) {
		return nil
	}
	if a.Restoring() {
		f = &file{}
	}
	return &file{path: a.Text(f.path), readOnly: a.Bool(f.readOnly), observe: a.Storage.observe}
}

func (a Archive) texts(list []string) []string { return value.CodeList(a.Codec, list, a.Text) }

func (a Archive) contents(s *Store, t *Table) *Table {
	if a.Restoring() {
		t = &Table{}
	}
	name, views := a.Text(t.Name), t.Schema.Views
	schema := Schema{a.texts(t.Schema.Fields), a.texts(t.Schema.Types), Views{a.Bool(views.Memory), a.Bool(views.Persistent)}}
	if a.Restoring() {
		var err error
		t, err = newTable(s, name, schema)
		a.Require(err == nil && s.tables[name] == nil, "a table")
		s.tables[name] = t
	}
	version := func(row *committed) *committed { return a.version(t, row) }
	rows, unsaved, persisted := value.CodeMap(a.Codec, t.rows, a.Text, version), t.unsaved, t.persisted
	if unsaved != nil {
		unsaved = value.CodeMap(a.Codec, unsaved, a.Text, func(none struct{}) struct{} { return none })
	}
	if schema.Views.Persistent {
		persisted = value.CodeMap(a.Codec, persisted, a.Text, version)
	}
	if a.Restoring() {
		t.rows, t.unsaved, t.persisted = rows, unsaved, persisted
	}
	a.Extra(t)
	return t
}

func (a Archive) values(t *Table, values []value.Value) []value.Value {
	if a.Restoring() {
		values = make([]value.Value, len(t.types))
	}
	for i, typ := range t.types {
		if v := a.Value(typ, values[i]); a.Restoring() {
			values[i] = v
		}
	}
	return values
}

func (a Archive) version(t *Table, row *committed) *committed {
	if a.Restoring() {
		return &committed{a.values(t, nil)}
	}
	a.values(t, row.values)
	return row
}

// held codes a version that a chunk holds. One that is no longer the table's can never be so again.
func (a Archive) held(t *Table, key string, row *committed) *committed {
	switch {
	case a.Bool(row == t.rows[key]):
		return t.rows[key]
	case a.Bool(row == nil):
		return nil
	}
	return a.version(t, row)
}

func (a Archive) table(t *Table) *Table {
	if a.Restoring() {
		t = &Table{}
	}
	t = a.store(t.Store).tables[a.Text(t.Name)]
	a.Require(t != nil, "a table's name")
	return t
}

func (a Archive) row(r *Row) *Row {
	if a.Restoring() {
		r = &Row{}
	}
	t, key := a.table(r.Table), a.Text(r.Key)
	coded := t.row(key, a.held(t, key, r.base))
	if coded.owned, coded.removed = a.Bool(r.owned), a.Bool(r.removed); coded.owned {
		coded.values = a.values(t, r.values)
	}
	return coded
}

func (a Archive) iterator(it *Iterator) *Iterator {
	if a.Restoring() {
		it = &Iterator{}
	}
	coded := &Iterator{table: a.table(it.table), keys: a.texts(it.keys)}
	if !coded.Done() {
		coded.current = a.held(coded.table, coded.keys[0], it.current)
	}
	return coded
}
