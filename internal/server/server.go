// Package server puts a correlator behind its HTTP API, which docs/http-api.md describes.
//
// Listen takes the port, Serve answers, and Shutdown drains. Between the first two the caller can load its
// programs: clients that connect meanwhile wait. A Server is also the stdlib.Connector and stdlib.StatusReporter
// of its correlator, so add it to the correlator's Services before anything is injected.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/connect"
	"github.com/weir-epl/weir/internal/doctor"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/store"
	"github.com/weir-epl/weir/stdlib"
)

// Config sets up a server. Control is required, and so is Correlator unless Attach follows.
type Config struct {
	Correlator *correlator.Correlator
	Control    Control

	// Bind is the address to listen on. The default is loopback, and any other needs TLS. Port 0 takes any port.
	Bind string
	Port int
	// CertFile and KeyFile are in PEM form, and switch TLS on.
	CertFile, KeyFile string
	// OpenPingAndMetrics lets those two be read without the token off loopback.
	OpenPingAndMetrics bool
	// DropSlowReceivers treats every receiver as if it had asked to be dropped when slow.
	DropSlowReceivers bool

	// History, if set, is served, and takes the runs of other correlators.
	History history.Location

	Identity Identity
	// Log receives the server's own entries, of any level and from any goroutine, a running context included.
	Log func(correlator.LogEntry)
	// Feed is where the caller puts the lines that followers are shown.
	Feed *Feed
	// UserStatus and DataViews are those among the correlator's services.
	UserStatus *stdlib.UserStatus
	DataViews  *stdlib.DataViews
	// Hub has the configured connections, which the server reports, serves and drains.
	Hub *connect.Hub
}

// Identity says which correlator this is.
type Identity struct {
	Name                  string // the default is "correlator"
	PhysicalID, LogicalID uint64
	Version, Build        string
	Arguments             []string
	ExternalClock         bool
}

// Control is what only the server's owner can do. Levels are spelled as in the log statement, or OFF, in any
// letter case. A scope is a package, monitor or event name, or empty for all EPL.
type Control interface {
	// LogController's application settings take an empty level or path to mean that the scope inherits again.
	stdlib.LogController
	Logging() api.Logging
	SetLogLevel(level string) error
	ReopenLogs() error
	SetTrace(on bool) error
	// Stop must arrange for Shutdown to be called, and not wait for it. client is the address that asked.
	Stop(reason, client string)
}

// Server serves one correlator.
type Server struct {
	config   Config
	engine   *correlator.Correlator
	store    *store.Store // nil without a data folder
	listener net.Listener
	http     http.Server
	guard    guard

	intake     gate // senders, links and injections
	outflow    gate // receivers and followers
	background gate

	peers         peers
	links         links
	gauge         gauge
	doctor        *doctor.Doctor
	rejected      atomic.Int64
	measuringHeap sync.Mutex

	serving  atomic.Bool
	stopping sync.Once
	stopped  chan struct{} // closed once the port is free and stopErr is set
	stopErr  error
}

// Listen takes the port and writes the token file. Call Shutdown when done, whether or not Serve was called.
func Listen(config Config) (*Server, error) {
	config.fillDefaults()
	s := &Server{config: config, stopped: make(chan struct{})}
	if err := s.listen(); err != nil {
		return nil, err
	}
	if err := s.guard.issueToken(s.Port()); err != nil {
		_ = s.listener.Close()
		return nil, err
	}
	s.intake.init()
	s.outflow.init()
	s.background.init()
	s.http = http.Server{
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ConnContext: s.peers.add, ConnState: s.connectionChanged, ErrorLog: log.New(httpLog{s}, "", 0),
	}
	if config.Correlator != nil {
		s.Attach(config.Correlator, nil)
	}
	return s, nil
}

// Attach gives the server its correlator, and the data folder, if any, that must be started before Serve.
func (s *Server) Attach(engine *correlator.Correlator, data *store.Store) {
	s.engine, s.store = engine, data
	s.http.Handler = s.routes()
	s.startGauge()
	s.startDoctor()
}

func (c *Config) fillDefaults() {
	if c.Identity.Name == "" {
		c.Identity.Name = "correlator"
	}
	if c.Log == nil {
		c.Log = func(correlator.LogEntry) {}
	}
	if c.Feed == nil {
		c.Feed = &Feed{}
	}
	if c.UserStatus == nil {
		c.UserStatus = &stdlib.UserStatus{}
	}
	if c.Hub == nil {
		c.Hub = &connect.Hub{}
	}
	if c.DataViews == nil {
		c.DataViews = &stdlib.DataViews{}
	}
}

