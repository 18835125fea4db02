package daemon

import (
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/logging"
)

// control is the server.Control of a daemon, and the stdlib.LogController of its programs.
type control struct{ *daemon }

func (c control) SetLogFile(path string) error { return c.log.SetLogFile(path) }
func (c control) RotateLogs() error            { return c.log.RotateLogs() }
func (c control) ReopenLogs() error            { return c.log.Reopen() }

func (c control) SetApplicationLogFile(scope, path string) error {
	return c.log.SetApplicationLogFile(scope, path)
}

func (c control) SetApplicationLogLevel(scope, level string) error {
	return c.log.SetApplicationLogLevel(scope, level)
}

func (c control) SetLogLevel(name string) error {
	level, err := logging.ParseLevel(name)
	if err == nil {
		c.log.SetLevel(level)
	}
	return err
}

func (c control) SetTrace(on bool) error {
	c.tracing.Store(on)
	c.engine.SetTrace(on)
	return nil
}

func (c control) Logging() api.Logging {
	report := api.Logging{Level: c.log.Level().String(), File: c.log.File(), Trace: c.tracing.Load(), Applications: []api.ApplicationLog{}}
	for _, scope := range c.log.Scopes() {
		var own api.ApplicationLog
		level, file := c.log.ApplicationLog(scope.Name)
		if scope.Name != logging.RootScope {
			own.Scope = scope.Name
		}
		if scope.Level.Given() {
			own.Level = level.String()
		}
		if scope.File != "" {
			own.File = file
		}
		report.Applications = append(report.Applications, own)
	}
	return report
}

func (c control) Stop(reason, client string) {
	c.log.Forcef("Shutting down correlator in response to client (%s) request: %s", client, reason)
	c.stop()
}
