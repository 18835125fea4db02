package repl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/eventio"
)

// Standalone returns a backend with a deterministic correlator of its own. An external clock starts at 0.
func Standalone(externalClock bool) Backend { return &standalone{externalClock: externalClock} }

type standalone struct {
	externalClock bool
	engine        *correlator.Correlator
}

func (s *standalone) follow(show func(api.Notice), _ func(error)) error {
	s.engine = correlator.New(correlator.Config{
		RealClock: !s.externalClock, LogLevel: correlator.Info,
		Print: func(line string) { show(api.Notice{Kind: api.NoticePrint, Text: line}) },
		Log: func(e correlator.LogEntry) {
			show(api.Notice{Kind: api.NoticeLog, Level: e.Level.String(), Monitor: e.Monitor, Instance: e.Instance, Text: e.Text})
		},
	})
	s.engine.Subscribe(func(o correlator.Output) {
		show(api.Notice{Kind: api.NoticeEvent, Channel: o.Channel, Text: string(o.AppendText(nil)), Heard: o.Heard})
	})
	return nil
}

func (s *standalone) close()                { s.engine.Close() }
func (s *standalone) outlivesSession() bool { return false }
func (s *standalone) name() string          { return sessionPrefix + "0" }

func (s *standalone) inject(_ context.Context, replace bool, sources ...correlator.Source) error {
	if replace {
		return s.engine.Replace(sources...)
	}
	return s.engine.Inject(sources...)
}

func (s *standalone) delete(_ context.Context, d correlator.Deletion) error {
	return s.engine.Delete(d)
}

func (s *standalone) send(ctx context.Context, lines io.Reader, rejected func(api.Rejection)) error {
	reader, decoder := eventio.NewReader(lines), s.engine.NewDecoder()
	for ctx.Err() == nil {
		line, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err = s.deliver(line, decoder); errors.Is(err, correlator.ErrRealClock) {
			err = fmt.Errorf("%w; start with --clock external", err)
		}
		if err != nil {
			rejected(api.Rejection{Line: line.Number, Cause: err.Error()})
		}
	}
	return ctx.Err()
}

func (s *standalone) deliver(line *eventio.Line, decoder *correlator.Decoder) error {
	switch line.Kind {
	case eventio.Event:
		event, err := line.Decode(decoder)
		if err != nil {
			return err
		}
		return s.engine.Send(line.Channel, event)
	case eventio.Time:
		return s.engine.AdvanceTime(line.Value)
	case eventio.SetTime:
		return s.engine.SetTime(line.Value)
	}
	return line.Err
}

// settle has nothing to wait for: each call to a deterministic correlator has settled when it returns.
func (s *standalone) settle(context.Context) error { return nil }

func (s *standalone) stuck([]string) []string { return s.engine.Running() }

func (s *standalone) inspect(context.Context) (correlator.Inventory, error) {
	return s.engine.Inspect(), nil
}

func (s *standalone) status(context.Context) (reading, error) {
	n := s.engine.Status()
	return reading{s.engine.Now(), n.Monitors, n.Instances, n.Contexts, n.Listeners, n.Timers, n.Received, n.Routed, n.Uncaught}, nil
}

func (s *standalone) trace(_ context.Context, on bool) error {
	s.engine.SetTrace(on)
	return nil
}

func (s *standalone) changeProfile(_ context.Context, action string) error {
	switch action {
	case api.ProfileOn:
		s.engine.StartProfile(0)
	case api.ProfileOff:
		s.engine.StopProfile()
	case api.ProfileReset:
		s.engine.ResetProfile()
	}
	return nil
}

func (s *standalone) profile(_ context.Context, format string) ([]byte, error) {
	p := s.engine.Profile()
	write := map[string]func(io.Writer) error{
		api.ProfileCSV: p.WriteCSV, api.ProfileTotalCSV: p.WriteTotalCSV, api.ProfilePprof: p.WritePprof,
	}[format]
	var data bytes.Buffer
	err := write(&data)
	return data.Bytes(), err
}
