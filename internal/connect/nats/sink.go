package nats

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/connect"
)

// exceedsMaximum is the server's code for a message above its stream's max_msg_size.
const exceedsMaximum jetstream.ErrorCode = 10054

type sink struct {
	settings *config.Sink
	encoder  *connect.Encoder
}

// NewSink returns a sink whose messages have ids, by which a stream drops those that are sent twice.
func NewSink(settings *config.Sink, loaded correlator.Types) (connect.Transport, error) {
	encoder, err := connect.NewEncoder(settings, syntax(), loaded)
	return sink{settings, encoder}, err
}

func (s sink) Run(ctx context.Context, link *connect.Link) error {
	session, err := open(ctx, &s.settings.Broker, link.Name)
	if err != nil {
		return err
	}
	defer session.close()
	link.Up()
	return link.Pour(session.up, func(o connect.Output) (connect.Receipt, error) {
		m, err := s.encoder.Encode(o)
		if err != nil {
			return connect.Receipt{}, err
		}
		id := fmt.Sprintf("%s/%s/%d", link.Ledger().ID(), link.Name, o.Sequence)
		// The library's retries would reorder messages.
		future, err := session.PublishAsync(m.Topic, m.Payload, jetstream.WithMsgID(id), jetstream.WithRetryAttempts(0))
		return connect.Receipt{Size: len(m.Payload), Confirm: func() error {
			select {
			case <-future.Ok():
				return nil
			case err := <-future.Err():
				return verdict(err, m.Topic)
			case <-session.up.Done():
				return context.Cause(session.up)
			}
		}}, verdict(err, m.Topic)
	})
}

func verdict(err error, subject string) error {
	refused, _ := errors.AsType[*jetstream.APIError](err)
	switch {
	case errors.Is(err, nats.ErrMaxPayload), refused != nil && refused.ErrorCode == exceedsMaximum:
		return connect.Refusal{Cause: err}
	case errors.Is(err, jetstream.ErrNoStreamResponse):
		return fmt.Errorf("no stream takes the subject %s; make one", subject)
	}
	return err
}
