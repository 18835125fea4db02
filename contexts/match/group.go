package match

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Test is a template's condition on one indexable field. It takes one operand for each of Equal, Low and
// High that is set, in that order. Equal on a location asks that the rectangles intersect or touch. Low
// and High apply to numbers and strings, and include their bound unless it is open.
type Test struct {
	Field                               int
	Equal, Low, High, LowOpen, HighOpen bool
}

// Group adds and removes the templates that have one list of tests.
type Group struct {
	shape  *shape
	keysAt []int    // the position of the operand for each of the shape's keys
	bounds []bounds // for each of its axes
}

type keyTest struct {
	column
	at int
}

type axisTest struct {
	axis
	bounds
}

// rank is lower for the tests that are likely to admit fewer events.
func (a axisTest) rank() int {
	if a.low && a.high {
		return 0
	}
	return 1
}

// Group returns the group for a list of tests. It is slow, and meant to be called once for a statement.
// Lists that differ only in order or in which ends are open share their structures.
func (x *Index) Group(tests []Test) *Group {
	keyTests, axisTests := x.classify(tests)
	g := &Group{}
	var keys []column
	var axes []axis
	for _, t := range keyTests {
		keys, g.keysAt = append(keys, t.column), append(g.keysAt, t.at)
	}
	for _, t := range axisTests {
		axes, g.bounds = append(axes, t.axis), append(g.bounds, t.bounds)
	}
	signature := fmt.Sprint(keys, axes)
	if x.shapes[signature] == nil {
		x.shapes[signature] = newShape(x, keys, axes)
	}
	g.shape = x.shapes[signature]
	return g
}

// classify numbers the operands, and returns what is hashed and what is ordered, each in a standard order.
func (x *Index) classify(tests []Test) (keys []keyTest, axes []axisTest) {
	at := 0
	for _, t := range tests {
		c := column{t.Field, x.event.Fields[t.Field].Type.Kind}
		if t.Equal {
			if c.kind == types.KindLocation {
				b := bounds{lowAt: at, highAt: at}
				axes = append(axes, axisTest{axis{c, 0, true, true}, b}, axisTest{axis{c, 1, true, true}, b})
			} else {
				keys = append(keys, keyTest{c, at})
			}
			at++
		}
		if t.Low || t.High {
			b := bounds{at, at, t.Low && t.LowOpen, t.High && t.HighOpen}
			if t.Low && t.High {
				b.highAt++
			}
			axes = append(axes, axisTest{axis{c, 0, t.Low, t.High}, b})
			at = b.highAt + 1
		}
	}
	slices.SortStableFunc(keys, func(a, b keyTest) int { return a.field - b.field })
	slices.SortStableFunc(axes, func(a, b axisTest) int { return cmp.Or(a.rank()-b.rank(), a.field-b.field) })
	return keys, axes
}

// Add activates an inactive entry, with operands in the order of the group's tests. It does not keep the
// slice or any location in it. The ends of a reversed range are swapped, and its brackets stay in place.
// A NaN operand is an error, and leaves the entry inactive.
func (g *Group) Add(e *Entry, operands []value.Value) error {
	s := g.shape
	switch s.layout {
	case oneList:
		e.link(&s.all)
	case listPerKey:
		operand := operands[0]
		if s.key.isNaN(operand) {
			return s.refuseNaN(s.key)
		}
		key, hash := s.index.hasher.digest(operand, s.key.kind)
		if splits(operand, s.key.kind) {
			key, hash = s.index.hasher.split(operand.Str())
		}
		e.key, e.hash = key, hash
		var list **Entry
		if !s.lists.lacks(hash) {
			list = s.findList(hash, key)
		}
		if list != nil {
			e.link(list)
		} else {
			e.prev = e
			s.lists.insert(hash, e)
		}
	default:
		n := s.newNode()
		if err := g.fill(n, operands); err != nil {
			s.recycle(n)
			return err
		}
		n = s.plant(n)
		e.key = value.Handle(n, 0)
		e.link(&n.entries)
	}
	s.index.entered(s)
	return nil
}

// fill gives a new node a template's operands.
func (g *Group) fill(n *node, operands []value.Value) error {
	s := g.shape
	for i, c := range s.keys {
		operand := operands[g.keysAt[i]]
		if c.isNaN(operand) {
			return s.refuseNaN(c)
		}
		s.setKey(n, i, operand)
	}
	for i := range s.axes {
		in, ok := s.axes[i].admitted(g.bounds[i], operands)
		if !ok {
			return s.refuseNaN(s.axes[i].column)
		}
		s.setInterval(n, i, in)
	}
	return nil
}

// AddLike activates an inactive entry with the operands of an active entry of this group.
func (g *Group) AddLike(e, original *Entry) {
	s := g.shape
	e.key, e.hash = original.key, original.hash
	switch s.layout {
	case oneList:
		e.link(&s.all)
	case listPerKey:
		e.link(s.findList(e.hash, e.key))
	default:
		e.link(&e.node().entries)
	}
	s.index.entered(s)
}

// Remove deactivates an entry of this group, leaving its Tag. It ignores an inactive one.
func (g *Group) Remove(e *Entry) {
	if !e.Active() {
		return
	}
	s := g.shape
	switch s.layout {
	case oneList:
		e.unlink(&s.all)
	case listPerKey:
		if e.prev != e {
			e.unlink(s.findList(e.hash, e.key))
		} else {
			e.key, e.prev = value.Value{}, nil
			s.lists.remove(e.hash, e)
		}
	default:
		n := e.node()
		if e.unlink(&n.entries); n.entries == nil {
			s.uproot(n)
		}
	}
	s.index.left(s)
}
