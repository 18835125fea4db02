package server

import (
	"errors"
	"io"
	"net/http"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/history"
)

// graph starts the timing of the graph, so that a server that nobody watches does not pay for it.
func (s *Server) graph() *correlator.Graph {
	s.engine.TimeGraph()
	return s.engine.Graph()
}

func (s *Server) source(w http.ResponseWriter, r *http.Request) error {
	query, err := parameters(r, "file")
	if err != nil {
		return err
	}
	text, found := s.engine.SourceText(query.Get("file"))
	if !found {
		return refuse(http.StatusNotFound, "nothing is loaded from a file named %.200q", query.Get("file"))
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, text) // it fails only if the client has gone
	return nil
}

// archive serves a history, which is nil if there is none. It needs no correlator.
type archive struct{ location history.Location }

func (a archive) routes() []route {
	const run, part = api.PathHistory + "/{id}", api.PathHistory + "/{id}/{part}"
	return []route{
		{http.MethodGet, api.PathHistory, secret, a.checked(a.list)},
		{http.MethodGet, part, secret, a.checked(a.read)},
		{http.MethodPut, part, secret, a.checked(a.write)},
		{http.MethodDelete, run, secret, a.checked(a.delete)},
	}
}

// checked refuses a bad id or name, and tells a failure of the location from a fault in the request.
func (a archive) checked(serve handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if a.location == nil {
			return refuse(http.StatusNotImplemented, "this correlator keeps no history; start it with --history LOCATION")
		}
		if clientName(r) == api.HistoryClient && strings.HasPrefix(a.location.String(), "weir://") { // it could be this very server
			return refuse(http.StatusMisdirectedRequest, "this correlator's history is at %s; use that location", a.location)
		}
		var err error
		if id, part := r.PathValue("id"), r.PathValue("part"); part != "" {
			err = history.CheckNames(id, part)
		} else if id != "" {
			err = history.CheckNames(id)
		}
		if err != nil {
			return err
		}
		return serve(w, r)
	}
}

func locationError(err error) error {
	if errors.Is(err, history.ErrNotFound) {
		return refuse(http.StatusNotFound, "%v", err)
	}
	return refuse(http.StatusBadGateway, "%v", err)
}

func acknowledge(w http.ResponseWriter, reply any, err error) error {
	if err != nil {
		return locationError(err)
	}
	writeJSON(w, http.StatusOK, reply)
	return nil
}

func (a archive) list(w http.ResponseWriter, r *http.Request) error {
	runs, err := history.List(r.Context(), a.location)
	return acknowledge(w, runs, err)
}

func (a archive) read(w http.ResponseWriter, r *http.Request) error {
	text, err := a.location.Read(r.Context(), r.PathValue("id"), r.PathValue("part"))
	if err != nil {
		return locationError(err)
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	if path.Ext(r.PathValue("part")) == ".json" {
		w.Header().Set("Content-Type", "application/json")
	}
	_, _ = w.Write(text) // it fails only if the client has gone
	return nil
}

func (a archive) write(w http.ResponseWriter, r *http.Request) error {
	text, err := io.ReadAll(http.MaxBytesReader(w, r.Body, history.MaxPartSize))
	if err != nil {
		return err
	}
	if !utf8.Valid(text) {
		return errors.New("a part of a run must be text in UTF-8")
	}
	return acknowledge(w, struct{}{}, a.location.Write(r.Context(), r.PathValue("id"), r.PathValue("part"), text))
}

func (a archive) delete(w http.ResponseWriter, r *http.Request) error {
	return acknowledge(w, struct{}{}, a.location.Delete(r.Context(), r.PathValue("id")))
}
