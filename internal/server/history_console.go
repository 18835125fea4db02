package server

import (
	"context"
	"errors"
	"log"
	"net/http"
	"slices"
	"time"
)

// ServeHistory serves the console for config.History alone, with no correlator, until ctx ends. The history can only
// be read. ready is called once the port is taken, for the server's link and token file.
func ServeHistory(ctx context.Context, config Config, ready func(link, tokenFile string)) error {
	config.fillDefaults()
	s := &Server{config: config}
	if err := s.listen(); err != nil {
		return err
	}
	if err := s.guard.issueToken(s.Port()); err != nil {
		return errors.Join(err, s.listener.Close())
	}
	defer s.guard.withdrawToken()
	reading := slices.DeleteFunc(archive{config.History}.routes(), func(r route) bool { return r.method != http.MethodGet })
	s.http = http.Server{
		Handler: s.mux(reading), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, ErrorLog: log.New(httpLog{s}, "", 0),
	}
	defer context.AfterFunc(ctx, func() { _ = s.http.Close() })()
	ready(s.ConsoleLink(), s.TokenFile())
	if err := s.http.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
