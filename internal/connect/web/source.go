// Package web has the connections that are reached through the server's own port: a source that takes JSON, and
// can reply, and a sink of server-sent events.
package web

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/connect"
	"github.com/weir-epl/weir/internal/mapping"
	"github.com/weir-epl/weir/lang/types"
)

const defaultReplyTimeoutSecs = 10.0

// served is the part of a transport that has no connection of its own to make.
type served struct{}

func (served) Run(ctx context.Context, link *connect.Link) error {
	link.Up()
	<-ctx.Done()
	return nil
}

type source struct {
	served
	settings    *config.Source
	subscribing sync.Once

	mu      sync.Mutex
	waiting map[string]chan<- correlator.Event // by id
}

// NewSource returns a source that takes POST requests.
func NewSource(settings *config.Source, _ correlator.Types) (connect.Transport, error) {
	return &source{settings: settings, waiting: map[string]chan<- correlator.Event{}}, nil
}

func (s *source) Serve(w http.ResponseWriter, r *http.Request, link *connect.Link) error {
	reply, err := s.take(w, r, link)
	if err != nil {
		link.Fail(err)
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(append(reply, '\n')) // it fails only if the client has gone
	return nil
}

func (s *source) take(w http.ResponseWriter, r *http.Request, link *connect.Link) (reply []byte, err error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, mapping.MaxSize))
	if err != nil {
		return nil, err
	}
	if err := connect.CheckType(link.Engine().Types(), s.settings.Type); err != nil {
		return nil, &api.Error{Status: http.StatusServiceUnavailable, Message: err.Error()}
	}
	var id string
	if s.settings.Reply.IDField != "" {
		id = rand.Text()
	}
	batch, began := link.NewBatch(""), time.Now()
	count, err := s.decode(body, id, link.Engine().Types(), batch)
	link.Worked(began)
	if err != nil {
		return nil, fmt.Errorf("%w; no event of this request was taken", err)
	}
	commit := func(ctx context.Context) error {
		err := batch.Commit(ctx)
		if err == nil {
			link.Count(count, len(body))
		} else if !errors.Is(err, correlator.ErrClosed) {
			err = &api.Error{Status: http.StatusServiceUnavailable, Message: "the events are not known to be safe: " + err.Error()}
		}
		return err
	}
	if id != "" {
		return s.ask(r.Context(), link, id, commit)
	}
	return fmt.Appendf(nil, `{"accepted":%d}`, count), commit(r.Context())
}

// decode reads objects that follow one another, or one array of them.
func (s *source) decode(body []byte, id string, loaded correlator.Types, into connect.Batch) (count int, err error) {
	decoder, err := connect.NewDecoder(mapping.JSON, loaded, connect.MappingOptions(s.settings))
	if err != nil {
		return 0, err
	}
	values := jsontext.NewDecoder(bytes.NewBuffer(bytes.TrimPrefix(body, []byte("\ufeff"))))
	for {
		if kind, depth := values.PeekKind(), values.StackDepth(); kind == '[' && depth == 0 || kind == ']' && depth == 1 {
			if _, err := values.ReadToken(); err != nil {
				return 0, err
			}
			continue
		}
		object, err := values.ReadValue()
		if errors.Is(err, io.EOF) {
			break
		}
		var event correlator.Event
		if count++; err == nil {
			event, err = decoder.Decode(object, s.settings.Reply.IDField, id)
		}
		if err != nil {
			return 0, fmt.Errorf("event %d: %w", count, err)
		}
		into.Add(s.settings.Channel, event, 0)
	}
	if id != "" && count != 1 {
		return 0, fmt.Errorf("a request that gets a reply needs one event, not %d", count)
	}
	return count, nil
}

// ask commits a request, and returns the reply that has its id.
func (s *source) ask(ctx context.Context, link *connect.Link, id string, commit func(context.Context) error) ([]byte, error) {
	timeout := config.Duration(cmp.Or(s.settings.Reply.TimeoutSecs, defaultReplyTimeoutSecs))
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	answer := make(chan correlator.Event, 1)
	defer s.await(link.Engine(), id, answer)()
	err := commit(ctx)
	if err == nil {
		select {
		case event := <-answer:
			// Later input may have caused the reply, and a crash must not take it back.
			if link.Ledger().Durable() {
				if err := link.NewBatch("").Commit(ctx); err != nil {
					return nil, &api.Error{Status: http.StatusServiceUnavailable, Message: err.Error()}
				}
			}
			reply, err := mapping.AppendJSON(nil, correlator.Output{Event: event}, mapping.TypeLabel)
			if err != nil {
				return nil, &api.Error{Status: http.StatusInternalServerError, Message: "cannot write the reply: " + err.Error()}
			}
			return reply, nil
		case <-ctx.Done():
		}
	}
	if ctx.Err() == nil {
		return nil, err
	}
	return nil, &api.Error{Status: http.StatusGatewayTimeout, Message: fmt.Sprintf(
		"no reply came on the channel %s within %s; the event may have been handled", s.settings.Reply.Channel, timeout)}
}

func (s *source) await(engine *correlator.Correlator, id string, answer chan<- correlator.Event) (done func()) {
	s.subscribing.Do(func() { engine.Subscribe(s.hear, s.settings.Reply.Channel) })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting[id] = answer
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.waiting, id)
	}
}

// hear passes on the first reply to each request.
func (s *source) hear(o correlator.Output) {
	record := o.Event.Record()
	if record == nil {
		return
	}
	field := o.Event.FieldIndex(s.settings.Reply.IDField)
	if field < 0 || record.Type().Fields[field].Type != types.String {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if id := o.Event.Str(field); s.waiting[id] != nil {
		s.waiting[id] <- o.Event.Clone()
		delete(s.waiting, id)
	}
}
