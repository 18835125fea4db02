package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/connect"
	"github.com/weir-epl/weir/internal/mapping"
)

const (
	// heartbeat is how often an idle stream gets a comment, which keeps proxies from closing it.
	heartbeat = 15 * time.Second
	// patience is how long a client can hold senders back before it is disconnected.
	patience = 10 * time.Second
)

type sink struct{ served }

// NewSink returns a sink that gives each GET request a stream of server-sent events.
func NewSink(*config.Sink, correlator.Types) (connect.Transport, error) { return sink{}, nil }

func (sink) Serve(w http.ResponseWriter, r *http.Request, link *connect.Link) error {
	var after *uint64
	if text := r.Header.Get("Last-Event-ID"); text != "" {
		id, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return fmt.Errorf("the Last-Event-ID must be the id of an event, not %.40q", text)
		}
		after = &id
	}
	who, opening := link.Name+" at "+r.RemoteAddr, []byte(": connected\n\n")
	feed, err := link.Ledger().Follow(who, link.Channels, after)
	if errors.As(err, new(connect.Gap)) { // a browser that is refused never tries again
		opening = appendNotice(opening, "gap", err)
		feed, err = link.Ledger().Follow(who, link.Channels, nil)
	}
	if err != nil {
		return err
	}
	defer feed.Release()
	defer context.AfterFunc(link.Finishing(), feed.Close)()
	w.Header().Set("Content-Type", "text/event-stream")
	if err := stream(r.Context(), w, feed, link, opening); !errors.Is(err, io.EOF) && r.Context().Err() == nil {
		link.Fail(err)
		link.Logf(correlator.Warn, "disconnected %s: %v", r.RemoteAddr, err)
	}
	return nil
}

func stream(ctx context.Context, w http.ResponseWriter, feed connect.Feed, link *connect.Link, buf []byte) error {
	control := http.NewResponseController(w)
	for count := 0; ; {
		if err := control.SetWriteDeadline(time.Now().Add(patience)); err != nil {
			return err
		}
		if _, err := w.Write(buf); err != nil {
			return err
		}
		if err := errors.Join(control.Flush(), control.SetWriteDeadline(time.Time{})); err != nil {
			return err
		}
		if count > 0 {
			link.Count(count, len(buf))
		}
		idle, cancel := context.WithTimeout(ctx, heartbeat)
		outputs, err := feed.Next(idle)
		cancel()
		if buf, count = buf[:0], 0; errors.Is(err, context.DeadlineExceeded) {
			buf = append(buf, ":\n\n"...)
		} else if errors.As(err, new(connect.Gap)) {
			buf = appendNotice(buf, "gap", err)
		} else if err != nil {
			return err
		}
		began := time.Now()
		for _, o := range outputs {
			buf = fmt.Appendf(buf, "id: %d\n", o.Sequence)
			longer, err := mapping.AppendJSON(append(buf, "data: "...), o.Output, mapping.TypeLabel|mapping.ChannelLabel)
			if err = cmp.Or(o.Err, err); err != nil {
				link.Fail(err)
				buf = appendNotice(buf, "skipped", err)
			} else {
				buf = append(longer, "\n\n"...)
				count++
			}
		}
		link.Worked(began)
	}
}

func appendNotice(buf []byte, kind string, cause error) []byte {
	return fmt.Appendf(buf, "event: %s\ndata: %s\n\n", kind, api.Printable(cause.Error()))
}
