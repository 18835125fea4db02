package mqtt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/eclipse/paho.golang/packets"
	"github.com/eclipse/paho.golang/paho"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/connect"
)

// largestPacket is the protocol's own limit.
const largestPacket = 1<<28 - 1

type sink struct {
	settings *config.Sink
	encoder  *connect.Encoder
}

// NewSink returns a sink. It keeps no session, since its link keeps what has not been confirmed.
func NewSink(settings *config.Sink, loaded correlator.Types) (connect.Transport, error) {
	encoder, err := connect.NewEncoder(settings, syntax(), loaded)
	return sink{settings, encoder}, err
}

func (s sink) Run(ctx context.Context, link *connect.Link) error {
	session, err := open(ctx, &s.settings.Broker, &paho.Connect{ClientID: s.settings.ClientID, CleanStart: true}, nil)
	if err != nil {
		return err
	}
	defer session.close()
	// A write to a broker that has stopped reading must not hold up a forced shutdown.
	defer context.AfterFunc(ctx, func() { _ = session.conn.SetDeadline(time.Now()) })()
	if most := session.granted.MaximumQoS; most != nil && *most == 0 {
		return errors.New("the broker takes only QoS 0, and so would confirm nothing")
	}
	link.Up()
	return link.Pour(session.up, func(o connect.Output) (connect.Receipt, error) {
		m, err := s.encoder.Encode(o)
		if err != nil {
			return connect.Receipt{}, err
		}
		return session.publish(&paho.Publish{Topic: m.Topic, Payload: m.Payload, QoS: 1, Retain: s.settings.Retain})
	})
}

// publish waits only while the broker's receive maximum is used up. The client's own methods either wait for each
// acknowledgement or never report it.
func (s *session) publish(p *paho.Publish) (connect.Receipt, error) {
	packet, limit := p.Packet(), int64(largestPacket)
	if most := s.granted.MaximumPacketSize; most != nil {
		limit = int64(*most)
	}
	packet.PacketID = 1 // any will do for measuring
	if size, err := packet.WriteTo(io.Discard); err != nil {
		return connect.Receipt{}, connect.Refusal{Cause: err}
	} else if size > limit {
		return connect.Receipt{}, connect.Refusal{Cause: fmt.Errorf("the message has %d bytes, and the broker takes %d", size, limit)}
	}
	reply, err := s.state.AddToSession(s.up, packet)
	if err == nil {
		_, err = packet.WriteTo(s.conn)
	}
	return connect.Receipt{Size: len(p.Payload), Confirm: func() error { return verdict(<-reply) }}, err
}

// verdict reads a reply, which is empty if the connection ended first.
func verdict(reply packets.ControlPacket) error {
	ack, ok := reply.Content.(*packets.Puback)
	if !ok {
		return errors.New("lost the connection")
	}
	if ack.ReasonCode < firstFailureCode {
		return nil
	}
	err := fmt.Errorf("the broker refused a message: %s", brief(ack.Reason(), ack.ReasonCode))
	switch ack.ReasonCode {
	case packets.PubackNotAuthorized, packets.PubackTopicNameInvalid, packets.PubackPayloadFormatInvalid:
		return connect.Refusal{Cause: err}
	}
	return err
}
