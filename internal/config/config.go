// Package config reads a correlator's configuration from Apama's YAML and .properties files.
//
// The Settings struct is the schema. To add a section or key, add a field with a yaml tag: merging, ${...}
// substitution, the refusal of unknown keys and overriding from the command line follow from that. A number can
// have a range tag, a string a oneof tag, and a struct a check method. Take the key out of unsupported if it is there.
package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/logging"
	"github.com/weir-epl/weir/stdlib"
)

// Config is the outcome of reading all sources.
type Config struct {
	Settings
	// Properties are those of the command line and the .properties files.
	Properties map[string]string
	// Notes are lines for the log: the files read, and the values that lost to others.
	Notes []string

	origins map[string]position // by dotted key
}

// Settings holds every key. A zero value or nil means that the key was not given.
type Settings struct {
	Server        Server              `yaml:"server"`
	Correlator    Correlator          `yaml:"correlator"`
	EPLLogging    map[string]LogScope `yaml:"eplLogging"` // by package or monitor, or logging.RootScope
	EngineConnect []Connection        `yaml:"engineConnect"`
	History       history.Settings    `yaml:"history"`
	Connections   Connections         `yaml:"connections"`
}

// Server says where and as whom the correlator listens.
type Server struct {
	Port        *int   `yaml:"port" range:"0 65535"` // 0 picks a free one
	BindAddress string `yaml:"bindAddress"`
	Name        string `yaml:"name"`
	PIDFile     string `yaml:"pidFile"`
	TLS         TLS    `yaml:"tls"`
	// OpenMetrics lets ping and metrics be read without the token on any address.
	OpenMetrics bool `yaml:"openMetrics"`
	// ShutdownGraceSecs is how long a shutdown waits for queues that do not shrink.
	ShutdownGraceSecs float64 `yaml:"shutdownGraceSecs" range:"0.001 86400"`
}

// TLS names the server's PEM files.
type TLS struct {
	CertificateFile string `yaml:"certificateFile"`
	KeyFile         string `yaml:"keyFile"`
}

// Correlator holds the engine's settings.
type Correlator struct {
	Initialization Initialization `yaml:"initialization"`
	Data           Data           `yaml:"data"`
	Persistence    Persistence    `yaml:"persistence"`

	LogFile     string            `yaml:"logFile"`
	LogLevel    logging.LevelFlag `yaml:"logLevel"`
	TruncateLog bool              `yaml:"truncateLog"`
	// QuietRemovals is as in correlator.Config.
	QuietRemovals bool `yaml:"quietRemovals"`
	// LogQueueSizePeriod is the time between status lines, in seconds. 0 turns them off.
	LogQueueSizePeriod *float64 `yaml:"logQueueSizePeriod" range:"0 86400"`
	InputLog           string   `yaml:"inputLog"`

	ExternalClock  *bool   `yaml:"externalClock"`
	TimerFrequency float64 `yaml:"timerFrequency" range:"0.001 1000"` // ticks a second
	RandomSeed     *uint64 `yaml:"randomSeed"`
	NoOptimize     bool    `yaml:"noOptimize"`

	Workers        int `yaml:"workers" range:"1 4096"`
	InputQueueSize int `yaml:"inputQueueSize" range:"1 1000000000"`
	// MaxOutstandingSecs is how long a receiver can hold senders back before it counts as slow.
	MaxOutstandingSecs      float64 `yaml:"maxOutstandingSecs" range:"0.001 86400"`
	DisconnectSlowReceivers bool    `yaml:"disconnectSlowReceivers"`
}

// Initialization lists what is injected and sent at start-up.
type Initialization struct {
	List     []Step `yaml:"list"`
	Encoding string `yaml:"encoding" oneof:"UTF8 UTF-8"`
}

// LogScope says how a package or monitor logs. What is not given is inherited.
type LogScope struct {
	File  string            `yaml:"file"`
	Level logging.LevelFlag `yaml:"level"`
}

// Connection names another correlator whose channels this one receives.
type Connection struct {
	SourceHost       string   `yaml:"sourceHost"`
	SourcePort       int      `yaml:"sourcePort" range:"1 65535"`
	Channels         []string `yaml:"channels"`
	Mode             string   `yaml:"mode" oneof:"parallel legacy"`
	DisconnectIfSlow bool     `yaml:"disconnectIfSlow"`
}

func (c *Connection) check() error {
	if len(c.Channels) == 0 {
		return errors.New("list at least one channel under channels")
	}
	return nil
}

// position is a line of a configuration file.
type position struct {
	File string
	Line int
}

func (p position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Keys lists the keys that the files give, such as "server.port" and "engineConnect", in order.
func (c *Config) Keys() []string { return slices.Sorted(maps.Keys(c.origins)) }

// Apply sets up an engine with those of the settings that are given and are the same for any way of running it:
// threads, queues, ticks, seed, optimisation, and the name and properties that EPL can ask for.
func (c *Config) Apply(to *correlator.Config) {
	from := &c.Correlator
	to.Workers, to.InputQueueSize = from.Workers, from.InputQueueSize
	to.SlowAfter, to.Unoptimised = Duration(from.MaxOutstandingSecs), from.NoOptimize
	to.QuietRemovals = from.QuietRemovals
	if from.TimerFrequency > 0 {
		to.TickInterval = Duration(1 / from.TimerFrequency)
	}
	if from.RandomSeed != nil {
		to.Seed = *from.RandomSeed
	}
	if to.Services == nil {
		to.Services = map[string]any{}
	}
	to.Services[stdlib.ComponentService] = stdlib.Component{Name: c.Server.Name, Properties: c.Properties}
}

// Duration converts a setting in seconds.
func Duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

func (c *Config) notef(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

// unsupported returns why one of Apama's keys is refused, or "" for any other key.
func unsupported(key string) string {
	switch key {
	case "connectivityPlugins", "startChains", "dynamicChains", "dynamicChainManagers":
		return "weir does not load Apama's connectivity plug-ins; use connections for files, HTTP, MQTT and NATS"
	case "eplPlugins", "correlator.pythonSupport":
		return "weir's plug-ins are written in Go and linked in"
	case "correlator.javaApplicationSupport", "correlator.java", "jvm":
		return "weir runs no Java"
	case "correlator.licenseFile":
		return "weir needs no licence file"
	case "correlatorLogging":
		return "use correlator.logLevel for the correlator's own lines, and eplLogging for those of EPL"
	case "server.allowClient":
		return "access is decided by server.bindAddress and the token"
	case "environment":
		return "set variables in the environment that starts weir"
	}
	return ""
}
