package repl

import (
	"context"
	"io"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
)

// Backend is the correlator that a session drives: Standalone or Attached.
type Backend interface {
	// follow passes on what the correlator prints, logs and outputs, one notice at a time, until close.
	// lost is called if the correlator goes away.
	follow(show func(api.Notice), lost func(error)) error
	close()
	outlivesSession() bool
	// name is what the session calls the code that it makes for itself. No other session has it.
	name() string

	// inject loads sources, replacing the monitors that they define again if asked to.
	inject(ctx context.Context, replace bool, sources ...correlator.Source) error
	delete(ctx context.Context, d correlator.Deletion) error
	// send delivers the lines of an event file, at full speed.
	send(ctx context.Context, lines io.Reader, rejected func(api.Rejection)) error
	// settle returns when the queued work is done and its notices have been passed on.
	settle(ctx context.Context) error
	// stuck names the monitors for Ctrl-C to kill, given those that the entry is still loading.
	stuck(loading []string) []string

	inspect(ctx context.Context) (correlator.Inventory, error)
	status(ctx context.Context) (reading, error)
	trace(ctx context.Context, on bool) error
	// changeProfile takes an action of api.ProfileChange, and profile a format such as api.ProfileCSV.
	changeProfile(ctx context.Context, action string) error
	profile(ctx context.Context, format string) ([]byte, error)
}

// reading is the part of a correlator's status that the session shows.
type reading struct {
	time                                             float64
	monitors, instances, contexts, listeners, timers int
	received, routed, uncaught                       int64
}
