package correlator

import (
	"strings"

	"github.com/weir-epl/weir/vm/value"
)

// Output is something that a program sent to a channel, or emitted.
type Output struct {
	Channel string
	// Event is the zero Event when a string was emitted. Text is that string.
	Event Event
	Text  string
	// Heard is set when a context subscribes to the channel, and so gets the event too.
	Heard bool
}

// AppendText appends the event's text form, or the emitted string.
func (o Output) AppendText(buf []byte) []byte {
	if o.Event.record == nil {
		return append(buf, o.Text...)
	}
	return o.Event.AppendText(buf)
}

// AppendLine is AppendText with the quoted channel and a comma in front, as in an event file.
func (o Output) AppendLine(buf []byte) []byte {
	return o.AppendText(append(value.AppendQuoted(buf, o.Channel), ','))
}

// Subscription is a receiver's interest in some channels.
type Subscription struct {
	c        *Correlator
	channels map[string]bool // nil for all
	watches  bool            // it names an InputChannel
	receiver *Receiver       // nil for a callback
	deliver  func(from *place, o Output) error
}

// Subscribe calls fn for each output on the channels, or on all if none is named. The context that sent it waits
// meanwhile. The event is only lent: fn must not change it, and must Clone it to keep it.
func (c *Correlator) Subscribe(fn func(Output), channels ...string) *Subscription {
	return c.subscribe(channels, nil, func(_ *place, o Output) error {
		c.output.Lock()
		defer c.output.Unlock()
		fn(o)
		c.totals.delivered.Add(1)
		return nil
	})
}

func (c *Correlator) subscribe(channels []string, r *Receiver, deliver func(*place, Output) error) *Subscription {
	s := &Subscription{c: c, receiver: r, deliver: deliver}
	for _, name := range channels {
		if s.channels == nil {
			s.channels = map[string]bool{}
		}
		s.channels[name] = true
		s.watches = s.watches || strings.HasPrefix(name, InputChannel)
	}
	if r != nil {
		if r.subscription = s; r.ListedOnly {
			s.channels, s.watches = map[string]bool{}, false
		}
	}
	c.channels.update(func() { c.channels.receivers = append(c.channels.receivers, s) })
	return s
}

// Close ends the subscription. An output that is being delivered may still arrive.
func (s *Subscription) Close() {
	ch := &s.c.channels
	ch.update(func() { ch.receivers = without(ch.receivers, s) })
}

// publish gives an output to receivers. from is nil for input that they watch.
func (c *Correlator) publish(from *place, to []*Subscription, o Output) error {
	if len(to) == 0 {
		return nil
	}
	c.totals.published.Add(1)
	for _, s := range to {
		if err := s.deliver(from, o); err != nil {
			return err
		}
	}
	return nil
}
