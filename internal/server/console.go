package server

import (
	"net/http"

	"github.com/weir-epl/weir/internal/console"
	"github.com/weir-epl/weir/internal/history"
)

// The paths that only the console uses.
const (
	pathSignIn    = "/console/session"
	pathAbout     = "/console/about"
	pathStacks    = "/console/stacks"
	pathTail      = "/console/tail"
	pathPprofView = "/console/pprof/{key}/{run}/{view}"

	liveRun = "live" // in place of a run's id
)

func (s *Server) consoleRoutes() []route {
	const get = http.MethodGet
	routes := []route{
		{get, "/{$}", public, serveConsoleFile},
		{get, "/console/web/{file...}", public, serveConsoleFile},
		{http.MethodPost, pathSignIn, public, s.signIn},
		{get, pathAbout, secret, report(s.about)},
		{get, pathPprofView, secret, s.pprofView(&console.Pprof{})},
	}
	if s.engine != nil {
		routes = append(routes, route{get, pathStacks, secret, report(s.stacks)}, route{get, pathTail, secret, s.tail})
	}
	return routes
}

func serveConsoleFile(w http.ResponseWriter, r *http.Request) error {
	if !console.ServeFile(w, r.PathValue("file")) {
		return refuse(http.StatusNotFound, "there is nothing at %.200q", r.URL.Path)
	}
	return nil
}

type about struct {
	Name    string `json:"name"`
	Live    bool   `json:"live"`
	History bool   `json:"history"`
}

func (s *Server) about() about {
	return about{Name: s.config.Identity.Name, Live: s.engine != nil, History: s.config.History != nil}
}

// stacks returns the samples that time the graph, in the form that a past run has them.
func (s *Server) stacks() history.Profile {
	s.engine.TimeGraph()
	return history.NewProfile(s.engine.GraphProfile())
}

func (s *Server) pprofView(pages *console.Pprof) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		id, view := r.PathValue("run"), r.PathValue("view")
		switch {
		case !console.IsPprofView(view):
			return refuse(http.StatusNotFound, "the console has no view of a profile named %.100q", view)
		case id == liveRun && s.engine != nil:
			return pages.Serve(w, r, view, s.stacks(), s.engine.SourceText)
		case s.config.History == nil || history.CheckNames(id) != nil:
			return refuse(http.StatusNotFound, "there is no run %.100q", id)
		}
		return servePastProfile(w, r, pages, s.config.History, id, view)
	}
}

func servePastProfile(w http.ResponseWriter, r *http.Request, pages *console.Pprof, from history.Location, id, view string) error {
	run, err := history.ReadJSON[history.Run](r.Context(), from, id, history.RunPart)
	if err != nil {
		return locationError(err)
	}
	profile, err := history.ReadJSON[history.Profile](r.Context(), from, id, history.ProfilePart)
	if err != nil {
		return locationError(err)
	}
	if run == nil || profile == nil {
		return refuse(http.StatusNotFound, "there is no profile of run %s", id)
	}
	parts := map[string]string{}
	for _, source := range run.Sources {
		parts[source.Name] = source.Part
	}
	return pages.Serve(w, r, view, *profile, func(file string) (string, bool) {
		text, err := from.Read(r.Context(), id, parts[file])
		return string(text), err == nil
	})
}
