package contexts

import (
	"github.com/weir-epl/weir/contexts/match"
	"github.com/weir-epl/weir/contexts/timer"
	"github.com/weir-epl/weir/vm/value"
)

// Entries and timers have no room for an owner. The first of each lies inside its attempt, and any others lie
// beside a pointer to it; their Tag says which.
type (
	unowned = struct{}
	entry   = match.Entry
	alarm   = timer.Timer[unowned]

	outlier[T any] struct {
		item  T
		owner *attempt
	}
)

// A Tag is a node's number with these flags.
const (
	nodeMask = 1<<12 - 1
	outlying = 1 << 12 // it is in an outlier
	ofStream = 1 << 13 // it is a source's template, or a stream network's timer
	// nextTick marks a timer of no duration that was started during a tick. It is queued just past that tick,
	// or it could fire for ever, and it does not move the clock.
	nextTick = 1 << 14
)

func tagFor(node, place int) uint16 {
	if place > 0 {
		return uint16(node | outlying)
	}
	return uint16(node)
}

var (
	firstEntry    = value.EmbeddingOf(func(a *attempt) *entry { return &a.entry })
	firstTimer    = value.EmbeddingOf(func(a *attempt) *alarm { return &a.timer })
	outlyingEntry = value.EmbeddingOf(func(o *outlier[entry]) *entry { return &o.item })
	outlyingTimer = value.EmbeddingOf(func(o *outlier[alarm]) *alarm { return &o.item })
)

func entryOwner(e *entry) *attempt {
	if e.Tag&outlying != 0 {
		return outlyingEntry.Outer(e).owner
	}
	return firstEntry.Outer(e)
}

func timerOwner(t *alarm) *attempt {
	if t.Tag&outlying != 0 {
		return outlyingTimer.Outer(t).owner
	}
	return firstTimer.Outer(t)
}

func outliers[T any](owner *attempt, places int) []outlier[T] {
	list := make([]outlier[T], max(places-1, 0))
	for i := range list {
		list[i].owner = owner
	}
	return list
}

func (a *attempt) entryOf(l *leaf) *entry {
	if l.place == 0 {
		return &a.entry
	}
	return &a.extra.entries[l.place-1].item
}

func (a *attempt) timerOf(l *leaf) *alarm {
	if l.place == 0 {
		return &a.timer
	}
	return &a.extra.timers[l.place-1].item
}
