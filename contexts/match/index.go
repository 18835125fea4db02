// Package match finds the event templates that an event satisfies, in a time that does not depend on how
// many there are.
//
// Templates that test the same fields in the same ways have one shape. A shape hashes all its equality
// operands together, and under each key keeps a tree of the ranges:
//
//	no tests                 entry - entry
//	one equality             table -> entry - entry
//	anything else            table -> tree of nodes, each -> entry - entry
//
// Entries with equal operands share a list, oldest first. An event visits each shape that has entries, so
// matching is slowed by the number of shapes. It is also slowed by several ranges in one template, when the
// leading one admits many templates that the others reject, as with rectangles scattered at random.
//
// Nothing here is safe for concurrent use, not even Match.
package match

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Index holds the templates of one event type.
type Index struct {
	occupied []*shape // the shapes that have entries
	count    int
	hasher   hasher
	event    *types.Type
	shapes   map[string]*shape // by signature
}

// NewIndex returns an empty index for events of a type.
func NewIndex(event *types.Type) *Index {
	return &Index{event: event, hasher: newHasher(), shapes: map[string]*shape{}}
}

// Len returns the number of active entries.
func (x *Index) Len() int { return x.count }

// Match appends to hits the entries whose tests the event passes. Entries with the same tests and operands
// come oldest first. The order is otherwise arbitrary, but the same in every run.
func (x *Index) Match(event *value.Record, hits []*Entry) []*Entry {
	for _, s := range x.occupied {
		switch s.layout {
		case oneList:
			hits = s.all.appendTo(hits)
		case listPerKey:
			var key value.Value
			var hash uint32
			if v := *event.Field(s.key.field); splits(v, s.key.kind) {
				key, hash = x.hasher.split(v.Str())
			} else {
				key, hash = x.hasher.digest(v, s.key.kind)
			}
			if first := s.lists.likely(hash); first != nil && first.key == key && first.hash == hash {
				hits = first.appendTo(hits)
			} else if list := s.findList(hash, key); list != nil {
				hits = (*list).appendTo(hits)
			}
		case bandsPerKey:
			hits = s.matchBands(event, hits)
		case treePerKey:
			hits = s.matchTrees(event, hits)
		}
	}
	return hits
}

// entered counts a new entry of a shape.
func (x *Index) entered(s *shape) {
	x.count++
	if s.count++; s.count == 1 {
		s.position = len(x.occupied)
		x.occupied = append(x.occupied, s)
	}
}

// left undoes entered.
func (x *Index) left(s *shape) {
	x.count--
	if s.count--; s.count == 0 {
		n := len(x.occupied) - 1
		last := x.occupied[n]
		x.occupied[s.position], last.position = last, s.position
		x.occupied = x.occupied[:n]
	}
}
