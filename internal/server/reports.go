package server

import (
	"net/http"
	"os"
	"os/user"
	"runtime"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
)

// info leaves empty what the system cannot tell.
func (s *Server) info() api.Info {
	id := s.config.Identity
	info := api.Info{
		Name: id.Name, Type: "correlator", ComponentVersion: id.Version, ProductVersion: id.Version,
		BuildNumber: id.Build, BuildPlatform: runtime.GOOS + "/" + runtime.GOARCH,
		PID: os.Getpid(), Port: s.Port(), PhysicalID: id.PhysicalID, LogicalID: id.LogicalID,
		Uptime: s.engine.Status().Uptime.Milliseconds(), ExternalClock: id.ExternalClock,
		ProfileFrequency: s.engine.ProfileFrequency(),
	}
	info.Hostname, _ = os.Hostname()
	info.CurrentDirectory, _ = os.Getwd()
	if u, err := user.Current(); err == nil {
		info.Username = u.Username
	}
	return info
}

func (s *Server) arguments() []string { return nonNil(s.config.Identity.Arguments) }

func (s *Server) inspect() api.Inventory {
	held := s.engine.Inspect()
	return api.Inventory{
		Monitors: convert(held.Monitors, func(m correlator.MonitorInfo) api.Monitor { return api.Monitor(m) }),
		EventTypes: convert(held.EventTypes, func(t correlator.EventTypeInfo) api.EventType {
			fields := convert(t.Fields, func(f correlator.FieldInfo) api.Field { return api.Field(f) })
			return api.EventType{Name: t.Name, File: t.File, Fields: fields, Templates: t.Templates}
		}),
		Aggregates: nonNil(held.Aggregates), Connections: s.config.Hub.Report(),
		Contexts: convert(held.Contexts, func(c correlator.ContextInfo) api.Context {
			c.Channels = nonNil(c.Channels)
			return api.Context(c)
		}),
		Receivers: convert(held.Receivers, func(r correlator.ReceiverInfo) api.Receiver {
			return api.Receiver{
				ID: r.ID, Name: r.Name, Address: r.Address, Channels: nonNil(r.Channels),
				Queue: r.Queue, Slow: r.Slow, DropIfSlow: r.DropIfSlow,
			}
		}),
		Listeners: convert(held.Listeners, func(l correlator.ListenerInfo) api.Listener { return api.Listener(l) }),
		Timers:    api.Timers{Wait: held.WaitTimers, Within: held.WithinTimers, At: held.AtTimers, Stream: held.StreamTimers},
	}
}

func (s *Server) connections() api.Connections {
	return api.Connections{Senders: s.peers.senders(), Receivers: s.inspect().Receivers, Links: s.links.list()}
}

func (s *Server) dataViewNames() []string { return nonNil(s.config.DataViews.Names()) }

func (s *Server) dataView(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("name")
	table, found := s.config.DataViews.Table(name)
	if !found {
		return refuse(http.StatusNotFound, "there is no DataView named %.100q; %s lists them", name, api.PathDataViews)
	}
	table.Keys, table.Rows = nonNil(table.Keys), nonNil(table.Rows)
	writeJSON(w, http.StatusOK, table)
	return nil
}

// convert maps a list. The result is never nil.
func convert[From, To any](list []From, fn func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = fn(item)
	}
	return converted
}

// nonNil makes an empty list appear in JSON as one, and not as null.
func nonNil[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
