package console

import (
	"errors"
	"io"
	"time"

	"github.com/google/pprof/driver"
	"github.com/google/pprof/profile"
)

// pprofHost gives the driver one profile, in place of the network, the binary tools and the terminal that it would use.
type pprofHost struct{ samples *profile.Profile }

// Fetch names no source, since the driver saves a copy of a profile that has one.
func (h pprofHost) Fetch(string, time.Duration, time.Duration) (*profile.Profile, string, error) {
	return h.samples, "", nil
}

func (pprofHost) Symbolize(string, driver.MappingSources, *profile.Profile) error { return nil }

func (pprofHost) Open(string, uint64, uint64, uint64, string) (driver.ObjFile, error) {
	return nil, errors.ErrUnsupported
}

func (pprofHost) Disasm(string, uint64, uint64, bool) ([]driver.Inst, error) {
	return nil, errors.ErrUnsupported
}

func (pprofHost) ReadLine(string) (string, error)     { return "", io.EOF }
func (pprofHost) Print(...any)                        {}
func (pprofHost) PrintErr(...any)                     {}
func (pprofHost) IsTerminal() bool                    { return false }
func (pprofHost) WantBrowser() bool                   { return false }
func (pprofHost) SetAutoComplete(func(string) string) {}

// pprofFlags is the command line "pprof -http localhost:1 EPL". The port only keeps the driver from looking for one.
type pprofFlags struct{}

func (pprofFlags) String(name, preset, _ string) *string {
	if name == "http" {
		return new("localhost:1")
	}
	return &preset
}

func (pprofFlags) Bool(_ string, preset bool, _ string) *bool          { return &preset }
func (pprofFlags) Int(_ string, preset int, _ string) *int             { return &preset }
func (pprofFlags) Float64(_ string, preset float64, _ string) *float64 { return &preset }
func (pprofFlags) StringList(_, _, _ string) *[]*string                { return new([]*string) }
func (pprofFlags) ExtraUsage() string                                  { return "" }
func (pprofFlags) AddExtraUsage(string)                                {}
func (pprofFlags) Parse(func()) []string                               { return []string{"EPL"} }
