package stdlib

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/stdlib/memstore"
	"github.com/weir-epl/weir/vm/plugin"
	"github.com/weir-epl/weir/vm/value"
)

// storeState is one correlator's MemoryStorePlugin.
type storeState struct {
	*memstore.Storage
	views       *DataViews
	lastRequest atomic.Int64

	mu      sync.Mutex
	exposed map[*memstore.Table][]exposure
}

// exposure is a DataView of a table's rows: those in memory, or those in its file.
type exposure struct {
	persisted                bool
	displayName, description string
}

func (e exposure) nameOf(t *memstore.Table) string {
	suffix := "_memory"
	if e.persisted {
		suffix = "_persistent"
	}
	return "MEMST_" + t.Store.Name + "_" + t.Name + suffix
}

func storesOf(call *plugin.Call) *storeState { return call.State().(*storeState) }

// problem gives the status of a Finished event, which is empty on success.
func problem(err error) string {
	if err != nil {
		return err.Error()
	}
	return ""
}

// Every method is Repeatable, because memstore observes its files itself.
func memoryStorePlugin(p *plugin.Plugin) *plugin.Plugin {
	p.State(func(host plugin.Host) any {
		return &storeState{
			Storage: memstore.NewStorage(host.Observe), views: storeOf[DataViews](host, DataViewService),
			exposed: map[*memstore.Table][]exposure{},
		}
	})
	for _, m := range []struct {
		name string
		fn   any
	}{
		{"nextRequest", func(call *plugin.Call) int64 { return storesOf(call).lastRequest.Add(1) }},
		{"prepareStore", func(call *plugin.Call, name string, mode int64, path string) string {
			return problem(storesOf(call).Prepare(name, memstore.Mode(mode), path))
		}},
		{"hasStore", func(call *plugin.Call, name string) bool {
			_, err := storesOf(call).Open(name)
			return err == nil
		}},
		{"persistStore", func(s *memstore.Store) string { return problem(s.Persist()) }},
		{"openStore", func(call *plugin.Call, name string) (*memstore.Store, error) { return storesOf(call).Open(name) }},
		{"storeName", func(s *memstore.Store) string { return s.Name }},
		{"backup", func(s *memstore.Store, path string) string { return problem(s.Backup(path)) }},
		{"prepareTable", prepareTable},
		{"hasTable", func(s *memstore.Store, name string) bool {
			_, err := s.Open(name)
			return err == nil
		}},
		{"openTable", (*memstore.Store).Open},
		{"persistTable", func(t *memstore.Table) string { return problem(t.Persist()) }},
		{"storeOf", func(t *memstore.Table) *memstore.Store { return t.Store }},
		{"tableName", func(t *memstore.Table) string { return t.Name }},
		{"fields", func(t *memstore.Table) []string { return t.Schema.Fields }},
		{"fieldIndex", func(t *memstore.Table, name string) (int64, error) {
			i, _, err := t.Field(name)
			return int64(i), err
		}},
		{"keys", (*memstore.Table).Keys},
		{"clear", (*memstore.Table).Clear},
		{"begin", (*memstore.Table).Begin},
		{"tableOf", func(r *memstore.Row) *memstore.Table { return r.Table }},
		{"copy", (*memstore.Row).Copy},
	} {
		p.Func(m.name, m.fn, plugin.Repeatable)
	}
	addRowMethods(p)
	addReflectiveRowMethods(p)
	return p
}

// prepareTable takes the memory view's display name and description as labels, and then the persistent view's.
func prepareTable(call *plugin.Call, store *memstore.Store, name string, fields, fieldTypes []string,
	memoryView, persistentView bool, labels []string,
) string {
	views := memstore.Views{Memory: memoryView, Persistent: persistentView}
	table, err := store.Prepare(name, memstore.Schema{Fields: fields, Types: fieldTypes, Views: views})
	if table != nil && memoryView {
		err = storesOf(call).expose(table, exposure{false, labels[0], labels[1]})
	}
	if table != nil && persistentView && err == nil {
		err = storesOf(call).expose(table, exposure{true, labels[2], labels[3]})
	}
	return problem(err)
}

