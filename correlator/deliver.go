package correlator

import (
	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// The fields of types.Channel.
const channelNamed, channelName, channelContext = 0, 1, 2

var errEmptyContext = value.Throw(value.DefaultContextException, "cannot send to an empty context")

func (p *place) Deliver(s *bytecode.Sender, event *value.Record, to value.Value) error {
	p.effect()
	event.Stamp(event.Time(), false)
	switch {
	case s.Verb == ir.Enqueue:
		p.c.channels.find(&p.recent, DefaultChannel)
		return p.sendToEach(p.recent.contexts, event, false)
	case s.Verb == ir.Emit || s.To == types.String:
		return p.sendToChannel(to.Str(), event, s.Verb == ir.Emit)
	case s.To == types.Channel:
		channel := to.Record()
		if channel.Field(channelNamed).Bool() {
			return p.sendToChannel(channel.Field(channelName).Str(), event, false)
		}
		to = *channel.Field(channelContext)
	case s.To.Kind == types.KindSequence:
		list := to.Sequence()
		targets := make([]*place, list.Len)
		for i := range targets {
			ref := list.Get(i).Context()
			if ref == nil {
				return errEmptyContext
			}
			targets[i] = placeOf(ref)
		}
		return p.sendToEach(targets, event, true)
	}
	if to.Context() == nil {
		return errEmptyContext
	}
	return p.sendToEach([]*place{placeOf(to.Context())}, event, true)
}

func (p *place) post(to *place, e entry) {
	p.posted++
	e.time = p.c.Now()
	p.c.scheduler.post(to, e)
}

func (p *place) sendToChannel(channel string, event *value.Record, emitted bool) error {
	p.c.channels.find(&p.recent, channel)
	targets := p.recent.contexts
	if emitted {
		targets = nil
	}
	if err := p.c.publish(p, p.recent.receivers, Output{Channel: channel, Event: Event{event}, Heard: len(targets) > 0}); err != nil {
		return err
	}
	return p.sendToEach(targets, event, true)
}

// sendToEach gives each context its own copy. The last gets the event itself.
func (p *place) sendToEach(targets []*place, event *value.Record, wait bool) error {
	pool := &p.runner.machine.Events
	if len(targets) == 0 {
		pool.Put(event)
	}
	for i, to := range targets {
		if wait {
			if err := p.c.scheduler.admit(p, to); err != nil {
				return err
			}
		}
		e := entry{event: event}
		if i < len(targets)-1 {
			e.event = pool.Copy(event)
		}
		p.post(to, e)
	}
	return nil
}

func (p *place) DeliverText(channel, text string) error {
	p.effect()
	p.c.channels.find(&p.recent, channel)
	return p.c.publish(p, p.recent.receivers, Output{Channel: channel, Text: text})
}

func (p *place) DeliverSpawn(s *contexts.Spawn, to *value.Context) error {
	// The instance already counts as alive, so it must arrive even if waiting fails.
	err := p.c.scheduler.admit(p, placeOf(to))
	p.post(placeOf(to), entry{spawn: s})
	return err
}
