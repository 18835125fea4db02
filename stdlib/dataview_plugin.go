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

// viewState is one correlator's DataViewPlugin.
type viewState struct {
	views     *DataViews
	mu        sync.Mutex
	published map[string]*publishedView
}

// publish reports whether the view's name was free.
func (s *viewState) publish(v *publishedView) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	free := s.views.publish(v.head.Name, v.read)
	if free {
		s.published[v.head.Name] = v
	}
	return free
}

func (s *viewState) withdraw(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.views.withdraw(name)
	delete(s.published, name)
}

func dataViewPlugin(p *plugin.Plugin) *plugin.Plugin {
	p.State(func(host plugin.Host) any {
		return &viewState{views: storeOf[DataViews](host, DataViewService), published: map[string]*publishedView{}}
	})
	p.Func("publish", func(call *plugin.Call, name, displayName, description string, fields, types, keys []string) (*publishedView, error) {
		v := &publishedView{
			head: DataView{Name: name, DisplayName: displayName, Description: description, Fields: fields, Types: types, Keys: keys},
			rows: map[int64][]string{},
		}
		if !call.State().(*viewState).publish(v) {
			return nil, fmt.Errorf("there is already a DataView named %q", name)
		}
		return v, nil
	}, plugin.Repeatable)
	p.Func("withdraw", func(call *plugin.Call, v *publishedView) {
		call.State().(*viewState).withdraw(v.head.Name)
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
