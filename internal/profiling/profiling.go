// Package profiling writes the profiles and node logs that cover a whole run of "weir run" or "weir serve".
package profiling

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/sources"
)

// Flags name the files to write.
type Flags struct {
	Profile           []string  `sep:"none" placeholder:"FILE" help:"Profile the whole run: Apama's CSV if the name ends in .csv, otherwise pprof. Repeatable."`
	ProfileFrequency  Frequency `placeholder:"HZ" help:"Samples a second, up to 10,000. The default is 1,000."`
	NodeLogByType     string    `placeholder:"FILE" help:"Write CSV with the time and entries of each monitor and kind of source or sink."`
	NodeLogByInstance string    `placeholder:"FILE" help:"The same for each monitor in each context, and each source and sink."`
}

// Frequency is a number of samples a second. Zero stands for one that was not given.
type Frequency int

// UnmarshalText refuses a frequency that the sampler does not have.
func (f *Frequency) UnmarshalText(text []byte) error {
	n, err := strconv.Atoi(string(text))
	if err != nil || n < 1 || n > correlator.MaxProfileFrequency {
		return fmt.Errorf("the frequency must be from 1 to %d samples a second, not %q", correlator.MaxProfileFrequency, text)
	}
	*f = Frequency(n)
	return nil
}

// Paths lists the files.
func (f *Flags) Paths() []string {
	return slices.DeleteFunc(slices.Concat(f.Profile, []string{f.NodeLogByType, f.NodeLogByInstance}), func(path string) bool { return path == "" })
}

// Files are the open files of a run. The zero value has none.
type Files struct {
	flags  Flags
	engine *correlator.Correlator
	nodes  *correlator.NodeWatch
	open   map[string]*os.File
}

// Start creates the files, so that a long run does not end by finding that it cannot, and starts sampling if there
// are any. Close them even after an error.
func (f *Files) Start(engine *correlator.Correlator, flags Flags, create func(path string) (*os.File, error)) error {
	*f = Files{flags: flags, engine: engine, open: map[string]*os.File{}}
	engine.SetProfileFrequency(int(flags.ProfileFrequency))
	if len(flags.Profile) > 0 {
		engine.StartProfile(0)
	}
	if flags.NodeLogByType != "" || flags.NodeLogByInstance != "" {
		f.nodes = engine.WatchNodes()
	}
	for _, path := range flags.Paths() {
		file, err := create(path)
		if err != nil {
			return err
		}
		f.open[path] = file
	}
	return nil
}

// Close writes the files.
func (f *Files) Close() error {
	var errs []error
	if len(f.flags.Profile) > 0 {
		profile := f.engine.Profile()
		for _, path := range f.flags.Profile {
			write := profile.WritePprof
			if sources.Ext(path) == ".csv" {
				write = profile.WriteCSV
			}
			errs = append(errs, f.finish(path, write))
		}
	}
	if f.nodes != nil {
		log := f.nodes.Stop()
		errs = append(errs, f.finish(f.flags.NodeLogByType, log.WriteByType), f.finish(f.flags.NodeLogByInstance, log.WriteByInstance))
	}
	return errors.Join(errs...)
}

func (f *Files) finish(path string, write func(io.Writer) error) error {
	file := f.open[path]
	if file == nil {
		return nil
	}
	if err := cmp.Or(write(file), file.Close()); err != nil {
		return sources.FileError("write", path, err)
	}
	return nil
}
