package history

import (
	"cmp"
	"time"
)

// The defaults of the settings. Times are in seconds.
const (
	defaultDelay    = 1.0
	defaultInterval = 2.0
	defaultTimeout  = 5.0
	defaultRows     = 1000
	defaultKeepRuns = 100
)

// Settings are the history section of the configuration. A zero value means that the key was not given.
type Settings struct {
	Location string `yaml:"location"`
	Name     string `yaml:"name"`

	// DelaySecs is the time before the first reading, and IntervalSecs that between the others.
	DelaySecs    *float64 `yaml:"delaySecs" range:"0 86400"`
	IntervalSecs float64  `yaml:"intervalSecs" range:"0.01 86400"`
	// Rows bounds the metrics, the lines of the log and the stacks of the profile.
	Rows int `yaml:"rows" range:"2 10000"`
	// TimeoutSecs is how long the location has for each request, and for the whole last reading.
	TimeoutSecs float64 `yaml:"timeoutSecs" range:"0.01 3600"`

	KeepRuns int     `yaml:"keepRuns" range:"1 100000"`
	KeepDays float64 `yaml:"keepDays" range:"0.001 36500"`

	DataProfile bool     `yaml:"dataProfile"`
	Samplers    []string `yaml:"samplers" oneof:"first last random extremes lengths distinct quantiles"`
	SampleSize  int      `yaml:"sampleSize" range:"1 50"`
}

// Flags are the settings that the command line can give.
type Flags struct {
	History     string `placeholder:"LOCATION" help:"Record the run: in a folder, at weir://HOST:PORT, or at neo4j+https://USER@HOST:PORT/DATABASE."`
	DataProfile bool   `help:"Also record samples and statistics of the events, which can hold private data."`
}

// Settings returns the flags as overrides of a configuration.
func (f Flags) Settings() Settings { return Settings{Location: f.History, DataProfile: f.DataProfile} }

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

func (s *Settings) delay() time.Duration    { return seconds(*cmp.Or(s.DelaySecs, new(defaultDelay))) }
func (s *Settings) interval() time.Duration { return seconds(cmp.Or(s.IntervalSecs, defaultInterval)) }
func (s *Settings) timeout() time.Duration  { return seconds(cmp.Or(s.TimeoutSecs, defaultTimeout)) }
func (s *Settings) rows() int               { return cmp.Or(s.Rows, defaultRows) }
