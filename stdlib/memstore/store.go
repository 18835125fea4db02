// Package memstore holds the MemoryStore's data: stores of tables of rows, which parallel contexts share.
//
// A committed row is immutable, so a Row borrows it until the first change, and its address is its version.
// Storage, Store and Table are safe for concurrent use. A Row or an Iterator belongs to one monitor instance.
package memstore

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/weir-epl/weir/vm/value"
)

// Observer passes a reading of the outside world to whatever records it; see plugin.Host.
type Observer func(what string, read func() string) string

// Storage is one correlator's stores.
type Storage struct {
	observe Observer
	mu      sync.Mutex
	stores  map[string]*Store
}

// Mode says where a store keeps its tables.
type Mode int64

// The modes. MemoryStore.mon has the same numbers.
const (
	InMemory Mode = iota
	ExistingFile
	ExistingOrNewFile
	ReadOnlyFile
	Persistent // in memory, and in every snapshot
)

// NewStorage makes an empty Storage.
func NewStorage(observe Observer) *Storage {
	return &Storage{observe: observe, stores: map[string]*Store{}}
}

// Prepare makes a store ready to open. Doing so again in the same way changes nothing.
func (s *Storage) Prepare(name string, mode Mode, path string) error {
	var disk *file
	if mode != InMemory && mode != Persistent {
		disk = &file{path: path, readOnly: mode == ReadOnlyFile, observe: s.observe}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if old := s.stores[name]; old != nil {
		if !old.file.same(disk) {
			return fmt.Errorf("the store %q is already prepared in another way", name)
		}
		return nil
	}
	if disk != nil {
		if err := disk.prepare(mode == ExistingOrNewFile); err != nil {
			return err
		}
	}
	s.stores[name] = &Store{Name: name, persistent: mode == Persistent, file: disk, tables: map[string]*Table{}}
	return nil
}

// Open returns a prepared store.
func (s *Storage) Open(name string) (*Store, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if store := s.stores[name]; store != nil {
		return store, nil
	}
	return nil, fmt.Errorf("there is no store %q: prepare it first", name)
}

// Store is a named set of tables.
type Store struct {
	Name string

	persistent bool
	file       *file      // nil for a store in memory
	saving     sync.Mutex // keeps writes to the file in the order of their snapshots
	mu         sync.Mutex
	tables     map[string]*Table
}

// Clone returns the store itself, since copies of a chunk share it.
func (s *Store) Clone() value.ChunkData { return s }

// Prepare makes a table ready to open, with the rows that the store's file has for it. Doing so again with the
// same schema changes nothing, and gives a nil table.
func (s *Store) Prepare(name string, schema Schema) (created *Table, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if old := s.tables[name]; old != nil {
		if !old.Schema.sameFields(schema) || old.Schema.Views != schema.Views {
			return nil, fmt.Errorf("the table %q is already prepared with another schema", name)
		}
		return nil, nil
	}
	if schema.Views.Persistent && s.file == nil {
		return nil, fmt.Errorf("the table %q cannot have a persistent view, because its store has no file", name)
	}
	t, err := newTable(s, name, schema)
	if err == nil && s.file != nil {
		err = s.file.load(t)
	}
	if err != nil {
		return nil, err
	}
	s.tables[name] = t
	return t, nil
}

// Open returns a prepared table.
func (s *Store) Open(name string) (*Table, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t := s.tables[name]; t != nil {
		return t, nil
	}
	return nil, fmt.Errorf("the store %q has no table %q: prepare it first", s.Name, name)
}

var errNoFile = errors.New("the store has no file: prepare it with Storage.prepareOrCreate")

// Persist writes the committed changes of every table to the file, all or none.
func (s *Store) Persist() error {
	s.mu.Lock()
	tables := slices.Collect(maps.Values(s.tables))
	s.mu.Unlock()
	return s.persist(tables...)
}

func (s *Store) persist(tables ...*Table) error {
	if s.file == nil {
		return errNoFile
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	all := make([]changes, len(tables))
	for i, t := range tables {
		all[i] = t.takeChanges()
	}
	err := s.file.save(all)
	for _, c := range all {
		c.table.settle(c, err == nil)
	}
	return err
}

// Backup copies the store's file, as it was last persisted.
func (s *Store) Backup(path string) error {
	if s.file == nil {
		return errNoFile
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	return s.file.backup(path)
}
