package run

import (
	"context"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/eventio"
	"github.com/weir-epl/weir/internal/restart"
)

// restarts reports whether the run follows Options.Restart, which only a deterministic one can.
func (s *session) restarts() bool {
	return s.options.Restart && !s.options.Parallel && s.clock.kind != RealClock
}

// restart replaces the correlator by one that is restored from its snapshot, if the run restarts. A failure stops it.
func (s *session) restart(ctx context.Context) {
	if !s.restarts() {
		return
	}
	engine, err := restart.Flipped(s.engine, &s.settings)
	if err != nil {
		s.stop(err)
		return
	}
	s.release()
	s.adopt(ctx, engine)
	s.listen()
}

// adopt makes a correlator the session's, until ctx ends.
func (s *session) adopt(ctx context.Context, engine *correlator.Correlator) {
	s.close = s.closer(ctx, engine)
	s.engine, s.release = engine, context.AfterFunc(ctx, s.close)
}

func (s *session) listen() {
	s.engine.Subscribe(s.output, s.options.Channels...)
	s.engine.SetTrace(s.options.Trace)
}

// sendLine decodes an event only now, since each restart has types of its own.
func (s *session) sendLine(line *eventio.Line) error {
	event, err := line.Decode(s.engine.NewDecoder())
	if err != nil {
		return err
	}
	if s.options.IgnoreChannels {
		line.Channel = correlator.DefaultChannel
	}
	return s.engine.Send(line.Channel, event)
}
