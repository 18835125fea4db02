package contexts

import (
	"maps"
	"slices"

	"github.com/weir-epl/weir/vm/value"
)

// InputChannel is where outside receivers can watch the correlator's input.
const InputChannel = "com.apama.input"

// Subscribe implements monitor.subscribe.
func (c *Context) Subscribe(channel string) error {
	if channel == InputChannel {
		return value.Throw(value.IllegalArgumentException, "a monitor cannot subscribe to %s", InputChannel)
	}
	if increment(&c.running.subscriptions, channel) && increment(&c.subscriptions, channel) {
		c.Join(channel)
	}
	return nil
}

// Unsubscribe implements monitor.unsubscribe.
func (c *Context) Unsubscribe(channel string) {
	if decrement(c.running.subscriptions, channel) {
		c.leave(channel)
	}
}

func (c *Context) leave(channel string) {
	if decrement(c.subscriptions, channel) {
		c.Leave(channel)
	}
}

// Channels returns the channels that the context's instances subscribe to, in order.
func (c *Context) Channels() []string { return slices.Sorted(maps.Keys(c.subscriptions)) }

// increment reports whether the key is new.
func increment(counts *map[string]int, key string) bool {
	if *counts == nil {
		*counts = map[string]int{}
	}
	(*counts)[key]++
	return (*counts)[key] == 1
}

// decrement reports whether that was the key's last.
func decrement(counts map[string]int, key string) bool {
	n := counts[key]
	if n > 1 {
		counts[key]--
	} else {
		delete(counts, key)
	}
	return n == 1
}
