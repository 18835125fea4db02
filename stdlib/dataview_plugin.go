package stdlib

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/weir-epl/weir/vm/plugin"
	"github.com/weir-epl/weir/vm/value"
)

// publishedView mirrors a table of the DataView service, for readers outside the main context.
type publishedView struct {
	head DataView // without rows
	mu   sync.Mutex
	rows map[int64][]string // by item id; a row is never edited
}

func (v *publishedView) Clone() plugin.Chunk { return v }

func (v *publishedView) read() DataView {
	v.mu.Lock()
	rows := maps.Clone(v.rows)
	v.mu.Unlock()
	view := v.head
	view.Fields, view.Types, view.Keys = slices.Clone(view.Fields), slices.Clone(view.Types), slices.Clone(view.Keys)
	view.Rows = make([][]string, 0, len(rows))
	for _, id := range slices.Sorted(maps.Keys(rows)) {
		view.Rows = append(view.Rows, slices.Clone(rows[id]))
	}
	return view
}

func dataViewPlugin(p *plugin.Plugin) *plugin.Plugin {
	p.State(func(host plugin.Host) any { return storeOf[DataViews](host, DataViewService) })
	p.Func("publish", func(call *plugin.Call, name, displayName, description string, fields, types, keys []string) (*publishedView, error) {
		v := &publishedView{
			head: DataView{Name: name, DisplayName: displayName, Description: description, Fields: fields, Types: types, Keys: keys},
			rows: map[int64][]string{},
		}
		if !call.State().(*DataViews).publish(name, v.read) {
			return nil, fmt.Errorf("there is already a DataView named %q", name)
		}
		return v, nil
	}, plugin.Repeatable)
	p.Func("withdraw", func(call *plugin.Call, v *publishedView) {
		call.State().(*DataViews).withdraw(v.head.Name)
	}, plugin.Repeatable)
	p.Func("remove", func(v *publishedView, id int64) {
		v.mu.Lock()
		defer v.mu.Unlock()
		delete(v.rows, id)
	}, plugin.Repeatable)
	return p.Raw("put", "action<chunk,integer,sequence<string>>", onChunk(func(_ plugin.Call, v *publishedView, args []value.Value) (value.Value, error) {
		row := slices.Clone(args[1].Sequence().Strings())
		v.mu.Lock()
		defer v.mu.Unlock()
		v.rows[args[0].Int()] = row
		return value.Value{}, nil
	}), plugin.Repeatable)
}