func (s *Server) listen() error {
	config, host := &s.config, api.Pinned(s.config.Bind)
	s.guard.loopback, s.guard.openPingAndMetrics = api.IsLoopback(host), config.OpenPingAndMetrics
	var secure *tls.Config
	switch {
	case config.CertFile != "" && config.KeyFile != "":
		pair, err := tls.LoadX509KeyPair(config.CertFile, config.KeyFile)
		if err != nil {
			return fmt.Errorf("cannot load the TLS certificate %s and key %s: %w", config.CertFile, config.KeyFile, err)
		}
		secure, s.guard.certificate = &tls.Config{Certificates: []tls.Certificate{pair}}, pair.Leaf
	case config.CertFile != "" || config.KeyFile != "":
		return errors.New("TLS needs both a certificate and a key")
	case !s.guard.loopback:
		return fmt.Errorf("listening on %s needs TLS, since it is not a loopback address; give a certificate and a key", host)
	}
	address := net.JoinHostPort(host, strconv.Itoa(config.Port))
	listener, err := net.Listen("tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("port %d is already in use; stop what listens there, or choose another with --port", config.Port)
	} else if err != nil {
		return fmt.Errorf("cannot listen on %s: %w", address, err)
	}
	if s.listener = listener; secure != nil {
		s.listener = tls.NewListener(listener, secure)
	}
	return nil
}

// Port returns the port that was taken.
func (s *Server) Port() int { return s.listener.Addr().(*net.TCPAddr).Port }

// Address returns the address and port that were taken.
func (s *Server) Address() string {
	return net.JoinHostPort(api.Pinned(s.config.Bind), strconv.Itoa(s.Port()))
}

// TokenFile returns where the token is. It is empty if the token is the environment's and no file could be written.
func (s *Server) TokenFile() string { return s.guard.files.Token }

// Serve answers requests. It returns nil once Shutdown has freed the port, which is before Shutdown returns.
func (s *Server) Serve() error {
	s.serving.Store(true)
	err := s.http.Serve(s.listener)
	if s.intake.open.Err() != nil {
		return nil
	}
	return err
}

// replyGrace is how long the last replies have to reach their clients.
const replyGrace = time.Second

// Shutdown stops the intake, waits for the queued work, lets the receivers take all its output, and then frees
// the port and removes the token file. Status and deletion still work while it waits. If ctx ends first, the
// error says so, and senders and receivers see a broken connection. The caller closes the correlator afterwards.
func (s *Server) Shutdown(ctx context.Context) error {
	s.stopping.Do(func() {
		if err := s.drain(ctx); err != nil {
			s.stopErr = fmt.Errorf("the correlator stopped before its queues had drained: %w", err)
		}
		s.guard.withdrawToken()
		_ = s.listener.Close()
		close(s.stopped)

		grace, cancel := context.WithTimeout(context.Background(), replyGrace)
		defer cancel()
		_ = s.background.close(grace)
		s.http.SetKeepAlivesEnabled(false)
		s.peers.awaitReplies(grace)
		_ = s.http.Close()
	})
	return s.stopErr
}

func (s *Server) drain(ctx context.Context) error {
	err := s.intake.close(ctx)
	if s.engine == nil {
		return err
	}
	if err == nil {
		err = s.drainEndpoints(ctx)
	}
	if err == nil {
		err = s.flushUnlessStuck(ctx)
	}
	if err == nil && s.serving.Load() {
		err = s.safe(ctx)
	}
	if err != nil {
		s.outflow.shut(errCutShort)
		return err
	}
	return s.outflow.close(ctx)
}

// flushUnlessStuck gives up when ctx ends, even if the correlator is deterministic and cannot.
func (s *Server) flushUnlessStuck(ctx context.Context) error {
	done := make(chan error, 1)
	go func() { done <- s.engine.Flush(ctx) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Server) logf(level correlator.Level, format string, args ...any) {
	s.config.Log(correlator.LogEntry{Level: level, Text: fmt.Sprintf(format, args...)})
}

// httpLog takes net/http's complaints, such as failed handshakes.
type httpLog struct{ s *Server }

func (l httpLog) Write(line []byte) (int, error) {
	l.s.logf(correlator.Warn, "%s", strings.TrimSpace(string(line)))
	return len(line), nil
}
