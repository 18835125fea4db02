package profiler

import (
	"cmp"
	"maps"
	"slices"
)

// location names a row: an action or activity on behalf of a monitor, or with
// no action the monitor as a whole.
type location struct {
	monitor string
	action  Frame
}

func (l location) String() string {
	name := l.action.name()
	if l.monitor == "" || name == "" {
		return l.monitor + name
	}
	return l.monitor + ":" + name
}

type row struct {
	location
	cumulative int64             // busy ticks anywhere on the stack
	own        [stateCount]int64 // ticks as the innermost frame
}

func (r *row) ownBusyTicks() (ticks int64) {
	for state, count := range r.own {
		if State(state).hasWork() {
			ticks += count
		}
	}
	return ticks
}

type table map[location]*row

func (t table) row(l location) *row {
	if t[l] == nil {
		t[l] = &row{location: l}
	}
	return t[l]
}

// rows adds up the ticks of some contexts, and puts the greatest CPU time first.
func (p *Profile) rows(contexts ...*contextProfile) []*row {
	t := table{}
	for _, context := range contexts {
		for _, s := range context.stacks {
			t.addStack(s, p.frames)
		}
		if context.ID == Engine {
			continue
		}
		rest := Idle
		if context.Empty {
			rest = Empty
		}
		t.row(location{action: Frame{Action: "Idle"}}).own[rest] += p.ticks - context.busyTicks
	}
	return slices.SortedFunc(maps.Values(t), func(a, b *row) int {
		if byTime := cmp.Or(cmp.Compare(b.own[Running], a.own[Running]), cmp.Compare(b.cumulative, a.cumulative)); byTime != 0 {
			return byTime
		}
		return cmp.Or(
			cmp.Compare(a.String(), b.String()),
			cmp.Compare(a.action.File, b.action.File),
			cmp.Compare(a.action.StartLine, b.action.StartLine),
		)
	})
}

func (t table) addStack(s stack, frames []Frame) {
	if s.monitor != "" {
		t.row(location{monitor: s.monitor}).cumulative += s.ticks
	}
	counted := map[*row]bool{} // a recursive action counts once
	ids := s.path.frameIDs()
	if frames[ids[0]].Method && len(ids) > 1 {
		ids = ids[1:]
	}
	for depth, id := range ids {
		r := t.row(location{s.monitor, frames[id].action()})
		if depth == 0 {
			r.own[s.state] += s.ticks
		}
		if !counted[r] {
			counted[r] = true
			r.cumulative += s.ticks
		}
	}
}
