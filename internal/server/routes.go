package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/lang/diag"
)

// handler serves a request. It returns an error only if it has written nothing.
type handler func(w http.ResponseWriter, r *http.Request) error

type route struct {
	method, path string
	secrecy      secrecy
	handle       handler
}

func (s *Server) table() []route {
	const get, post, put = http.MethodGet, http.MethodPost, http.MethodPut
	return []route{
		{get, api.PathPing, scrapeable, func(http.ResponseWriter, *http.Request) error { return nil }},
		{get, api.PathDeepPing, local, s.deepPing},
		{get, "/metrics", scrapeable, s.metrics()},
		{get, api.PathInfo, local, report(s.info)},
		{get, api.PathStatus, local, report(s.Status)},
		{get, api.PathConnections, local, report(s.connections)},
		{get, api.PathProfile, local, s.profile},
		{get, "/debug/pprof/profile", local, s.profileInterval},
		{get, "/debug/pprof/{$}", local, servePprofIndex},
		{get, "/debug/pprof/listeners", local, counts(s.engine.ListenerProfile)},
		{get, "/debug/pprof/routed", local, counts(s.engine.RoutedProfile)},
		{get, "/debug/pprof/sent", local, counts(s.engine.SentProfile)},
		{get, api.PathHeap, local, s.heap},

		{get, api.PathArguments, secret, report(s.arguments)},
		{get, api.PathInspect, secret, report(s.inspect)},
		{get, api.PathDoctor, secret, s.diagnose},
		{get, api.PathGraph, secret, report(s.graph)},
		{get, api.PathSource, secret, s.source},
		{get, api.PathLogging, secret, report(s.config.Control.Logging)},
		{get, api.PathDataViews, secret, report(s.dataViewNames)},
		{get, api.PathDataViews + "/{name...}", secret, s.dataView},
		{get, api.PathReceive, secret, s.receive},
		{get, api.PathFollow, secret, s.follow},
		{post, api.PathSend, secret, s.nudging(s.send)},
		{post, api.PathEvents + "/{name}", secret, s.endpoint(api.SourceRole)},
		{get, api.PathEvents + "/{name}", secret, s.endpoint(api.SinkRole)},
		{post, api.PathInject, secret, s.nudging(s.inject)},
		{post, api.PathDelete, secret, command(s.delete)},
		{post, api.PathFlush, secret, command(s.flush)},
		{post, api.PathProfile, secret, command(s.changeProfile)},
		{post, api.PathConnect, secret, command(s.connect)},
		{post, api.PathDisconnect, secret, command(s.disconnect)},
		{post, api.PathLogging, secret, command(s.changeLogging)},
		{post, api.PathStop, secret, command(s.stop)},

		{get, "/info", local, apama(s.apamaInfo)},
		{get, "/info/stats", local, apama(s.apamaStatus)},
		{get, "/correlator/status", local, apama(s.apamaStatus)},
		{get, "/connections", local, apama(s.apamaConnections)},
		{get, "/logLevel", local, apama(s.apamaLogLevel)},
		{put, "/logLevel", secret, s.setApamaLogLevel},
		{get, "/info/argv", secret, apama(s.apamaArguments)},
		{get, "/correlator/info", secret, apama(s.apamaInventory)},
		{get, "/correlator/types", secret, apama(s.apamaTypes)},
	}
}

func (s *Server) routes() http.Handler {
	return s.mux(append(s.table(), archive{s.config.History}.routes()...))
}

// mux serves some routes and the console.
func (s *Server) mux(table []route) http.Handler {
	byPath := map[string][]route{"/": nil}
	for _, r := range append(table, s.consoleRoutes()...) {
		byPath[r.path] = append(byPath[r.path], r)
	}
	mux := http.NewServeMux()
	for path, routes := range byPath {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Content-Type-Options", "nosniff")
			w.Header().Set("Cache-Control", "no-store")
			if err := s.dispatch(w, r, routes); err != nil {
				writeError(w, err)
			}
		})
	}
	return mux
}