func (s *storeState) expose(t *memstore.Table, e exposure) error {
	name := e.nameOf(t)
	published := s.views.publish(name, func() DataView {
		return DataView{
			Name: name, DisplayName: e.displayName, Description: e.description, Keys: []string{"key"},
			Fields: append([]string{"key"}, t.Schema.Fields...), Types: append([]string{"string"}, t.Schema.Types...),
			Rows: t.Text(e.persisted),
		}
	})
	if !published {
		return fmt.Errorf("the table is ready but not exposed, because there is already a DataView named %q", name)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.exposed[t] = append(s.exposed[t], e)
	return nil
}

// addRowMethods adds the methods that run for every row, which are raw for speed.
func addRowMethods(p *plugin.Plugin) {
	type args = []value.Value
	var none value.Value
	add := func(name, signature string, run plugin.RawFunc) { p.Raw(name, signature, run, plugin.Repeatable) }
	onTable, onRow, onIterator := onChunk[*memstore.Table], onChunk[*memstore.Row], onChunk[*memstore.Iterator]

	add("get", "action<chunk,string> returns chunk", onTable(func(call plugin.Call, t *memstore.Table, a args) (value.Value, error) {
		return call.NewChunk(t.Get(a[0].Str())), nil
	}))
	add("add", "action<chunk,string> returns chunk", onTable(func(call plugin.Call, t *memstore.Table, a args) (value.Value, error) {
		return call.NewChunk(t.Add(a[0].Str())), nil
	}))
	add("hasKey", "action<chunk,string> returns boolean", onTable(func(_ plugin.Call, t *memstore.Table, a args) (value.Value, error) {
		return value.Bool(t.Has(a[0].Str())), nil
	}))
	add("removeKey", "action<chunk,string>", onTable(func(_ plugin.Call, t *memstore.Table, a args) (value.Value, error) {
		t.Remove(a[0].Str())
		return none, nil
	}))

	for suffix, t := range map[string]*types.Type{
		"Boolean": types.Boolean, "Integer": types.Integer, "Float": types.Float, "Decimal": types.Decimal, "String": types.String,
	} {
		add("get"+suffix, "action<chunk,string> returns "+t.Name, onRow(func(_ plugin.Call, r *memstore.Row, a args) (value.Value, error) {
			return r.Get(a[0].Str(), t)
		}))
		add("set"+suffix, "action<chunk,string,"+t.Name+">", onRow(func(_ plugin.Call, r *memstore.Row, a args) (value.Value, error) {
			return none, r.Set(a[0].Str(), t, a[1])
		}))
	}
	add("key", "action<chunk> returns string", onRow(func(_ plugin.Call, r *memstore.Row, _ args) (value.Value, error) {
		return value.String(r.Key), nil
	}))
	add("inTable", "action<chunk> returns boolean", onRow(func(_ plugin.Call, r *memstore.Row, _ args) (value.Value, error) {
		return value.Bool(r.InTable()), nil
	}))
	add("tryCommit", "action<chunk> returns boolean", onRow(func(_ plugin.Call, r *memstore.Row, _ args) (value.Value, error) {
		return value.Bool(r.Commit(false)), nil
	}))
	add("commit", "action<chunk,boolean>", onRow(func(_ plugin.Call, r *memstore.Row, a args) (value.Value, error) {
		if !r.Commit(a[0].Bool()) {
			return none, fmt.Errorf("the row %q has changed since it was read: use tryCommitOrUpdate or forceCommit", r.Key)
		}
		return none, nil
	}))
	add("update", "action<chunk>", onRow(func(_ plugin.Call, r *memstore.Row, _ args) (value.Value, error) {
		r.Update()
		return none, nil
	}))
	add("removeRow", "action<chunk>", onRow(func(_ plugin.Call, r *memstore.Row, _ args) (value.Value, error) {
		r.Remove()
		return none, nil
	}))

	add("done", "action<chunk> returns boolean", onIterator(func(_ plugin.Call, it *memstore.Iterator, _ args) (value.Value, error) {
		return value.Bool(it.Done()), nil
	}))
	add("step", "action<chunk>", onIterator(func(_ plugin.Call, it *memstore.Iterator, _ args) (value.Value, error) {
		return none, it.Step()
	}))
	add("current", "action<chunk> returns chunk", onIterator(func(call plugin.Call, it *memstore.Iterator, _ args) (value.Value, error) {
		row, err := it.Row()
		return call.NewChunk(row), err
	}))
}
