package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/mapping"
	"github.com/weir-epl/weir/profiler"
)

// writeSize is how much output is gathered for one write, when more than that is waiting.
const writeSize = 64 << 10

func (s *Server) receive(w http.ResponseWriter, r *http.Request) error {
	query, err := parameters(r, "channel", "bare", "dropIfSlow", "format", "from", "numbers", "store")
	if err != nil {
		return err
	}
	config := correlator.ReceiverConfig{Name: clientName(r), Address: r.RemoteAddr, Channels: query["channel"]}
	var bare bool
	if err := switches(query, map[string]*bool{"bare": &bare, "dropIfSlow": &config.DropIfSlow}); err != nil {
		return err
	}
	format := mapping.Text
	if query.Has("format") {
		if err := format.UnmarshalText([]byte(query.Get("format"))); err != nil {
			return err
		}
	}
	config.DropIfSlow = config.DropIfSlow || s.config.DropSlowReceivers
	if slices.Contains(config.Channels, correlator.DefaultChannel) {
		config.Channels = nil
	}
	if err := s.outflow.enter(); err != nil {
		return err
	}
	defer s.outflow.leave()
	stored, err := s.openStored(w, query, config.Channels, format, bare)
	if err != nil {
		return err
	}
	if config.ListedOnly = stored != nil; stored != nil {
		defer stored.Close()
	}
	connecting := time.Now()
	receiver := s.engine.Receive(config)
	node := profiler.Node{Type: "Receiver", Instance: config.Name}
	meter := s.engine.Timekeeper().Connected(node, connecting)
	port := s.engine.OpenPort(correlator.PortConfig{Node: node, Sink: true, Channels: config.Channels})
	defer port.Close()
	defer receiver.Close()
	defer context.AfterFunc(s.outflow.open, receiver.Close)()

	who, channels := peerOf(r).describe("receiver", config.Name), api.Printable(strings.Join(config.Channels, ", "))
	s.logf(correlator.Info, "%s connected: from %s", who, r.RemoteAddr)
	s.logf(correlator.Info, "%s added subscriptions: to [%s]", who, channels)

	why, fault := "the connection was closed", error(nil)
	if to := startStream(w, "text/plain; charset=utf-8"); stored != nil {
		err = stored.pour(r.Context(), s.outflow.open, to, meter, port)
	} else {
		err = pour(r.Context(), to, receiver, meter, port, format, bare)
	}
	switch {
	case errors.Is(err, io.EOF):
		why, fault = errShuttingDown.Message, s.outflowFault()
	case !errors.Is(err, context.Canceled):
		fault = err
	}
	endStream(w, fault)
	s.logDisconnection(who, fault, why, "; final channel subscriptions: ["+channels+"]")
	return nil
}

// outflowFault is nil if the receivers are ending because all output has been made.
func (s *Server) outflowFault() error {
	if errors.Is(context.Cause(s.outflow.open), errShuttingDown) {
		return nil
	}
	return errCutShort
}

// stream is a reply that is sent piece by piece.
type stream struct {
	w       http.ResponseWriter
	control *http.ResponseController
}

// startStream sends the header, from which the client knows that it is subscribed.
func startStream(w http.ResponseWriter, kind string) stream {
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Trailer", api.ErrorTrailer)
	s := stream{w, http.NewResponseController(w)}
	_ = s.control.Flush() // if the client has gone, the request's context says so
	return s
}

func (s stream) write(data []byte) error {
	if _, err := s.w.Write(data); err != nil {
		return err
	}
	return s.control.Flush()
}

func endStream(w http.ResponseWriter, fault error) {
	if fault != nil {
		w.Header().Set(api.ErrorTrailer, fault.Error())
	}
	if errors.As(fault, new(unwritable)) {
		w.Header().Set(http.TrailerPrefix+api.FinalTrailer, "true")
	}
}

func newLineBreaks() *strings.Replacer { return strings.NewReplacer("\n", `\n`, "\r", `\r`) }

func pour(ctx context.Context, to stream, from *correlator.Receiver, meter *profiler.Meter, port *correlator.Port, format mapping.Format, bare bool) error {
	writer := mapping.NewWriter(format, bare)
	lineBreaks := newLineBreaks()
	for buf := []byte(nil); ; {
		outputs, err := from.Next(ctx)
		if err != nil {
			return err
		}
		meter.Start()
		port.Count(len(outputs), 0)
		for i, o := range outputs {
			if o.Text != "" && format == mapping.Text { // an emitted string must stay one line
				o.Text = lineBreaks.Replace(o.Text)
			}
			if buf, err = writer.Append(buf, o); err != nil {
				return cmp.Or(to.write(buf), err)
			}
			if buf = append(buf, '\n'); len(buf) < writeSize && i < len(outputs)-1 {
				continue
			}
			port.Count(0, len(buf))
			if err := to.write(buf); err != nil {
				return err
			}
			buf = buf[:0]
		}
		meter.Stop(len(outputs))
	}
}
