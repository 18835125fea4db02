package server

import (
	"cmp"
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
)

// maxInjectionSize bounds all the sources of one injection, as they are encoded in the request.
const maxInjectionSize = 256 << 20

func (s *Server) inject(w http.ResponseWriter, r *http.Request) error {
	injection, err := readInjection(w, r)
	if err != nil {
		return err
	}
	sources := make([]correlator.Source, len(injection.Sources))
	for i, source := range injection.Sources {
		if source.Text != "" && source.Data != nil {
			return fmt.Errorf("source %.100q has both text and data; give one", source.Name)
		}
		sources[i] = correlator.Source{Name: cmp.Or(source.Name, "<request>"), Data: append(source.Data, source.Text...), Library: source.Library}
	}
	switch {
	case len(sources) == 0:
		return errors.New("the injection has no sources")
	case injection.Check && injection.Replace:
		return errors.New("check and replace cannot be combined")
	case injection.Check:
		err = s.engine.Check(sources...)
	case injection.Replace:
		err = s.load(r.Context(), s.engine.ReplaceContext, sources)
	default:
		err = s.load(r.Context(), s.engine.InjectContext, sources)
	}
	if err == nil && !injection.Check {
		err = s.safe(r.Context())
	}
	if err == nil {
		writeJSON(w, http.StatusOK, struct{}{})
	}
	return err
}

// readInjection takes a JSON body, or any other as the text of one source.
func readInjection(w http.ResponseWriter, r *http.Request) (injection api.Injection, err error) {
	query, err := parameters(r, "name", "replace", "check")
	if err != nil {
		return injection, err
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxInjectionSize))
	if err != nil {
		return injection, err
	}
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		injection.Sources = []api.Source{{Name: query.Get("name"), Data: body}}
	} else if err := decodeJSON(body, &injection); err != nil {
		return injection, err
	}
	err = switches(query, map[string]*bool{"replace": &injection.Replace, "check": &injection.Check})
	return injection, err
}

// Inject is the correlator's Inject, with a line in the log for each source that is loaded.
func (s *Server) Inject(sources ...correlator.Source) error {
	return s.load(context.Background(), s.engine.InjectContext, sources)
}

func (s *Server) load(ctx context.Context, inject func(context.Context, ...correlator.Source) error, sources []correlator.Source) error {
	if err := s.intake.enter(); err != nil {
		return err
	}
	defer s.intake.leave()
	start := time.Now()
	if err := inject(ctx, sources...); err != nil {
		return err
	}
	for _, source := range sources {
		s.logf(correlator.Info, "Injected MonitorScript from file %s (%x), size %d bytes, compile time %.2f seconds",
			api.Printable(source.Name), md5.Sum(source.Data), len(source.Data), time.Since(start).Seconds())
	}
	return nil
}

func (s *Server) delete(r *http.Request, d api.Deletion) error {
	if d.All == (len(d.Names) > 0) {
		return errors.New("give either the names to delete, or all")
	}
	if err := s.engine.DeleteContext(r.Context(), correlator.Deletion(d)); err != nil {
		return err
	}
	return s.safe(r.Context())
}

func (s *Server) flush(r *http.Request, f api.Flush) error {
	count := ""
	if f.Count < 0 {
		return fmt.Errorf("cannot flush %d times", f.Count)
	} else if f.Count > 0 {
		count = strconv.Itoa(f.Count)
	}
	if f.Mark == "" { // an attached REPL flushes after every line
		s.logRequest(r, "flushAllQueues", count)
	}
	for range max(f.Count, 1) {
		if err := cmp.Or(r.Context().Err(), s.flushAll(r.Context())); err != nil {
			return err
		}
	}
	if f.Mark != "" {
		s.config.Feed.publish(api.Notice{Kind: api.NoticeMark, Text: f.Mark})
	}
	return nil
}

func (s *Server) deepPing(_ http.ResponseWriter, r *http.Request) error {
	return s.engine.Flush(r.Context())
}

func (s *Server) logRequest(r *http.Request, name, argument string) {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	s.logf(correlator.Info, "Request <%s %s> received Source:%s", name, argument, host)
}

func (s *Server) changeLogging(_ *http.Request, change api.LoggingChange) error {
	control := s.config.Control
	for _, step := range []struct {
		wanted bool
		run    func() error
	}{
		{change.Level != "", func() error { return control.SetLogLevel(change.Level) }},
		{change.File != "", func() error { return control.SetLogFile(change.File) }},
		{change.ApplicationLevel != nil, func() error { return control.SetApplicationLogLevel(change.Scope, *change.ApplicationLevel) }},
		{change.ApplicationFile != nil, func() error { return control.SetApplicationLogFile(change.Scope, *change.ApplicationFile) }},
		{change.Trace != nil, func() error { return control.SetTrace(*change.Trace) }},
		{change.Reopen, control.ReopenLogs},
		{change.Rotate, control.RotateLogs},
	} {
		if !step.wanted {
			continue
		}
		if err := step.run(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Server) stop(r *http.Request, request api.Stop) error {
	s.config.Control.Stop(api.Printable(request.Reason), r.RemoteAddr)
	select {
	case <-s.stopped:
	case <-r.Context().Done():
		return r.Context().Err()
	}
	if s.stopErr != nil {
		return refuse(http.StatusInternalServerError, "%v", s.stopErr)
	}
	return nil
}
