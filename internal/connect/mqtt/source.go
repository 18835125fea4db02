package mqtt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eclipse/paho.golang/paho"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/connect"
)

const (
	// receiveMaximum is how many messages the broker can send ahead of their acknowledgement.
	receiveMaximum = 2 * connect.BatchSize
	// defaultSessionExpirySecs is a week.
	defaultSessionExpirySecs = 7 * 24 * 60 * 60
	// retainedIfNew asks for retained messages when a subscription is made, and not when it is renewed.
	retainedIfNew = 1
)

type source struct {
	settings  *config.Source
	router    *connect.Router
	connected bool // at some time
}

// NewSource returns a source that subscribes in a session which outlasts its connections.
func NewSource(settings *config.Source, loaded correlator.Types) (connect.Transport, error) {
	routing := *settings
	routing.Topics = slices.Clone(settings.Topics)
	for i, topic := range routing.Topics {
		if parts := strings.SplitN(topic.Filter, "/", 3); len(parts) == 3 && parts[0] == "$share" {
			routing.Topics[i].Filter = parts[2]
		}
	}
	router, err := connect.NewRouter(&routing, syntax(), loaded)
	return &source{settings: settings, router: router}, err
}

func (s *source) Run(ctx context.Context, link *connect.Link) error {
	if err := s.router.Ready(link); err != nil {
		return err
	}
	expiry := uint32(cmp.Or(s.settings.SessionExpirySecs, defaultSessionExpirySecs))
	arrivals := make(chan *paho.Publish, receiveMaximum)
	// No maximum packet size is declared: the broker would discard a larger message without a word.
	session, err := open(ctx, &s.settings.Broker, &paho.Connect{
		ClientID: cmp.Or(s.settings.ClientID, "weir-"+link.Name),
		Properties: &paho.ConnectProperties{
			SessionExpiryInterval: &expiry, ReceiveMaximum: new(uint16(receiveMaximum)), RequestProblemInfo: true,
		},
	}, arrivals)
	if err != nil {
		return err
	}
	defer session.close()
	if granted := session.granted.SessionExpiryInterval; granted != nil && *granted < expiry {
		link.Logf(correlator.Warn, "the broker keeps the session, and messages for it, for only %d s", *granted)
	}
	if s.connected && !session.resumed {
		link.Fail(errSessionLost)
		link.Logf(correlator.Warn, "%v", errSessionLost)
	}
	s.connected = true
	if err := s.subscribe(session, link); err != nil {
		return err
	}
	link.Up()
	for session.up.Err() == nil {
		select {
		case first := <-arrivals:
			if err := s.take(session, link, connect.Gather(first, arrivals)); err != nil {
				return err
			}
		case <-session.up.Done():
		}
	}
	// Those sent at QoS 0 will not come again.
	var last []*paho.Publish
	for range len(arrivals) {
		if p := <-arrivals; p.QoS == 0 {
			last = append(last, p)
		}
	}
	if last != nil {
		err = s.take(session, link, last)
	}
	return cmp.Or(err, context.Cause(session.up))
}

var errSessionLost = errors.New("the broker has lost the session, and any messages in it; turn on its persistence")

func (s *source) subscribe(session *session, link *connect.Link) error {
	var request paho.Subscribe
	for _, topic := range s.settings.Topics {
		request.Subscriptions = append(request.Subscriptions, paho.SubscribeOptions{Topic: topic.Filter, QoS: 1, RetainHandling: retainedIfNew})
	}
	reply, err := session.Subscribe(session.up, &request)
	if reply == nil {
		return err
	}
	for i, code := range reply.Reasons[:min(len(reply.Reasons), len(s.settings.Topics))] {
		if filter := s.settings.Topics[i].Filter; code >= firstFailureCode {
			return fmt.Errorf("the broker refused the subscription to %s (0x%02X)", filter, code)
		} else if code == 0 {
			link.Logf(correlator.Warn, "the broker grants only QoS 0 for %s, so messages can be lost", filter)
		}
	}
	return err
}

// take acknowledges in the order of arrival, as MQTT requires.
func (s *source) take(session *session, link *connect.Link, arrived []*paho.Publish) error {
	messages := make([]connect.Message, len(arrived))
	for i, p := range arrived {
		messages[i] = connect.Message{Topic: p.Topic, Payload: p.Payload}
	}
	if err := s.router.Take(link, "", messages); err != nil {
		return err
	}
	for _, p := range arrived {
		if p.QoS == 0 {
			continue
		}
		// A failure means that the connection is ending, which Run is about to find.
		if err := session.state.Ack(p.Packet()); err != nil {
			session.down(fmt.Errorf("lost the connection: %w", err))
			break
		}
	}
	return nil
}
