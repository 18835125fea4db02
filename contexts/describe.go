package contexts

import (
	"maps"
	"slices"
)

// Listeners counts the instance's listeners, and gives up when it has seen more than limit partial matches.
func (in *Instance) Listeners(limit int) (n int, more bool) {
	for a := in.attempts; a != nil; a = a.next {
		if limit--; limit < 0 {
			return n, true
		}
		if a.first() == a {
			n++
		}
	}
	return n, false
}

// Channels returns the channels that the instance subscribes to, in order.
func (in *Instance) Channels() []string { return slices.Sorted(maps.Keys(in.subscriptions)) }
