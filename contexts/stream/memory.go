package stream

import (
	"reflect"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// The names under which a query's own storage is counted.
const (
	windowStorage    = "(window)"
	aggregateStorage = "(aggregate)"
)

func sizeOf[T any]() int { return int(reflect.TypeFor[T]().Size()) }

// Survey adds what the counted queries and listeners keep to a measurer, under the account of each one's statement.
// It returns the size of the nodes themselves.
func (net *Network) Survey(measurer *value.Measurer, account func(*bytecode.Site) value.Account) (overhead int) {
	for k := net.consumers.first; k != nil; k = k.next {
		n := k.item
		s := survey{Measurer: measurer, account: account(&n.code.Site), query: n.query}
		overhead += sizeOf[Node]() + len(n.env.slots)*value.Size
		for i := len(n.inputs); i < len(n.code.Args); i++ {
			s.add(n.code.Args[i], n.env.slots[i])
		}
		if q := n.query; q != nil {
			overhead += sizeOf[query]() + len(q.windows)*sizeOf[window]()
			s.addQuery()
		}
	}
	return overhead
}

// survey is the measuring of one query or listener.
type survey struct {
	*value.Measurer
	account value.Account
	query   *query
}

func (s *survey) add(t *types.Type, v value.Value) { s.Add(s.account, t, v) }

// addItem leaves out an item that may be only borrowed.
func (s *survey) addItem(w *window, item value.Value) {
	if !w.code.Borrow {
		s.add(w.code.Type, item)
	}
}

// each calls fn for the items of a table, and returns the bytes of both.
func (t *table[T]) each(fn func(*T)) (bytes int) {
	for _, d := range []*value.Dictionary{t.words, t.others} {
		if d == nil {
			continue
		}
		bytes += d.Bytes() + d.Len()*sizeOf[T]()
		for v := range d.Unordered {
			fn(pointerIn[T](v))
		}
	}
	return bytes
}

func (s *survey) addQuery() {
	q := s.query
	for i := range q.windows {
		s.addWindow(&q.windows[i])
	}
	if q.code.Aggregates != nil {
		bytes := s.addGroup(&q.only)
		table := q.groups.each(func(g *group) {
			s.add(q.code.Group.Table.Key, g.key)
			bytes += s.addGroup(g)
		})
		s.account.Add(aggregateStorage, bytes+table, 0)
	}
	if j := q.join; j != nil {
		bytes, members := s.addBucket(&j.all)
		table := j.buckets.each(func(b *bucket) {
			s.add(q.windows[0].code.JoinKey.Table.Key, b.key)
			n, m := s.addBucket(b)
			bytes, members = bytes+n, members+m
		})
		s.account.Add("(join)", bytes+table, members)
	}
}

func (s *survey) addWindow(w *window) {
	bytes, items := cap(w.waiting)*sizeOf[waitingItem](), w.size+len(w.waiting)
	for _, waiting := range w.waiting {
		s.addItem(w, waiting.item)
	}
	addPartition := func(p *partition) {
		bytes += (len(p.values) + cap(p.gathered)) * value.Size
		bytes += p.claims.each(func(c *claim) { s.add(w.code.Unique.Table.Key, c.key) })
		items += len(p.gathered)
		for _, item := range p.gathered {
			s.addItem(w, item)
		}
		if s.query.join == nil && !w.transient && s.keepsValues() {
			for i := range p.size {
				s.addPayload(p.row(i, w.stride)[w.payloadAt:])
			}
		}
	}
	addPartition(&w.whole)
	table := w.partitions.each(func(p *partition) {
		s.add(w.code.Partition.Table.Key, p.key)
		addPartition(p)
		if s.query.code.GroupIsPartition {
			bytes += s.addGroup(&p.group)
		}
	})
	if w.stores {
		s.account.Add(windowStorage, bytes+table, items)
	}
}

// keepsValues reports whether a payload can lead to objects. Built-in aggregates keep those in their accumulators.
func (s *survey) keepsValues() bool {
	code := s.query.code
	for i := range code.Aggregates {
		if code.Aggregates[i].Func == ir.Custom {
			return true
		}
	}
	return code.RStream
}

func (s *survey) addPayload(payload []value.Value) {
	q := s.query
	if q.code.RStream {
		s.add(q.code.Select.Type, payload[0])
		return
	}
	at := count(q.keepsGroup)
	for i := range q.code.Aggregates {
		a := &q.code.Aggregates[i]
		if a.Func == ir.Custom {
			for j, arg := range a.Args {
				s.add(arg.Type, payload[at+j])
			}
		}
		at += a.Width
	}
}

func (s *survey) addBucket(b *bucket) (bytes, members int) {
	q := s.query
	lasting := !q.windows[0].transient && !q.windows[1].transient
	for side := range b.sides {
		for k := b.sides[side].first; k != nil; k = k.next {
			s.addItem(&q.windows[side], k.item.item)
			bytes, members = bytes+sizeOf[member](), members+1
			for p := k.item.pairs.first; p != nil && side == 0; p = p.next {
				if bytes += sizeOf[pair]() + q.width*value.Size; lasting {
					s.addPayload(p.item.payload.Slice(q.width))
				}
			}
		}
	}
	return bytes, members
}

func (s *survey) addGroup(g *group) (bytes int) {
	if s.query.windows[0].transient || s.query.windows[len(s.query.windows)-1].transient {
		return 0 // it is empty between events, and meanwhile may hold borrowed ones
	}
	for _, acc := range g.accumulators {
		bytes += int(reflect.TypeOf(acc).Elem().Size())
		switch acc := acc.(type) {
		case *custom:
			s.add(acc.code.Of, acc.self)
		case *distinct:
			s.add(acc.copies.Type(), acc.copies.Value())
		case *ranking:
			bytes += s.addBranch(acc.code.Of, acc.values.root)
		case *positions:
			bytes += s.addBranch(acc.code.Of, acc.values.root)
		case *ends:
			for k := acc.values.first; k != nil; k = k.next {
				s.add(acc.code.Of, k.item)
				bytes += sizeOf[link[value.Value]]()
			}
		}
	}
	return bytes
}

// addBranch recurses only as deep as a balanced tree is.
func (s *survey) addBranch(t *types.Type, b *branch) (bytes int) {
	if b == nil {
		return 0
	}
	s.add(t, b.value)
	return sizeOf[branch]() + s.addBranch(t, b.children[0]) + s.addBranch(t, b.children[1])
}
