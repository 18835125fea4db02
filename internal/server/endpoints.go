package server

import (
	"context"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/weir-epl/weir/internal/api"
)

// endpoint serves the HTTP sources or sinks of the configuration.
func (s *Server) endpoint(role api.Role) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if _, err := parameters(r); err != nil {
			return err
		}
		return s.config.Hub.Serve(w, r, role, r.PathValue("name"))
	}
}

// endpointCounts is what can be read without the token.
func (s *Server) endpointCounts() []api.Endpoint {
	list := s.config.Hub.Report()
	for i := range list {
		list[i].LastError = ""
	}
	return list
}

// drainEndpoints ends the connections in the order that events pass through them. The output of one kind's last
// input reaches the next.
func (s *Server) drainEndpoints(ctx context.Context) error {
	for _, role := range []api.Role{api.SourceRole, api.ClientRole} {
		if err := s.config.Hub.Drain(ctx, role); err != nil {
			return err
		}
		if err := s.flushUnlessStuck(ctx); err != nil {
			return err
		}
	}
	return s.config.Hub.Drain(ctx, api.SinkRole)
}

func collectEndpoints(list []api.Endpoint, add func(kind prometheus.ValueType, name, help string, value float64, labels prometheus.Labels)) {
	for _, e := range list {
		labels := prometheus.Labels{"name": e.Name, "role": string(e.Role), "transport": e.Transport}
		count := func(name, help string, value int64) {
			add(prometheus.CounterValue, "weir_connection_"+name+"_total", help, float64(value), labels)
		}
		count("events", "Events that a connection has carried.", e.Events)
		count("bytes", "Bytes that a connection has carried.", e.Bytes)
		count("errors", "Failures of a connection, of every kind.", e.Errors)
		count("set_aside", "Messages that a connection has put in its dead-letter file.", e.SetAside)
		labels["state"] = string(e.State)
		add(prometheus.GaugeValue, "weir_connection_state", "The state of a connection, as a label.", 1, labels)
	}
}
