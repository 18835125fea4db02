package stream

import (
	"math"
	"slices"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// Archive saves or restores networks whose handles can meet in one value.Scope. Every Source and all Consumers are
// named before any Contents or Handle.
type Archive struct {
	*value.Codec
	// Consumer codes a reference to a statement.
	Consumer func(*bytecode.Consumer) (*bytecode.Consumer, *value.Variables)

	nodes   []named
	numbers map[*Node]int
}

type named struct {
	node      *Node
	item      *types.Type // nil for a listener
	variables *value.Variables
}

func (a *Archive) name(n named) {
	if a.numbers == nil {
		a.numbers = map[*Node]int{}
	}
	a.numbers[n.node], a.nodes = len(a.nodes), append(a.nodes, n)
}

// Source names a source, which the host has saved or restored.
func (a *Archive) Source(n *Node, item *types.Type) { a.name(named{node: n, item: item}) }

// Handle codes a value of type t that is a live stream or stream listener.
func (a *Archive) Handle(t *types.Type, v value.Value) value.Value {
	n, _ := NodeOf(v)
	number, known := a.numbers[n]
	a.Require(known || a.Restoring(), "a stream of another instance")
	found := a.nodes[a.Index(number, len(a.nodes))]
	a.Require(found.item == t.Elem, "the type of a stream")
	return found.node.Handle()
}

// Consumers names a network's queries and listeners, oldest first, and says what each reads. count is told of
// each that is restored, and must call its CountIn.
func (a *Archive) Consumers(net *Network, count func(*bytecode.Consumer, *Node)) {
	value.CodeList(a.Codec, slices.Collect(net.consumers.all), func(n *Node) *Node {
		if a.Restoring() {
			n = &Node{}
		}
		code, variables := a.Consumer(n.code)
		env := &environment{net.host, net.machine, make([]value.Value, code.Slots)}
		for i := range code.Inputs {
			var input value.Value
			if !a.Restoring() && n.inputs[i].stream != nil {
				input = n.inputs[i].stream.Handle()
			}
			if a.Bool(!input.Empty()) {
				env.slots[i] = a.Handle(code.Args[i], input)
				a.Require(pointerIn[Node](env.slots[i]).net == net, "a query's input")
			}
		}
		if a.Restoring() {
			var q *query
			if code.Query != nil {
				q = newQuery(code, *env)
			}
			n = net.attach(code, env, q)
			count(code, n)
		}
		a.name(named{n, code.Item, variables})
		return n
	})
}

// Contents codes what a network's queries and listeners hold.
func (a *Archive) Contents(net *Network) {
	for n := range net.consumers.all {
		captured := n.env.slots[len(n.code.Inputs):len(n.code.Args)]
		if a.Restoring() {
			clear(captured)
		}
		a.nodes[a.numbers[n]].variables.Code(a.Codec, captured)
		if q := n.query; q != nil {
			(&queryCoder{Codec: a.Codec, query: q}).contents()
			if a.Restoring() && q.timed {
				n.arm(q.windows)
			}
		}
	}
}

// all yields the items, oldest first.
func (l *list[T]) all(yield func(T) bool) {
	for k := l.first; k != nil && yield(k.item); k = k.next {
	}
}

// all yields the items in an order that depends only on their keys.
func (t *table[T]) all(yield func(*T) bool) {
	for _, entries := range [...]*value.Dictionary{t.words, t.others} {
		if entries == nil {
			continue
		}
		for _, v := range entries.All() {
			if !yield(pointerIn[T](v)) {
				return
			}
		}
	}
}

// queryCoder codes one query: its groups, then its join, then the rows of its windows, which refer to both.
type queryCoder struct {
	*value.Codec
	*query
	groupNumbers roster[*group]
	memberSides  [2]roster[*member]
	tokens       map[accumulator]*roster[value.Value] // what rows hold in place of an argument
}

// roster numbers things, so that rows can refer to them.
type roster[T comparable] struct {
	things  []T
	numbers map[T]int
	taken   []bool
}

func (r *roster[T]) add(c *value.Codec, thing T) {
	if !c.Restoring() {
		if r.numbers == nil {
			r.numbers = map[T]int{}
		}
		r.numbers[thing] = len(r.things)
	}
	r.things, r.taken = append(r.things, thing), append(r.taken, false)
}

func (r *roster[T]) refer(c *value.Codec, thing T) T {
	return r.things[c.Index(r.numbers[thing], len(r.things))]
}

// take is refer for a thing that only one row can own.
func (r *roster[T]) take(c *value.Codec, thing T) T {
	i := c.Index(r.numbers[thing], len(r.things))
	c.Require(!r.taken[i], "an item of a window")
	r.taken[i] = true
	return r.things[i]
}

func (q *queryCoder) contents() {
	if q.code.Aggregates != nil {
		q.codeGroups()
	}
	if q.join != nil {
		q.codeJoin()
	}
	for i := range q.windows {
		q.codeWindow(&q.windows[i])
	}
}

// key codes a key part by part, as the record that holds several has no declared type.
func (q *queryCoder) key(k *bytecode.Key, key value.Value) value.Value {
	t := k.Table.Key
	if len(k.Parts) == 1 {
		return q.Value(t, key)
	}
	if q.Restoring() {
		key = value.NewRecord(t).Value()
	}
	for i, f := range t.Fields {
		*key.Record().Field(i) = q.Value(f.Type, *key.Record().Field(i))
	}
	return key
}

// obtain returns what a restored key leads to, which may be new.
func obtain[T any](c *value.Codec, t *table[T], k *bytecode.Key, key value.Value) (item *T, isNew bool) {
	entries, form := t.place(k, key)
	found, err := entries.Find(form)
	if found != nil {
		return pointerIn[T](*found), false
	}
	item = new(T)
	c.Require(err == nil && t.add(k, key, item) == nil, "a query's key")
	return item, true
}

// codeKeyed codes the key of an item in a table, and returns the item.
func codeKeyed[T any](q *queryCoder, t *table[T], k *bytecode.Key, item *T, keyOf func(*T) *value.Value) *T {
	if !q.Restoring() {
		q.key(k, *keyOf(item))
		return item
	}
	key := q.key(k, value.Value{})
	item, isNew := obtain(q.Codec, t, k, key)
	q.Require(isNew, "a query's key")
	*keyOf(item) = private(k, key)
	return item
}

func (q *queryCoder) restorePartition(w *window, key value.Value) *partition {
	p, isNew := obtain(q.Codec, &w.partitions, w.code.Partition, key)
	if isNew {
		p.key, p.age.Owner = private(w.code.Partition, key), p
	}
	return p
}

func (q *queryCoder) codeWindow(w *window) {
	if w.code.Retain != nil {
		w.limit = int(min(q.Uint(uint64(w.limit)), math.MaxInt))
	}
	if w.code.Within != nil {
		w.span, w.due, w.arrivals = q.Float(w.span), q.Float(w.due), q.Int(w.arrivals)
		q.Require(w.span >= 0 && w.due >= 0, "a window's time")
	}
	item := func(v value.Value) value.Value { return q.Value(w.code.Type, v) }
	switch {
	case w.code.Every == nil:
	case w.code.Within == nil:
		w.batchSize = q.Int(w.batchSize)
	default:
		w.origin, w.period = q.Float(w.origin), q.Float(w.period)
		q.Require(w.origin >= 0 && w.period > 0, "a window's period")
		w.waiting = value.CodeList(q.Codec, w.waiting, func(i waitingItem) waitingItem {
			return waitingItem{item(i.item), q.Float(i.time)}
		})
	}
	contents := func(p *partition) *partition {
		if w.code.Every != nil && w.code.Within == nil {
			p.gathered = value.CodeList(q.Codec, p.gathered, item)
		}
		q.codeRows(w, p)
		return p
	}
	switch {
	case !w.stores:
	case w.code.Partition == nil:
		contents(&w.whole)
	default:
		value.CodeList(q.Codec, slices.Collect(w.partitions.all), func(p *partition) *partition {
			if q.Restoring() {
				p = q.restorePartition(w, q.key(w.code.Partition, value.Value{}))
				q.Require(p.size == 0, "a partition")
			} else {
				q.key(w.code.Partition, p.key)
			}
			return contents(p)
		})
	}
}

func (q *queryCoder) codeRows(w *window, p *partition) {
	size := q.Len(p.size)
	if q.Restoring() {
		p.resize(size, w.stride)
		p.size, p.admitted = size, uint64(size)
		w.size += size
	}
	for i := range size {
		row := p.row(i, w.stride)
		if w.code.Within != nil {
			row[0] = q.Value(types.Float, row[0])
			q.Require(row[0].Float() >= 0, "an item's time")
		}
		if w.ordered {
			row[1] = q.Value(types.Integer, row[1])
		}
		// A row that has lost its unique key keeps only its place.
		if !q.Bool(w.code.Unique == nil || !row[w.claimAt].Empty()) {
			q.Require(w.code.Unique != nil, "an item of a window")
			continue
		}
		if w.code.Unique != nil {
			c := codeKeyed(q, &p.claims, w.code.Unique, pointerIn[claim](row[w.claimAt]), func(c *claim) *value.Value { return &c.key })
			c.row, row[w.claimAt] = p.first+uint64(i), value.Handle(c, 0)
		}
		switch payload := row[w.payloadAt:]; {
		case q.join != nil:
			payload[0] = value.Handle(q.memberSides[w.side].take(q.Codec, pointerIn[member](payload[0])), 0)
		case q.marksRows():
			if payload[q.width] = q.Value(types.Boolean, payload[q.width]); payload[q.width].Bool() {
				q.codePayload(p, payload)
			}
		case q.removes:
			q.codePayload(p, payload)
		}
	}
	if q.Restoring() && w.ordered {
		w.rankByAge(p)
	}
}

// codePayload codes what the projection keeps for one item or pair.
func (q *queryCoder) codePayload(p *partition, payload []value.Value) {
	if q.code.Aggregates == nil {
		payload[0] = q.Value(q.node.code.Item, payload[0])
		return
	}
	g, at := &q.only, 0
	if q.keepsGroup {
		g, at = pointerIn[group](payload[0]), 1
	} else if q.code.GroupIsPartition {
		g = &p.group
	}
	found := q.groupNumbers.refer(q.Codec, g)
	if q.Require(q.keepsGroup || found == g, "an item's group"); q.keepsGroup {
		payload[0] = value.Handle(found, 0)
	}
	if q.Restoring() {
		found.size++
	}
	for i, acc := range found.accumulators {
		a := &q.code.Aggregates[i]
		q.codeArguments(a, acc, payload[at:at+a.Width])
		at += a.Width
	}
}

func (q *queryCoder) codeGroups() {
	w := &q.windows[0]
	var groups []*group
	switch {
	case q.keepsGroup:
		groups = slices.Collect(q.groups.all)
	case q.code.GroupIsPartition:
		for p := range w.partitions.all {
			groups = append(groups, &p.group)
		}
	default:
		groups = []*group{&q.only}
	}
	groups = slices.DeleteFunc(groups, func(g *group) bool { return g.accumulators == nil })
	value.CodeList(q.Codec, groups, func(g *group) *group {
		switch {
		case q.code.Group == nil:
			g = &q.only
		case q.keepsGroup:
			g = codeKeyed(q, &q.groups, q.code.Group, g, func(g *group) *value.Value { return &g.key })
		case q.Restoring():
			p := q.restorePartition(w, q.key(w.code.Partition, value.Value{}))
			g = &p.group
			g.key = p.key
		default:
			q.key(q.code.Group, g.key)
		}
		if !w.stores { // otherwise its rows are counted
			g.size = q.Index(g.size, math.MaxInt)
		}
		q.groupNumbers.add(q.Codec, g)
		q.codeAccumulators(g)
		return g
	})
}

// codeJoin codes each bucket's members in order of arrival. Every member has its pairs in the order of its partners.
func (q *queryCoder) codeJoin() {
	key := q.windows[0].code.JoinKey
	if key == nil {
		q.codeBucket(&q.join.all)
		return
	}
	value.CodeList(q.Codec, slices.Collect(q.join.buckets.all), func(b *bucket) *bucket {
		return q.codeBucket(codeKeyed(q, &q.join.buckets, key, b, func(b *bucket) *value.Value { return &b.key }))
	})
}

func (q *queryCoder) codeBucket(b *bucket) *bucket {
	for side := range b.sides {
		value.CodeList(q.Codec, slices.Collect(b.sides[side].all), func(m *member) *member {
			if q.Restoring() {
				m = &member{bucket: b}
				m.place.item = m
				b.sides[side].append(&m.place)
			}
			m.item = q.Value(q.windows[side].code.Type, m.item)
			q.memberSides[side].add(q.Codec, m)
			return m
		})
	}
	if !q.removes {
		return b
	}
	for left := range b.sides[0].all {
		value.CodeList(q.Codec, slices.Collect(left.pairs.all), func(p *pair) *pair {
			if q.Restoring() {
				p = &pair{members: [2]*member{left, q.memberSides[1].refer(q.Codec, nil)}, payload: value.NewSlots(q.width)}
				for side, m := range p.members {
					p.places[side].item = p
					m.pairs.append(&p.places[side])
				}
			} else {
				q.memberSides[1].refer(q.Codec, p.members[1])
			}
			q.codePayload(nil, p.payload.Slice(q.width))
			return p
		})
	}
	return b
}
