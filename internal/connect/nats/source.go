package nats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/connect"
)

// ackWait is how soon the server sends a message again. That does no harm, so it is short.
const ackWait = 10 * time.Second

// source applies messages in the stream's order, so that one number says which have been applied.
//
// A consumer does not keep that order by itself: what a broken connection swallowed comes again only after
// ackWait, behind newer messages. So each connection first reads those from the stream, and ends at any gap in
// the consumer's own numbering.
type source struct {
	settings *config.Source
	router   *connect.Router
	filters  []string

	stream  string // tells the stream from an earlier one of the same name
	applied uint64 // the stream's sequence number
}

// NewSource returns a source that reads through a durable pull consumer, which it makes or updates.
func NewSource(settings *config.Source, loaded correlator.Types) (connect.Transport, error) {
	router, err := connect.NewRouter(settings, syntax(), loaded)
	s := &source{settings: settings, router: router}
	for _, topic := range settings.Topics {
		s.filters = append(s.filters, topic.Filter)
	}
	return s, err
}

func (s *source) Run(ctx context.Context, link *connect.Link) error {
	if err := s.router.Ready(link); err != nil {
		return err
	}
	session, err := open(ctx, &s.settings.Broker, link.Name)
	if err != nil {
		return err
	}
	defer session.close()
	stream, err := session.Stream(session.up, s.settings.Stream)
	if err != nil {
		return fmt.Errorf("stream %s: %w", s.settings.Stream, err)
	}
	if err := s.recognise(stream.CachedInfo(), link); err != nil {
		return err
	}
	// The pull requests bound what is on its way. A limit here would be used up by swallowed messages.
	consumer, err := stream.CreateOrUpdateConsumer(session.up, jetstream.ConsumerConfig{
		Durable: cmp.Or(s.settings.Consumer, "weir-"+link.Name), FilterSubjects: s.filters,
		AckPolicy: jetstream.AckExplicitPolicy, AckWait: ackWait, MaxAckPending: -1,
	})
	if err != nil {
		return fmt.Errorf("cannot set up the consumer: %w", err)
	}
	link.Up()
	info := consumer.CachedInfo()
	s.applied = max(s.applied, info.AckFloor.Stream)
	if info.NumAckPending > 0 {
		err = s.catchUp(session.up, link, stream, info.Delivered.Stream)
	}
	if err == nil {
		err = s.consume(session.up, link, consumer, info.Delivered.Consumer)
	}
	return cmp.Or(context.Cause(session.up), err)
}

// recognise finds how far the stream has been applied.
func (s *source) recognise(info *jetstream.StreamInfo, link *connect.Link) error {
	if name := fmt.Sprintf("%s/%s/%d", link.Name, info.Config.Name, info.Created.UnixNano()); name != s.stream {
		s.stream, s.applied = name, link.Ledger().Position(name)
	}
	if s.applied > info.State.LastSeq {
		return fmt.Errorf("stream %s ends at %d, but %d has been applied, so the server has lost messages; "+
			"rename the source, and it will not skip those that take their numbers", info.Config.Name, info.State.LastSeq, s.applied)
	}
	return nil
}

// catchUp applies, straight from the stream, what the consumer has delivered to nobody.
func (s *source) catchUp(ctx context.Context, link *connect.Link, stream jetstream.Stream, delivered uint64) error {
	var messages []connect.Message
	for after := s.applied; after < delivered; {
		next, err := s.firstAfter(ctx, stream, after)
		if err != nil {
			return err
		}
		if next == nil || next.Sequence > delivered {
			break
		}
		after = next.Sequence
		if messages = append(messages, connect.Message{Topic: next.Subject, Payload: next.Data, Position: after}); len(messages) == connect.BatchSize {
			if err := s.apply(link, messages); err != nil {
				return err
			}
			messages = nil
		}
	}
	return s.apply(link, messages)
}

func (s *source) firstAfter(ctx context.Context, stream jetstream.Stream, after uint64) (first *jetstream.RawStreamMsg, _ error) {
	for _, filter := range s.filters {
		m, err := stream.GetMsg(ctx, after+1, jetstream.WithGetMsgSubject(filter))
		if err != nil && !errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil, err
		}
		if err == nil && (first == nil || m.Sequence < first.Sequence) {
			first = m
		}
	}
	return first, nil
}

func (s *source) apply(link *connect.Link, messages []connect.Message) error {
	if len(messages) == 0 {
		return nil
	}
	if err := s.router.Take(link, s.stream, messages); err != nil {
		return err
	}
	s.applied = messages[len(messages)-1].Position
	return nil
}

// consume takes deliveries, whose numbers must follow on from the given one.
func (s *source) consume(ctx context.Context, link *connect.Link, consumer jetstream.Consumer, delivery uint64) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	arrivals := make(chan jetstream.Msg, connect.BatchSize)
	pulling, err := consumer.Consume(func(m jetstream.Msg) {
		select {
		case arrivals <- m:
		case <-ctx.Done():
		}
	}, jetstream.PullMaxMessages(connect.BatchSize), jetstream.ConsumeErrHandler(func(_ jetstream.ConsumeContext, err error) { stop(err) }))
	if err != nil {
		return err
	}
	defer pulling.Stop()
	for ctx.Err() == nil {
		select {
		case first := <-arrivals:
			arrived := connect.Gather(first, arrivals)
			if err := s.take(link, arrived, delivery); err != nil {
				return err
			}
			delivery += uint64(len(arrived))
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

func (s *source) take(link *connect.Link, arrived []jetstream.Msg, delivery uint64) error {
	var fresh []connect.Message
	latest := s.applied
	for _, m := range arrived {
		about, err := m.Metadata()
		if err != nil {
			return err
		}
		if delivery++; about.Sequence.Consumer != delivery {
			return errors.New("a delivery went missing, or to another reader of the same consumer")
		}
		if about.Sequence.Stream > latest {
			latest = about.Sequence.Stream
			fresh = append(fresh, connect.Message{Topic: m.Subject(), Payload: m.Data(), Position: latest})
		}
	}
	err := s.apply(link, fresh)
	for i := 0; i < len(arrived) && err == nil; i++ {
		err = arrived[i].Ack()
	}
	return err
}
