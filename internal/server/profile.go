package server

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/profiler"
)

const (
	maxProfileFrequency = 10_000
	// The interval of /debug/pprof/profile, in seconds. The default is that of Go's own handler.
	defaultProfileSeconds, maxProfileSeconds = "30", 3600
)

func (s *Server) changeProfile(r *http.Request, change api.ProfileChange) error {
	switch {
	case change.Frequency < 0 || change.Frequency > maxProfileFrequency:
		return fmt.Errorf("the frequency must be from 1 to %d ticks a second, not %d", maxProfileFrequency, change.Frequency)
	case change.Action == api.ProfileOn:
		if change.Frequency > 0 {
			s.profileFrequency.Store(int64(change.Frequency))
		}
		s.engine.StartProfile(int(s.profileFrequency.Load()))
	case change.Frequency != 0:
		return fmt.Errorf("a frequency goes only with the action %s", api.ProfileOn)
	case change.Action == api.ProfileOff:
		s.engine.StopProfile()
	case change.Action == api.ProfileReset:
		s.engine.ResetProfile()
	default:
		return fmt.Errorf("the action must be on, off or reset, not %.100q", change.Action)
	}
	s.logRequest(r, "cpuProfile", change.Action)
	return nil
}

func (s *Server) profile(w http.ResponseWriter, r *http.Request) error {
	query, err := parameters(r, "format")
	if err != nil {
		return err
	}
	return writeProfile(w, s.engine.Profile(), cmp.Or(query.Get("format"), api.ProfileCSV))
}

func writeProfile(w http.ResponseWriter, p *profiler.Profile, format string) error {
	write, kind := p.WriteCSV, "text/csv; charset=utf-8"
	switch format {
	case api.ProfileCSV:
	case api.ProfileTotalCSV:
		write = p.WriteTotalCSV
	case api.ProfilePprof:
		write, kind = p.WritePprof, "application/octet-stream"
	default:
		return fmt.Errorf("the format must be csv, total or pprof, not %.100q", format)
	}
	w.Header().Set("Content-Type", kind)
	_ = write(w) // it fails only if the client has gone
	return nil
}

// profileInterval serves go tool pprof.
func (s *Server) profileInterval(w http.ResponseWriter, r *http.Request) error {
	text := cmp.Or(r.URL.Query().Get("seconds"), defaultProfileSeconds)
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || !(seconds > 0 && seconds <= maxProfileSeconds) {
		return fmt.Errorf("seconds must be a number above 0 and up to %d, not %.100q", maxProfileSeconds, text)
	}
	watch := s.engine.WatchProfile(int(s.profileFrequency.Load()))
	select {
	case <-time.After(time.Duration(seconds * float64(time.Second))):
	case <-r.Context().Done():
	case <-s.stopped:
	}
	return writeProfile(w, watch.Stop(), api.ProfilePprof)
}
