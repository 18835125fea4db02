// Package inputlog writes and reads the record of a correlator's input, from which a run can be repeated.
//
// A log is text. Each record is a four-letter tag, the payload's length in eight hex digits, the payload and a
// newline, with single spaces in between. Only source code and readings can span lines.
//
//	VERS  the format and its version
//	HEAD  the Header, as JSON
//	EVNT  "channel",Event(...)
//	TIME  a tick, in seconds since 1970; STIM is a jump, as by &SETTIME
//	INJT  an injection: a JSON list of its files, each of which follows as MONI; REPL is a replacement
//	DELE  a deletion, as JSON; KILL is a kill, with the point that the program had reached
//	READ  "what" and the text of a reading of the outside world
//	STOP  the correlator has shut down
package inputlog

import (
	"os"
	"time"

	"github.com/weir-epl/weir/correlator"
)

const (
	formatName = "weir input log "
	format     = formatName + "1"

	prefixSize = len("VERS 00000000 ")
)

const (
	tagVersion = "VERS"
	tagHeader  = "HEAD"
	tagEvent   = "EVNT"
	tagTick    = "TIME"
	tagSetTime = "STIM"
	tagInject  = "INJT"
	tagReplace = "REPL"
	tagSource  = "MONI"
	tagDelete  = "DELE"
	tagKill    = "KILL"
	tagReading = "READ"
	tagStop    = "STOP"
)

// Header holds what decides a run, apart from its input.
type Header struct {
	// Version is that of the weir that made the recording.
	Version string `json:"version"`
	// Scheduling tells a reader of the file that contexts took turns. The Writer fills it in.
	Scheduling  string  `json:"scheduling"`
	Seed        uint64  `json:"seed"`
	StartTime   float64 `json:"startTime"`
	Unoptimised bool    `json:"unoptimised,omitempty"`
	Zone        Zone    `json:"zone"`
	// State is a snapshot of the correlator that the run began with, if that was not a new one.
	State []byte `json:"state,omitempty"`
	// Run is the id of the run in its history, if it had one.
	Run string `json:"run,omitempty"`
}

// Zone is a time zone in a form that another machine can load.
type Zone struct {
	Name string `json:"name"`
	// Rules are in TZif format. They are given for a zone that has no portable name.
	Rules []byte `json:"rules,omitempty"`
}

// LocalZone describes the zone of time.Local.
func LocalZone() Zone {
	zone := Zone{Name: time.Local.String()}
	file := zone.Name // package time names a zone after the file that TZ gives
	if file == "Local" {
		file = "/etc/localtime"
	}
	if file != "" && file[0] == '/' {
		zone.Rules, _ = os.ReadFile(file) // without the file, the name is all there is
	}
	return zone
}

// Location loads the zone.
func (z Zone) Location() (*time.Location, error) {
	if z.Rules != nil {
		return time.LoadLocationFromTZData(z.Name, z.Rules)
	}
	return time.LoadLocation(z.Name)
}

type listedSource struct {
	Name    string   `json:"name"`
	Library []string `json:"library,omitempty"`
}

type removal struct {
	Names    []string             `json:"names"`
	Progress *correlator.Progress `json:"progress,omitempty"`
}
