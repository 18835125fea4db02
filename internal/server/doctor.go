package server

import (
	"net/http"

	"github.com/weir-epl/weir/internal/doctor"
)

func (s *Server) startDoctor() {
	s.doctor = doctor.New(s.engine)
	_ = s.background.spawn(func() { s.doctor.Follow(s.background.open) }) // the gate is new, so it is open
}

// nudging tells the doctor of a request that brings work.
func (s *Server) nudging(handle handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		s.doctor.Nudge()
		return handle(w, r)
	}
}

func (s *Server) diagnose(w http.ResponseWriter, r *http.Request) error {
	if _, err := parameters(r); err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, s.doctor.Examine(r.Context()))
	return nil
}
