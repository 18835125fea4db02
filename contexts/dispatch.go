package contexts

import (
	"cmp"
	"slices"

	"github.com/weir-epl/weir/contexts/match"
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

const phases = ast.Completed + 1

// eventState is what a context keeps for one event type.
type eventState struct {
	typ       *types.Type
	indexes   [phases]*match.Index
	completes bool // its events must be kept for the completed phase
}

func (c *Context) eventState(t *types.Type) *eventState {
	if e := c.events.get(t.Serial); e != nil {
		return e
	}
	return c.newEventState(t)
}

func (c *Context) newEventState(t *types.Type) *eventState {
	e := &eventState{typ: t, completes: c.Completes(t)}
	c.events.add(t.Serial, e)
	return e
}

// index returns the index of a type's templates, or with a nil type that of any().
func (c *Context) index(t *types.Type, phase ast.Phase) *match.Index {
	place, of := &c.anyEvent[phase], types.Any
	if t != nil {
		place, of = &c.eventState(t).indexes[phase], t
	}
	if *place == nil {
		*place = match.NewIndex(of)
	}
	return *place
}

// hit is a template that matched. By its turn the listener may have been quit, and its attempt reused.
type hit struct {
	attempt  *attempt
	listener uint64
	node     int
}

func (h hit) valid() bool { return h.attempt.listener == h.listener && h.attempt.state != nil }

func (h hit) compare(other hit) int {
	if h.listener != other.listener {
		return cmp.Compare(h.listener, other.listener)
	}
	return cmp.Or(cmp.Compare(h.attempt.rank(), other.attempt.rank()), h.node-other.node)
}

func (c *Context) dispatch(state *eventState, event *value.Record) {
	c.counts.Processed++
	if !c.trigger(state, event, ast.Normal) {
		c.trigger(state, event, ast.Unmatched)
	}
}

// trigger gives an event to the templates of one phase that are active now, and reports whether any matched.
func (c *Context) trigger(state *eventState, event *value.Record, phase ast.Phase) bool {
	entries := c.entries[:0]
	if index := state.indexes[phase]; index != nil {
		entries = index.Match(event, entries)
	}
	if index := c.anyEvent[phase]; index != nil {
		entries = index.Match(event, entries)
	}
	c.matching = state.typ
	if c.tracing {
		c.traceLookup(event, phase, len(entries))
	}
	switch len(entries) {
	case 0:
	case 1:
		if cap(c.entries) == 0 {
			c.entries = entries
		}
		if a := entryOwner(entries[0]); isSource(entries[0]) {
			c.offer(a, event).activate()
		} else {
			c.advance(a, a.state.After(int(entries[0].Tag&nodeMask)), event)
		}
	default:
		c.entries = entries
		c.triggerInOrder(entries, event)
	}
	c.poll()
	c.matching = nil
	return len(entries) > 0
}

func (c *Context) triggerInOrder(entries []*entry, event *value.Record) {
	hits, sorted, sources := c.hits[:0], true, false
	for i, e := range entries {
		a := entryOwner(e)
		hits = append(hits, hit{a, a.listener, int(e.Tag &^ outlying)})
		sorted = sorted && (i == 0 || hits[i-1].listener < hits[i].listener)
		sources = sources || isSource(e)
	}
	if c.hits = hits; !sorted {
		slices.SortFunc(hits, hit.compare)
	}
	var offered []*streams
	if sources {
		offered = c.offerAll(hits, event)
	}
	for i := 0; i < len(hits) && !c.stopped; {
		h, n := hits[i], 1
		for i+n < len(hits) && hits[i+n].attempt == h.attempt {
			n++
		}
		switch {
		case h.node == ofStream:
			offered[0].activate()
			offered[0], offered = nil, offered[1:]
		case !h.valid():
		case n == 1:
			c.advance(h.attempt, h.attempt.state.After(h.node), event)
		default:
			c.nodes = c.nodes[:0]
			for _, same := range hits[i : i+n] {
				c.nodes = append(c.nodes, same.node)
			}
			c.advance(h.attempt, h.attempt.state.AfterAll(c.nodes), event)
		}
		i += n
		c.poll() // steps that fire nothing can still be many and slow
	}
	clear(hits)
	clear(entries)
}
