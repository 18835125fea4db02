package server

import (
	"bytes"
	"net/http"
	"sync"
	"time"

	"github.com/weir-epl/weir/correlator"
)

// A tail shows at most tailEvents in each tailPeriod, and tailTextSize bytes of each.
const (
	tailPeriod   = 250 * time.Millisecond
	tailEvents   = 25
	tailTextSize = 2000
)

// tailBatch is one line of a tail. Events past the limit are only counted, so a busy channel costs little.
type tailBatch struct {
	Events  []tailEvent `json:"events"`
	Skipped int64       `json:"skipped"`
}

type tailEvent struct {
	Channel string `json:"channel"`
	Text    string `json:"text"`
}

func (b *tailBatch) add(o correlator.Output) {
	if len(b.Events) == tailEvents {
		b.Skipped++
		return
	}
	text := o.AppendText(nil)
	if len(text) > tailTextSize {
		text = append(text[:tailTextSize], "…"...)
	}
	b.Events = append(b.Events, tailEvent{o.Channel, string(text)})
}

// tail streams a sample of some channels, or of all. No context ever waits for its reader.
func (s *Server) tail(w http.ResponseWriter, r *http.Request) error {
	query, err := parameters(r, "channel")
	if err != nil {
		return err
	}
	var mu sync.Mutex
	var batch tailBatch
	defer s.engine.Subscribe(func(o correlator.Output) {
		mu.Lock()
		defer mu.Unlock()
		batch.add(o)
	}, query["channel"]...).Close()

	to := startStream(w, "application/x-ndjson")
	for {
		select {
		case <-time.After(tailPeriod):
		case <-r.Context().Done():
			return nil
		case <-s.outflow.open.Done():
			return nil
		}
		mu.Lock()
		taken := batch
		batch = tailBatch{}
		mu.Unlock()
		var line bytes.Buffer
		if len(taken.Events) > 0 && (newEncoder(&line).Encode(taken) != nil || to.write(line.Bytes()) != nil) {
			return nil
		}
	}
}
