package compat

import (
	"context"
	"strings"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
)

func changeLogging(change api.LoggingChange) step {
	return func(ctx context.Context, c *client.Client) error { return c.ChangeLogging(ctx, change) }
}

func setLogLevel(level string) step { return changeLogging(api.LoggingChange{Level: level}) }
func setLogFile(file string) step   { return changeLogging(api.LoggingChange{File: file}) }

// logSetting is the level or the file of a node: a package, a monitor, or with an empty name all EPL.
type logSetting struct {
	change func(node, value string) api.LoggingChange
	of     func(api.ApplicationLog) string
}

func logLevel() logSetting {
	return logSetting{
		func(node, value string) api.LoggingChange {
			return api.LoggingChange{Scope: node, ApplicationLevel: &value}
		},
		func(l api.ApplicationLog) string { return l.Level },
	}
}

func logFile() logSetting {
	return logSetting{
		func(node, value string) api.LoggingChange {
			return api.LoggingChange{Scope: node, ApplicationFile: &value}
		},
		func(l api.ApplicationLog) string { return l.File },
	}
}

func (s logSetting) set(node, value string) step { return changeLogging(s.change(node, value)) }
func (s logSetting) unset(node string) step      { return s.set(node, "") }

// assign takes NODE=VALUE, or a value alone.
func (s logSetting) assign(assignment string) step {
	if node, value, ok := strings.Cut(assignment, "="); ok {
		return s.set(node, value)
	}
	return s.set("", assignment)
}

// get prints the value in force, which can come from an enclosing package or the main log.
func (s logSetting) get(node string) step {
	return from((*client.Client).Logging, func(state api.Logging) any {
		value := s.of(api.ApplicationLog{Level: state.Level, File: state.File})
		for _, set := range state.Applications { // a package sorts before what is in it
			if s.of(set) != "" && (set.Scope == "" || strings.HasPrefix(node+".", set.Scope+".")) {
				value = s.of(set)
			}
		}
		return value
	}).print
}
