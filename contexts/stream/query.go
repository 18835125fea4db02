package stream

import (
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// query is the state of a query, and the stages between its windows and its output.
type query struct {
	node    *Node
	code    *bytecode.Query
	env     environment
	windows []window
	join    *join // nil with one input
	timed   bool  // it has a time window

	// removes is set if the projection acts when an item leaves. It then keeps width values for each.
	removes bool
	width   int
	scratch []value.Value // those values, for an item that will never leave
	grouping

	built []*value.Record // for the items of a lot, if the query lends them
}

func newQuery(code *bytecode.Consumer, env environment) *query {
	q := &query{code: code.Query, env: env, windows: make([]window, len(code.Inputs))}
	q.removes = q.code.RStream || q.code.Aggregates != nil
	q.keepsGroup = q.code.Group != nil && !q.code.GroupIsPartition
	q.width = count(q.code.RStream) + count(q.keepsGroup)
	for i := range q.code.Aggregates {
		q.width += q.code.Aggregates[i].Width
	}
	payload := q.width + count(q.marksRows())
	if len(code.Inputs) > 1 {
		q.join, payload = &join{}, 1
	}
	for i := range q.windows {
		w := &q.windows[i]
		if w.init(q, i, &code.Inputs[i], payload); !w.stores {
			q.scratch = make([]value.Value, payload)
		}
		q.timed = q.timed || w.code.Within != nil
	}
	return q
}

// start begins the first batch of each window that has batches.
func (q *query) start(now float64) error {
	for i := range q.windows {
		if w := &q.windows[i]; w.code.Every != nil {
			if err := w.readEvery(now); err != nil {
				return err
			}
		}
	}
	return nil
}

// marksRows reports whether each row ends with a value that says if its item passed where.
func (q *query) marksRows() bool { return q.removes && q.code.Where != nil }

// run does the query's part in an activation, and leaves the output in its node's lot.
func (q *query) run() error {
	if err := q.updateWindows(); err != nil {
		return err
	}
	for _, g := range q.touched {
		if err := q.report(g); err != nil {
			return err
		}
	}
	for i := range q.windows {
		if w := &q.windows[i]; w.transient || len(w.vacated) > 0 {
			if err := w.finish(); err != nil {
				return err
			}
		}
	}
	q.releaseGroups()
	return nil
}

func (q *query) updateWindows() error {
	n := q.node
	w, r := &q.windows[0], &n.inputs[0]
	if !w.stores {
		for _, item := range r.lot() {
			if err := q.enter(w, nil, r.take(item), q.scratch); err != nil {
				return err
			}
		}
		return nil
	}
	if err := w.update(r, n.net.now); err != nil || w.direct {
		return err
	}
	if q.join == nil {
		return w.admit()
	}
	right := &q.windows[1]
	if err := right.update(&n.inputs[1], n.net.now); err != nil {
		return err
	}
	if err := w.admit(); err != nil {
		return err
	}
	return right.admit()
}

// enter takes an item that has entered a window, and fills in the payload of its row.
func (q *query) enter(w *window, p *partition, item value.Value, payload []value.Value) error {
	q.env.slots[w.code.Slot] = item
	if q.join != nil {
		return q.enterJoin(w, item, payload)
	}
	if q.code.Where != nil {
		passes, err := q.passes()
		if q.marksRows() {
			payload[q.width] = value.Bool(passes)
		}
		if !passes {
			return err
		}
	}
	if q.code.Aggregates != nil {
		return q.accumulate(p, payload)
	}
	return q.add(p, payload)
}

// leave undoes enter.
func (q *query) leave(w *window, p *partition, payload []value.Value) error {
	switch {
	case q.join != nil:
		return q.leaveJoin(w, payload)
	case !q.removes || q.marksRows() && !payload[q.width].Bool():
		return nil
	case q.code.Aggregates != nil:
		return q.retract(p, payload)
	}
	return q.remove(p, payload)
}

func (q *query) passes() (bool, error) {
	if q.code.Where == nil {
		return true, nil
	}
	passes, err := q.env.eval(q.code.Where)
	return err == nil && passes.Bool(), err
}

// add projects the item or pair in hand.
func (q *query) add(p *partition, payload []value.Value) (err error) {
	switch {
	case q.code.Aggregates != nil:
		return q.accumulate(p, payload)
	case q.code.RStream:
		payload[0], err = q.env.eval(q.code.Select)
		return err
	}
	return q.output()
}

// remove undoes add.
func (q *query) remove(p *partition, payload []value.Value) error {
	if q.code.RStream {
		q.node.lot = append(q.node.lot, payload[0])
		return nil
	}
	return q.retract(p, payload)
}

// output evaluates select and adds the result to the lot.
func (q *query) output() error {
	n := q.node
	if q.code.Fields == nil {
		item, err := q.env.eval(q.code.Select)
		n.lot = append(n.lot, item)
		return err
	}
	var record *value.Record
	if i := len(n.lot); i < len(q.built) {
		record = q.built[i]
	} else if record = value.NewRecord(q.code.Builds); i < maxIdle {
		q.built = append(q.built, record)
	}
	record.Stamp(n.net.now, false)
	n.lot = append(n.lot, record.Value())
	return q.env.evalAll(q.code.Fields, record.Fields())
}
