package server

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/profiler"
)

const (
	// The interval of /debug/pprof/profile, in seconds. The default is that of Go's own handler.
	defaultProfileSeconds, maxProfileSeconds = "30", 3600

	csvType, pprofType = "text/csv; charset=utf-8", "application/octet-stream"
)

func (s *Server) changeProfile(r *http.Request, change api.ProfileChange) error {
	switch {
	case change.Frequency < 0 || change.Frequency > correlator.MaxProfileFrequency || change.Frequency == 0 && change.Action == api.ProfileFrequency:
		return fmt.Errorf("the frequency must be from 1 to %d ticks a second, not %d", correlator.MaxProfileFrequency, change.Frequency)
	case change.Action == api.ProfileOn:
		s.engine.StartProfile(change.Frequency)
	case change.Action == api.ProfileFrequency:
		s.engine.SetProfileFrequency(change.Frequency)
	case change.Frequency != 0:
		return fmt.Errorf("a frequency goes only with the actions %s and %s", api.ProfileOn, api.ProfileFrequency)
	case change.Action == api.ProfileOff:
		s.engine.StopProfile()
	case change.Action == api.ProfileReset:
		s.engine.ResetProfile()
	default:
		return fmt.Errorf("the action must be on, off, reset or frequency, not %.100q", change.Action)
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
	switch format {
	case api.ProfileCSV:
		return sendReport(w, csvType, p.WriteCSV)
	case api.ProfileTotalCSV:
		return sendReport(w, csvType, p.WriteTotalCSV)
	case api.ProfilePprof:
		return sendReport(w, pprofType, p.WritePprof)
	}
	return fmt.Errorf("the format must be csv, total or pprof, not %.100q", format)
}

// profileInterval serves go tool pprof.
func (s *Server) profileInterval(w http.ResponseWriter, r *http.Request) error {
	text := cmp.Or(r.URL.Query().Get("seconds"), defaultProfileSeconds)
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || !(seconds > 0 && seconds <= maxProfileSeconds) {
		return fmt.Errorf("seconds must be a number above 0 and up to %d, not %.100q", maxProfileSeconds, text)
	}
	watch := s.engine.WatchProfile(0)
	select {
	case <-time.After(time.Duration(seconds * float64(time.Second))):
	case <-r.Context().Done():
	case <-s.stopped:
	}
	return writeProfile(w, watch.Stop(), api.ProfilePprof)
}
