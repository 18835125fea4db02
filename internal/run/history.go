package run

import (
	"cmp"
	"context"
	"errors"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/profiler"
)

// openPort returns nil unless the run is recorded, since nothing else reads its graph.
func (s *session) openPort(config correlator.PortConfig) *correlator.Port {
	if s.options.History == nil {
		return nil
	}
	return s.engine.OpenPort(config)
}

func fileNode(name string) profiler.Node {
	return profiler.Node{Type: "Event file", File: name, Instance: name}
}

// startHistory comes after the output is opened, which would otherwise be timed event by event.
func (s *session) startHistory() {
	s.options.History.Start(s.engine, func(warning string) {
		s.stderr.writeLine("warning: " + warning)
		s.stderr.flush()
	})
}

// closeHistory records how the run ended, even if that was before it had begun.
func (s *session) closeHistory(outer context.Context, err error) {
	s.outlet.Close()
	s.startHistory()
	s.options.History.Close(cmp.Or(err, s.report.Failure()), err != nil && errors.Is(err, context.Cause(outer)))
}
