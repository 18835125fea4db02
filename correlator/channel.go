package correlator

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weir-epl/weir/contexts"
)

// DefaultChannel is the channel of input that names none. Every public context receives it.
const DefaultChannel = ""

// InputChannel lets a subscriber see all input. With a dot and a channel's name after it, it shows that channel's.
const InputChannel = contexts.InputChannel

// channels records who hears what. Its lists are replaced and never changed in place, so senders keep them
// without a lock until version moves on.
type channels struct {
	mu        sync.RWMutex
	version   atomic.Uint64
	contexts  map[string][]*place
	joins     map[membership]int // a public context can also subscribe to the default channel
	receivers []*Subscription
	// checkInput is set once input is journalled or replayed, a type has been deleted, or the correlator has closed.
	checkInput bool
}

type membership struct {
	channel string
	place   *place
}

// audience is who hears one channel, as of one version.
type audience struct {
	channel   string
	version   uint64
	contexts  []*place
	receivers []*Subscription
	watchers  []*Subscription // of input on the channel
	unusual   bool            // input needs more than handing to the contexts
}

// find brings a sender's audience up to date for a channel. The main context joins a channel at the start, so
// version is never 0 and a zero audience is stale.
func (ch *channels) find(a *audience, channel string) {
	if a.version != ch.version.Load() || a.channel != channel {
		ch.lookUp(a, channel)
	}
}

func (ch *channels) lookUp(a *audience, channel string) {
	ch.mu.RLock()
	defer ch.mu.RUnlock()
	*a = audience{channel, ch.version.Load(), ch.contexts[channel], a.receivers[:0], a.watchers[:0], false}
	for _, r := range ch.receivers {
		if r.channels == nil || r.channels[channel] {
			a.receivers = append(a.receivers, r)
		}
		if r.watches && (r.channels[InputChannel] || r.channels[InputChannel+"."+channel]) {
			a.watchers = append(a.watchers, r)
		}
	}
	a.unusual = ch.checkInput || len(a.watchers) > 0 || len(a.contexts) == 0
}

// checkAllInput makes every audience unusual, from now on.
func (ch *channels) checkAllInput() { ch.update(func() { ch.checkInput = true }) }

func (ch *channels) update(change func()) {
	ch.mu.Lock()
	defer ch.mu.Unlock()
	if ch.contexts == nil {
		ch.contexts, ch.joins = map[string][]*place{}, map[membership]int{}
	}
	change()
	ch.version.Add(1)
}

func without[T comparable](list []T, item T) []T {
	if i := slices.Index(list, item); i == 0 {
		return list[1:]
	} else if i > 0 {
		return slices.Concat(list[:i], list[i+1:])
	}
	return list
}

func (p *place) Join(channel string) {
	ch, m := &p.c.channels, membership{channel, p}
	ch.update(func() {
		if ch.joins[m]++; ch.joins[m] == 1 {
			ch.contexts[channel] = append(ch.contexts[channel], p)
		}
	})
}

func (p *place) Leave(channel string) {
	ch, m := &p.c.channels, membership{channel, p}
	ch.update(func() {
		if ch.joins[m]--; ch.joins[m] > 0 {
			return
		}
		delete(ch.joins, m)
		if ch.contexts[channel] = without(ch.contexts[channel], p); len(ch.contexts[channel]) == 0 {
			delete(ch.contexts, channel)
		}
	})
}
