package connect

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/mapping"
)

// Refusal is an error that concerns one output and would only recur. The output is set aside.
type Refusal struct{ Cause error }

func (r Refusal) Error() string { return r.Cause.Error() }

// Receipt stands for an output that has been sent. Confirm waits until the other side has it for good.
type Receipt struct {
	Size    int
	Confirm func() error
}

// Pour sends a sink's output, many at a time, until there is no more or something fails. What has not been
// confirmed by then comes first in the next call.
func (l *Link) Pour(ctx context.Context, send func(Output) (Receipt, error)) error {
	for {
		if err := l.hold(ctx); errors.Is(err, io.EOF) {
			return nil
		} else if errors.As(err, new(Gap)) {
			l.Fail(err)
			l.Logf(correlator.Error, "output has been lost: %v", err)
		} else if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		if err := l.sendHeld(send); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
	}
}

func (l *Link) hold(ctx context.Context) (err error) {
	if len(l.held) == 0 {
		l.held, err = l.feed.Next(ctx)
	}
	return err
}

func (l *Link) sendHeld(send func(Output) (Receipt, error)) error {
	receipts, began := make([]Receipt, 0, len(l.held)), time.Now()
	for _, o := range l.held {
		receipt, err := Receipt{}, error(Refusal{o.Err})
		if o.Err == nil {
			receipt, err = send(o)
		}
		if err != nil {
			receipt.Confirm = func() error { return err }
		}
		if receipts = append(receipts, receipt); err != nil && !isRefusal(err) {
			break
		}
	}
	l.Worked(began)
	for _, receipt := range receipts {
		err := receipt.Confirm()
		if err == nil {
			l.Count(1, receipt.Size)
		} else if isRefusal(err) {
			letter := newDeadLetter(err, l.held[0].AppendText(nil))
			letter.Channel = l.held[0].Channel
			err = l.putAside([]deadLetter{letter})
		}
		if err != nil {
			return err
		}
		l.held = l.held[1:]
	}
	return nil
}

func isRefusal(err error) bool { return errors.As(err, new(Refusal)) }

// Encoder turns output into a broker's messages.
type Encoder struct {
	template template
	codec    mapping.Codec
}

// NewEncoder checks a sink's topic and credentials, and returns its encoder.
func NewEncoder(s *config.Sink, syntax Syntax, loaded correlator.Types) (*Encoder, error) {
	template, err := parseTemplate(s.Topic, syntax)
	if err != nil {
		return nil, err
	}
	if _, err := s.Broker.Credentials(); err != nil {
		return nil, err
	}
	codec, err := mapping.NewCodec(cmp.Or(s.Format, mapping.JSON), loaded, mapping.Options{})
	return &Encoder{template, codec}, err
}

// Encode returns the message, or a Refusal.
func (e *Encoder) Encode(o Output) (m Message, err error) {
	if m.Topic, err = e.template.topic(o.Output); err == nil {
		m.Payload, err = e.codec.Append(nil, o.Output)
	}
	if err != nil {
		return m, Refusal{err}
	}
	return m, nil
}
