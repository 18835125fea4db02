package stdlib

import (
	"maps"
	"slices"
	"sync"
)

// DataViews holds the tables that programs publish, through the DataView service or by exposing a MemoryStore
// table. The zero DataViews is empty, and safe for concurrent use.
type DataViews struct {
	mu    sync.RWMutex
	views map[string]func() DataView
}

// DataView is a copy of one table.
type DataView struct {
	Name        string     `json:"name"`
	DisplayName string     `json:"displayName"`
	Description string     `json:"description"`
	Fields      []string   `json:"fields"`
	Types       []string   `json:"types"` // of the fields, as EPL spells them
	Keys        []string   `json:"keys"`  // the fields that identify a row
	Rows        [][]string `json:"rows"`  // each has the text of every field
}

// Names lists the tables in order.
func (d *DataViews) Names() []string {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return slices.Sorted(maps.Keys(d.views))
}

// Table returns a table as it is now.
func (d *DataViews) Table(name string) (DataView, bool) {
	d.mu.RLock()
	read := d.views[name]
	d.mu.RUnlock()
	if read == nil {
		return DataView{}, false
	}
	return read(), true
}

// publish adds a table, unless the name is taken.
func (d *DataViews) publish(name string, read func() DataView) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.views[name] != nil {
		return false
	}
	if d.views == nil {
		d.views = map[string]func() DataView{}
	}
	d.views[name] = read
	return true
}

func (d *DataViews) withdraw(name string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.views, name)
}
