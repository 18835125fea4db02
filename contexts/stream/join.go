package stream

import "github.com/weir-epl/weir/vm/value"

// join pairs the items of two windows. Each window's row holds a member.
type join struct {
	all     bucket // the only one in a cross join
	buckets table[bucket]
	members pool[member]
	pairs   pool[pair]
	made    uint // pairs, to know when to poll
}

// bucket is the members of both sides that share a key.
type bucket struct {
	key   value.Value
	sides [2]list[*member]
}

// member is an item in one of the windows.
type member struct {
	item   value.Value
	bucket *bucket
	place  link[*member]
	pairs  list[*pair] // only those that the projection will take out again
}

type pair struct {
	members [2]*member
	places  [2]link[*pair]
	payload value.Slots
}

const pairsPerPoll = 1024

// enterJoin pairs the item in hand with the other side. The left window admits first, so a pair of two new items
// is made once, by the right.
func (q *query) enterJoin(w *window, item value.Value, payload []value.Value) error {
	j := q.join
	b := &j.all
	if w.code.JoinKey != nil {
		found, isNew, key, err := j.buckets.lookup(&q.env, w.code.JoinKey)
		if err != nil {
			return err
		}
		if b = found; isNew {
			b.key = key
		}
	}
	m := j.members.get()
	m.item, m.bucket, m.place.item = item, b, m
	b.sides[w.side].append(&m.place)
	payload[0] = value.Handle(m, 0)

	other := 1 - w.side
	var members [2]*member
	for k := b.sides[other].first; k != nil; k = k.next {
		members[w.side], members[other] = m, k.item
		q.env.slots[q.windows[other].code.Slot] = k.item.item
		if err := q.pair(members); err != nil {
			return err
		}
	}
	return nil
}

func (q *query) pair(members [2]*member) error {
	j := q.join
	if j.made++; j.made%pairsPerPoll == 0 {
		if err := q.env.host.Poll(); err != nil {
			return err
		}
	}
	passes, err := q.passes()
	switch {
	case !passes:
		return err
	case !q.removes:
		return q.add(nil, nil)
	}
	p := j.pairs.get()
	p.members, p.payload = members, value.NewSlots(q.width)
	for side, m := range members {
		p.places[side].item = p
		m.pairs.append(&p.places[side])
	}
	return q.add(nil, p.payload.Slice(q.width))
}

func (q *query) leaveJoin(w *window, payload []value.Value) error {
	j, m := q.join, pointerIn[member](payload[0])
	for m.pairs.first != nil {
		p := m.pairs.first.item
		for side, owner := range p.members {
			owner.pairs.remove(&p.places[side])
		}
		if err := q.remove(nil, p.payload.Slice(q.width)); err != nil {
			return err
		}
		j.pairs.put(p)
	}
	b := m.bucket
	if b.sides[w.side].remove(&m.place); b != &j.all && b.sides[0].first == nil && b.sides[1].first == nil {
		j.buckets.remove(w.code.JoinKey, b.key)
	}
	j.members.put(m)
	return nil
}