func (s *Server) dispatch(w http.ResponseWriter, r *http.Request, routes []route) error {
	if err := s.guard.checkOrigin(r); err != nil {
		return err
	}
	var methods []string
	for _, route := range routes {
		if route.method == r.Method || route.method == http.MethodGet && r.Method == http.MethodHead && route.secrecy == scrapeable {
			if err := s.guard.checkToken(r, route.secrecy); err != nil {
				return err
			}
			return route.handle(w, r)
		}
		methods = append(methods, route.method)
	}
	if err := s.guard.checkToken(r, local); err != nil {
		return err
	}
	if methods == nil {
		return refuse(http.StatusNotFound, "there is nothing at %.200q; try %s", r.URL.Path, api.PathStatus)
	}
	w.Header().Set("Allow", strings.Join(methods, ", "))
	return refuse(http.StatusMethodNotAllowed, "%.200q takes %s", r.URL.Path, strings.Join(methods, " or "))
}

func refuse(status int, format string, args ...any) error {
	return &api.Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

func writeError(w http.ResponseWriter, err error) {
	reply := api.Error{Status: http.StatusBadRequest, Message: err.Error()}
	if known, ok := errors.AsType[*api.Error](err); ok {
		reply.Status = known.Status
	} else if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		reply = api.Error{Status: http.StatusRequestEntityTooLarge, Message: fmt.Sprintf("the request is larger than the limit of %d MiB", tooLarge.Limit>>20)}
	} else if errors.Is(err, correlator.ErrClosed) {
		reply = *errShuttingDown
	}
	list, _ := errors.AsType[diag.List](err)
	for _, e := range list {
		reply.Diagnostics = append(reply.Diagnostics, api.Diagnostic{
			File: e.Source.Name, Line: e.Source.Line(e.Span.Start), Column: e.Source.Column(e.Span.Start),
			Message: e.Message, Hint: e.Hint,
		})
	}
	if reply.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	// To keep the connection, net/http would first wait for the rest of a body that may be a live stream.
	w.Header().Set("Connection", "close")
	writeJSON(w, reply.Status, reply)
}

func writeJSON(w http.ResponseWriter, status int, reply any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = newEncoder(w).Encode(reply) // it fails only if the client has gone
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// report serves what a function reads.
func report[T any](read func() T) handler {
	return func(w http.ResponseWriter, _ *http.Request) error {
		writeJSON(w, http.StatusOK, read())
		return nil
	}
}

// maxCommandSize bounds the body of any request but an injection or a stream of events.
const maxCommandSize = 1 << 20

// command serves a function that takes a JSON body. An empty body stands for the zero value.
func command[T any](run func(*http.Request, T) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxCommandSize))
		if err != nil {
			return err
		}
		if _, err := parameters(r); err != nil {
			return err
		}
		var request T
		if err := decodeJSON(body, &request); err != nil {
			return err
		}
		if err := run(r, request); err != nil {
			return err
		}
		writeJSON(w, http.StatusOK, struct{}{})
		return nil
	}
}

func decodeJSON(body []byte, request any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(request); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("the body is not the JSON that this path takes: %w", err)
	}
	if decoder.More() {
		return errors.New("the body has more than one JSON value")
	}
	return nil
}

// parameters returns the query, and refuses one that would otherwise be ignored.
func parameters(r *http.Request, known ...string) (url.Values, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, fmt.Errorf("the query is malformed: %w", err)
	}
	for name := range query {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s takes no parameter %.100q; it takes %s", r.URL.Path, name, cmp.Or(strings.Join(known, ", "), "a JSON body"))
		}
	}
	return query, nil
}

// switches sets each flag that the query names. A name without a value means true.
func switches(query url.Values, flags map[string]*bool) (err error) {
	for name, flag := range flags {
		if !query.Has(name) {
			continue
		}
		if *flag, err = strconv.ParseBool(cmp.Or(query.Get(name), "true")); err != nil {
			return fmt.Errorf("%s must be true or false, not %.100q", name, query.Get(name))
		}
	}
	return nil
}
