package run

import (
	"errors"
	"io"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/logging"
	"github.com/weir-epl/weir/internal/mapping"
	"github.com/weir-epl/weir/internal/profiling"
	"github.com/weir-epl/weir/internal/sources"
)

// Flags are the settings that the command line and a test case's flags section share.
type Flags struct {
	Channels       []string          `name:"channel" short:"c" sep:"none" xor:"channels" placeholder:"NAME" help:"Output this channel alone, subscribed or not, as bare events. Repeatable."`
	AllChannels    bool              `xor:"channels" help:"Output every channel, also those that a context subscribes to."`
	IgnoreChannels bool              `help:"Send all input to the default channel, whichever its line names."`
	Clock          Clock             `placeholder:"input|external|real" help:"What moves time. The default is input for event files, and real for stdin or no events."`
	TimeField      string            `placeholder:"NAME" help:"Take the time from this field or column of the input: seconds since 1970, or a date."`
	TimeUnit       mapping.TimeUnit  `placeholder:"s|ms|us|ns|days" help:"What the numbers of --time-field count. The default is seconds; days are a spreadsheet's."`
	Linger         *time.Duration    `placeholder:"DURATION" help:"After the last input, let the clock run up to this long (30s, 2h) while timers are pending."`
	FailOn         logging.LevelFlag `placeholder:"LEVEL" help:"Exit with status 1 after a log statement at this level or worse."`
	LogLevel       logging.LevelFlag `placeholder:"LEVEL" help:"Show the log from this level up. The default is INFO."`
	Trace          bool              `help:"Log each match, route, send and spawn with its source line."`
	Parallel       bool              `help:"Run contexts on several threads. The order of their output can then vary."`
	Seed           uint64            `placeholder:"N" help:"The seed of rand(). The default is 0."`
	Verbose        bool              `short:"v" help:"Also show the engine's own INFO lines."`

	Input     sources.InputFlags `embed:""`
	OutFormat mapping.Format     `placeholder:"evt|jsonl|csv|tsv" help:"The format of output events. The default is what the name of --out shows, or else evt."`
}

// Validate reports a value that its type allows, but a run does not.
func (f *Flags) Validate() error {
	if f.Linger != nil && *f.Linger < 0 {
		return errors.New("--linger cannot be negative")
	}
	return f.checkTimeField()
}

// Options set up a run.
type Options struct {
	Flags

	// Stdout gets the lines of print statements and the output events. Stderr gets the log and bad lines.
	Stdout, Stderr io.Writer
	// Events, if set, gets the output events instead. So does the file named by Out.
	Events io.Writer
	Out    string
	// Profiling names the files for profiles and node logs.
	Profiling profiling.Flags
	// History, if set, records the run.
	History *history.Recorder

	// Configure, if set, has the last word on the correlator's configuration.
	Configure func(*correlator.Config)
	// State, if set, is a snapshot for the correlator to start from.
	State []byte
	// Drive, if set, gives the correlator further input after the plan's.
	Drive func(*correlator.Correlator) error
	// Doctor asks for Report.Diagnosis.
	Doctor bool

	// BriefLog writes log lines as "LEVEL message", which is the same in every run.
	BriefLog bool
	// Zone, Unoptimised and VerifyBytecode are as in correlator.Config.
	Zone                        *time.Location
	Unoptimised, VerifyBytecode bool
	// Restart, for tests, saves and restores the correlator after each input, with optimisations on and off by turns.
	Restart bool
}
