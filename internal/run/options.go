package run

import (
	"errors"
	"io"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/logging"
)

// Flags are the settings that the command line and a test case's flags section share.
type Flags struct {
	Channels       []string          `name:"channel" short:"c" sep:"none" xor:"channels" placeholder:"NAME" help:"Output this channel alone, subscribed or not, as bare events. Repeatable."`
	AllChannels    bool              `xor:"channels" help:"Output every channel, also those that a context subscribes to."`
	IgnoreChannels bool              `help:"Send all input to the default channel, whichever its line names."`
	Clock          Clock             `placeholder:"input|external|real" help:"What moves time. The default is input for event files, and real for stdin or no events."`
	Linger         *time.Duration    `placeholder:"DURATION" help:"After the last input, let the clock run up to this long (30s, 2h) while timers are pending."`
	FailOn         logging.LevelFlag `placeholder:"LEVEL" help:"Exit with status 1 after a log statement at this level or worse."`
	LogLevel       logging.LevelFlag `placeholder:"LEVEL" help:"Show the log from this level up. The default is INFO."`
	Trace          bool              `help:"Log each match, route, send and spawn with its source line."`
	Parallel       bool              `help:"Run contexts on several threads. The order of their output can then vary."`
	Seed           uint64            `placeholder:"N" help:"The seed of rand(). The default is 0."`
	Verbose        bool              `short:"v" help:"Also show the engine's own INFO lines."`
}

// Validate reports a value that its type allows, but a run does not.
func (f *Flags) Validate() error {
	if f.Linger != nil && *f.Linger < 0 {
		return errors.New("--linger cannot be negative")
	}
	return nil
}

// Options set up a run.
type Options struct {
	Flags

	// Stdout gets the lines of print statements and the output events. Stderr gets the log and bad lines.
	Stdout, Stderr io.Writer
	// Events, if set, gets the output events instead. So does the file named by Out.
	Events io.Writer
	Out    string
	// Profiles names the files to write the profile to: CSV if the name ends in .csv, and otherwise pprof.
	Profiles []string

	// Configure, if set, has the last word on the correlator's configuration.
	Configure func(*correlator.Config)
	// Drive, if set, gives the correlator further input after the plan's.
	Drive func(*correlator.Correlator) error

	// BriefLog writes log lines as "LEVEL message", which is the same in every run.
	BriefLog bool
	// Zone, Unoptimised and VerifyBytecode are as in correlator.Config.
	Zone                        *time.Location
	Unoptimised, VerifyBytecode bool
	// Restart, for tests, saves and restores the correlator after each input, with optimisations on and off by turns.
	Restart bool
}
