package stream

import (
	"math"

	"github.com/weir-epl/weir/contexts/timer"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// window is one input's window. An activation first updates it, which takes out what leaves, and then admits the
// arrivals that are still there. The later stages never hear of the others.
//
// A row holds, as far as the window needs them: the time of arrival, the number of the arrival, the claim on a
// unique key, and from payloadAt on the values of the later stages.
type window struct {
	query *query
	code  *bytecode.Input
	side  int

	stride, claimAt, payloadAt int
	stores                     bool // it has rows
	transient                  bool // no window was written, so items leave with their activation
	simple                     bool // no join or unique key makes an arrival depend on the rest of its lot
	direct                     bool // every arrival of this activation will stay, so each enters at once
	fixed                      bool // limit and span have been read, and cannot change
	ordered                    bool // items age in several partitions

	limit int     // the last value of retain
	span  float64 // and of within
	due   float64 // when time will next change the window
	size  int     // rows in all partitions

	whole      partition // the only one, without "partition by"
	partitions table[partition]
	byAge      timer.Queue[*partition] // by the number of each one's oldest arrival
	byAgeLane  timer.Lane[*partition]
	arrivals   int64
	batching

	fresh   []arrival
	vacated []*partition // they have been empty during this activation
}

// partition is the items that share a partition key.
type partition struct {
	ring
	admitted uint64 // the rows numbered below this have entered
	group    group  // if the query's groups are its partitions
	vacated  bool

	key      value.Value
	claims   table[claim]
	gathered []value.Value // for "retain n every m"
	age      timer.Timer[*partition]
}

// claim says which row of a partition is the newest with some unique key.
type claim struct {
	key value.Value
	row uint64
}

type arrival struct {
	partition *partition
	row       uint64
	item      value.Value
}

func (w *window) init(q *query, side int, code *bytecode.Input, payload int) {
	w.query, w.side, w.code, w.limit, w.due = q, side, code, math.MaxInt, math.Inf(1)
	w.span, w.simple = math.Inf(1), q.join == nil && code.Unique == nil
	limited := code.Within != nil || code.Retain != nil
	w.transient = !limited && !code.RetainAll && (q.removes || q.join != nil)
	w.stores, w.ordered = limited || w.transient, code.Within != nil && code.Partition != nil
	w.claimAt = count(code.Within != nil) + count(w.ordered)
	w.payloadAt = w.claimAt + count(code.Unique != nil)
	w.stride = w.payloadAt + payload
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (w *window) update(r *reader, now float64) error {
	lot, code := r.lot(), w.code
	switch {
	case len(lot) == 0 && w.due > now:
		return nil
	case code.Every != nil && code.Within != nil:
		return w.batchByTime(r, now)
	case code.Every != nil:
		return w.batchByCount(r)
	case !w.fixed:
		if err := w.readSizes(len(lot) > 0); err != nil {
			return err
		}
	}
	w.direct = len(lot) <= w.limit && w.simple && now+w.span > now
	if w.direct && w.due <= now {
		if err := w.expire(now); err != nil {
			return err
		}
	}
	for _, item := range lot {
		if err := w.push(nil, r.take(item), now); err != nil {
			return err
		}
	}
	if code.Within == nil || w.direct && w.fixed && code.Retain == nil && w.due <= math.MaxFloat64 {
		return nil // the oldest item and its deadline are as they were
	}
	return w.expire(now)
}

// expire takes out the items that are too old, and notes when the next will be.
func (w *window) expire(now float64) error {
	for p := w.oldest(); p != nil; p = w.oldest() {
		if w.due = w.oldestTime(p) + w.span; w.due > now {
			return nil
		}
		if err := w.evict(p); err != nil {
			return err
		}
	}
	w.due = math.Inf(1)
	return nil
}

// readSizes evaluates within, and retain if items are arriving.
func (w *window) readSizes(arriving bool) error {
	changes := func(e *bytecode.Expr) bool {
		return e != nil && e.Form != bytecode.Constant && e.Form != bytecode.InSlot
	}
	w.fixed = arriving && !changes(w.code.Retain) && !changes(w.code.Within)
	if w.code.Retain != nil && arriving {
		if err := w.readLimit(); err != nil {
			return err
		}
	}
	if w.code.Within != nil {
		return w.readSpan()
	}
	return nil
}

func badSize(clause, must string, got any) error {
	return value.Throw(value.IllegalArgumentException, "the value of '%s' must be %s, not %v", clause, must, got)
}

func (w *window) readLimit() error {
	n, err := w.query.env.eval(w.code.Retain)
	if w.limit = int(min(n.Int(), math.MaxInt)); err == nil && n.Int() < 0 {
		return badSize("retain", "0 or more", n.Int())
	}
	return err
}

func (w *window) readSpan() error {
	d, err := w.query.env.eval(w.code.Within)
	if w.span = d.Float(); err == nil && !(w.span >= 0) {
		return badSize("within", "0 or more", w.span)
	}
	return err
}

// oldest returns the partition that has the oldest item, or nil.
func (w *window) oldest() *partition {
	switch {
	case w.size == 0:
		return nil
	case w.ordered:
		return w.byAge.First().Owner
	}
	return &w.whole
}

func (w *window) oldestTime(p *partition) float64 { return p.values[p.head*w.stride].Float() }

func (w *window) partitionOf(item value.Value) (*partition, error) {
	if w.code.Partition == nil {
		return &w.whole, nil
	}
	env := &w.query.env
	env.slots[w.code.Slot] = item
	p, isNew, key, err := w.partitions.lookup(env, w.code.Partition)
	if isNew {
		p.key, p.age.Owner = key, p
	}
	return p, err
}

// push adds an item to a partition, or with nil to the one that it belongs in.
func (w *window) push(p *partition, item value.Value, time float64) (err error) {
	if p == nil {
		if w.code.Partition == nil {
			p = &w.whole
		} else if p, err = w.partitionOf(item); err != nil {
			return err
		}
	}
	if w.direct && p.size == w.limit && p.size == p.room && w.payloadAt == 0 {
		// The new item takes over the oldest one's row.
		row := p.row(0, w.stride)
		if err := w.query.leave(w, p, row); err != nil {
			return err
		}
		p.turn()
		p.admitted++
		return w.query.enter(w, p, item, row)
	}
	for p.size >= w.limit && p.size > 0 {
		if err := w.evict(p); err != nil {
			return err
		}
	}
	if w.limit == 0 {
		w.noteVacated(p)
		return nil
	}
	number := p.first + uint64(p.size)
	row := p.push(w.stride, w.limit)
	w.size++
	if w.code.Within != nil {
		row[0] = value.Float(time)
	}
	if w.ordered {
		w.arrivals++
		if row[1] = value.Int(w.arrivals); p.size == 1 {
			w.rankByAge(p)
		}
	}
	if w.direct {
		p.admitted = number + 1
		return w.query.enter(w, p, item, row[w.payloadAt:])
	}
	w.fresh = append(w.fresh, arrival{p, number, item})
	if w.code.Unique != nil {
		return w.claim(p, item, number, row)
	}
	return nil
}

func (w *window) rankByAge(p *partition) {
	w.byAge.Remove(&p.age, &w.byAgeLane)
	if p.size > 0 {
		w.byAge.Add(&p.age, float64(p.row(0, w.stride)[1].Int()), &w.byAgeLane)
	}
}

// claim makes a new row the only one that counts for its unique key. The last one keeps only its place.
func (w *window) claim(p *partition, item value.Value, number uint64, row []value.Value) error {
	env := &w.query.env
	env.slots[w.code.Slot] = item
	c, isNew, key, err := p.claims.lookup(env, w.code.Unique)
	if err != nil {
		return err
	}
	if isNew {
		c.key = key
	} else {
		superseded := p.row(int(c.row-p.first), w.stride)
		if c.row < p.admitted {
			err = w.query.leave(w, p, superseded[w.payloadAt:])
		}
		clear(superseded[w.claimAt:])
	}
	c.row, row[w.claimAt] = number, value.Handle(c, 0)
	return err
}

// evict takes out a partition's oldest row.
func (w *window) evict(p *partition) (err error) {
	row, counts := p.row(0, w.stride), p.first < p.admitted
	if w.code.Unique != nil {
		if c := pointerIn[claim](row[w.claimAt]); c != nil {
			p.claims.remove(w.code.Unique, c.key)
		} else {
			counts = false
		}
	}
	if counts {
		err = w.query.leave(w, p, row[w.payloadAt:])
	}
	for i := w.claimAt; i < len(row); i++ {
		row[i] = value.Value{}
	}
	p.pop(w.stride)
	w.size--
	if w.ordered {
		w.rankByAge(p)
	}
	if p.size == 0 {
		w.noteVacated(p)
	}
	return err
}

func (w *window) noteVacated(p *partition) {
	if !p.vacated && p != &w.whole {
		p.vacated, w.vacated = true, append(w.vacated, p)
	}
}

// admit passes on the arrivals that have stayed.
func (w *window) admit() error {
	for i := range w.fresh {
		a := &w.fresh[i]
		p := a.partition
		if a.row < p.first {
			continue
		}
		p.admitted = a.row + 1
		row := p.row(int(a.row-p.first), w.stride)
		if w.code.Unique != nil && pointerIn[claim](row[w.claimAt]) == nil {
			continue
		}
		if err := w.query.enter(w, p, a.item, row[w.payloadAt:]); err != nil {
			return err
		}
	}
	empty(&w.fresh)
	return nil
}

// finish ends an activation. Only now do empty partitions go, so that each key has one throughout.
func (w *window) finish() error {
	for w.transient && w.size > 0 {
		if err := w.evict(&w.whole); err != nil {
			return err
		}
	}
	for _, p := range w.vacated {
		if p.vacated = false; p.size+len(p.gathered) == 0 {
			w.partitions.remove(w.code.Partition, p.key)
		}
	}
	empty(&w.vacated)
	return nil
}
