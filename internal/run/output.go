package run

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/logging"
	"github.com/weir-epl/weir/internal/mapping"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/profiler"
)

func (s *session) newStream(buffer *spool, name string, to io.Writer) *stream {
	return &stream{spool: buffer, name: name, to: to, fail: s.stop}
}

func (s *session) openConsole() {
	o, console := &s.options, &spool{}
	s.progress = newProgress(o.Stderr, s.plan.EventFiles())
	s.stdout = s.newStream(console, "standard output", s.progress.above(o.Stdout))
	s.stderr = s.newStream(console, "standard error", s.progress.above(o.Stderr))
	s.events, s.formatter.write = s.stdout, s.writeEvent
	s.writer = mapping.NewWriter(cmp.Or(o.OutFormat, sources.FormatOf(o.Out)), len(o.Channels) > 0)
	if o.Events != nil {
		s.events = s.newStream(&spool{}, "the output events", o.Events)
	}
}

// targets lists the files that the run writes.
func (s *session) targets() []string {
	if s.options.Out == "" {
		return s.options.Profiling.Paths()
	}
	return append(s.options.Profiling.Paths(), s.options.Out)
}

// checkTargets refuses to write a file that is an input, looks like source, or is written twice.
func (s *session) checkTargets() error {
	targets := s.targets()
	for i, path := range targets {
		switch {
		case s.plan.Reads(path):
			return sources.UsageError(path + " is an input of this run, and would be overwritten; write to another file")
		case sources.Ext(path) == sources.SourceExt:
			return sources.UsageError(path + " is a name for EPL source; write to another file")
		case slices.ContainsFunc(targets[:i], func(other string) bool { return sameTarget(path, other) }):
			return sources.UsageError(path + " is named for two outputs; give each a file of its own")
		}
	}
	return nil
}

func sameTarget(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
	}
	a, errA = filepath.Abs(a)
	b, errB = filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}

// openOutputs creates the files at the start, so that a long run does not end by finding that it cannot.
func (s *session) openOutputs() error {
	if err := s.profiles.Start(s.engine, s.options.Profiling, create); err != nil {
		return err
	}
	opening := time.Now()
	if path := s.options.Out; path != "" {
		file, err := create(path)
		if err != nil {
			return err
		}
		s.out, s.events = file, s.newStream(&spool{}, path, file)
	}
	node := profiler.Node{Type: "Event output", File: s.options.Out, Instance: s.events.name}
	s.sink = s.engine.Timekeeper().Connected(node, opening)
	s.outlet = s.openPort(correlator.PortConfig{Node: node, Sink: true, Channels: s.options.Channels, UnheardOnly: !s.options.AllChannels})
	return nil
}

// create is os.Create, but only for writing: a named pipe that is also open for reading never reports that its
// reader has gone.
func create(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666) //nolint:gosec // the umask applies
	if err != nil {
		return nil, sources.FileError("write", path, err)
	}
	return file, nil
}

func (s *session) flush() {
	s.formatter.flush()
	s.stdout.flush()
	s.events.flush()
}

func (s *session) closeOutputs() error {
	s.progress.end()
	s.flush()
	var errs []error
	if s.out != nil {
		errs = append(errs, closeFile(s.out, nil))
	}
	return errors.Join(append(errs, s.profiles.Close())...)
}

// closeFile reports the error of writing a file if there was one, and otherwise that of closing it.
func closeFile(file *os.File, err error) error {
	if closing := file.Close(); err == nil {
		err = closing
	}
	if err != nil {
		return sources.FileError("write", file.Name(), err)
	}
	return nil
}

func (s *session) output(o correlator.Output) {
	s.sink.Start()
	if (o.Heard || forDashboards(o)) && len(s.options.Channels) == 0 && !s.options.AllChannels {
		s.report.internal.add(o.Channel)
		return
	}
	if s.out != nil && s.sink == nil { // a node log wants the true cost
		s.formatter.add(o)
	} else {
		s.writeEvent(o)
	}
	s.sink.Stop(1)
}

// forDashboards reports whether an output is the standard library's news of a DataView or a user status.
func forDashboards(o correlator.Output) bool {
	return strings.HasPrefix(o.Channel, "com.apama.UserStatus:") ||
		o.Event.Record() != nil && strings.HasPrefix(o.Event.TypeName(), "com.apama.scenario.")
}

func (s *session) writeEvent(o correlator.Output) {
	earlier := s.events.begin()
	line, err := s.writer.Append(earlier, o)
	if err != nil {
		s.events.abandon()
		s.stop(err)
		return
	}
	s.outlet.Count(1, len(line)-len(earlier)+len("\n"))
	s.events.end(line)
}

func (s *session) log(e correlator.LogEntry) {
	o, own := &s.options, e.Monitor == ""
	o.History.Log(e)
	if !own && !e.Traced && e.Level >= o.FailOn.Or(correlator.Off) {
		s.report.FailingLogs++
	}
	hidden := e.Level < o.LogLevel.Or(correlator.Info) || own && e.Level <= correlator.Info && !o.Verbose
	switch {
	case hidden && !e.Traced:
	case o.BriefLog:
		s.stderr.writeLine(e.Level.String() + " " + e.Message())
	default:
		s.stderr.end(logging.AppendLine(s.stderr.begin(), time.Now(), e.Level.String(), s.thread, e.Message()))
	}
}
