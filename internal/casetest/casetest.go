// Package casetest runs test cases for EPL programs. A case is a txtar archive: a description, then sections.
//
//	NAME.mon, NAME.evt    sources and input, taken in order, as by "weir run --clock external"
//	NAME.jsonl, NAME.csv  input by field name
//	flags                 more flags of "weir run", such as --linger 5s or --channel alerts
//	stdout                the lines that print statements write
//	output                the output events, as "channel",Event(...)
//	log                   the log, as "LEVEL message", and the reports of bad input lines
//	errors                the compile errors
//
// Each of the last four is compared if it is there, and a case needs at least one. Without an errors section the
// sources must compile. An uncaught exception or a bad line does not in itself fail a case; --fail-on does.
// The time zone is UTC.
package casetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/run"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/lang/diag"
)

// Ext is the ending of a case's file name.
const Ext = ".txtar"

// Options say how cases are compiled and run.
type Options struct {
	// Program is loaded ahead of each case's own sections.
	Program []correlator.Source
	// Coverage, if set, is told which statements run.
	Coverage *Coverage
	// These are as in run.Options.
	Unoptimised, VerifyBytecode, Restart bool
}

// Find returns the path itself if it is a file, and otherwise the cases below it.
func Find(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, sources.FileError("read", path, err)
	}
	if !info.IsDir() {
		if sources.Ext(path) != Ext {
			return nil, sources.UsageError(path + ": a test case must end in " + Ext)
		}
		return []string{path}, nil
	}
	files, err := sources.Walk(path, nil)
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file string) bool { return sources.Ext(file) != Ext })
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: the folder has no %s files", path, Ext)
	}
	return files, nil
}

// Run runs the case in a file. The error says why it failed, with a diff for each section that differs.
func Run(ctx context.Context, path string, options Options) error {
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return sources.FileError("read", path, err)
	}
	c, err := parse(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), options.Program)
	if err != nil {
		return err
	}
	return c.run(ctx, path, options)
}

type testCase struct {
	plan     sources.Plan
	flags    run.Flags
	expected []txtar.File
}

func parse(data []byte, program []correlator.Source) (*testCase, error) {
	c, seen := &testCase{}, map[string]bool{}
	for _, source := range program {
		c.plan.AddSource(source.Name, source.Data)
	}
	for _, section := range txtar.Parse(data).Files {
		name := section.Name
		if seen[name] {
			return nil, fmt.Errorf("there are two sections named %s", name)
		}
		seen[name] = true
		switch {
		case slices.ContainsFunc(program, func(s correlator.Source) bool { return s.Name == name }):
			return nil, fmt.Errorf("%s is both a section and a file of the program; rename the section", name)
		case sources.Ext(name) == sources.SourceExt:
			c.plan.AddSource(name, section.Data)
		case sources.FormatOf(name) != "":
			c.plan.AddEvents(name, section.Data)
		case name == "stdout", name == "output", name == "log", name == "errors":
			c.expected = append(c.expected, section)
		case name == "flags":
			if err := c.parseFlags(string(section.Data)); err != nil {
				return nil, fmt.Errorf("flags: %w", err)
			}
		default:
			return nil, fmt.Errorf("unknown section %q; use NAME.mon, NAME.evt, flags, stdout, output, log or errors", name)
		}
	}
	if len(c.plan.Sources()) == 0 {
		return nil, errors.New(`the case has no source; add a section such as "-- app.mon --", or name a .mon file`)
	}
	if len(c.expected) == 0 {
		return nil, errors.New("the case expects nothing; add a stdout, output, log or errors section")
	}
	if c.flags.Clock == "" {
		c.flags.Clock = run.ExternalClock
	}
	return c, nil
}

func (c *testCase) parseFlags(text string) error {
	parser, err := kong.New(&c.flags, kong.NoDefaultHelp())
	if err == nil {
		_, err = parser.Parse(strings.Fields(text))
	}
	return err
}

func (c *testCase) expects(name string) bool {
	return slices.ContainsFunc(c.expected, func(section txtar.File) bool { return section.Name == name })
}

func (c *testCase) run(ctx context.Context, path string, options Options) error {
	var stdout, output, log, compileErrors capture
	report, err := run.Run(ctx, &c.plan, run.Options{
		Flags: c.flags, Stdout: &stdout, Events: &output, Stderr: &log, BriefLog: true, Zone: time.UTC,
		Unoptimised: options.Unoptimised, VerifyBytecode: options.VerifyBytecode, Restart: options.Restart,
		Configure: func(config *correlator.Config) {
			if options.Coverage != nil {
				config.Cover = options.Coverage.watch(path, options.Program, c.plan.Sources())
			}
		},
	})
	if list, ok := errors.AsType[diag.List](err); ok && c.expects("errors") {
		compileErrors = capture(list.Error() + "\n")
	} else if err != nil {
		return err
	}

	var faults []byte
	actual := map[string]capture{"stdout": stdout, "output": output, "log": log, "errors": compileErrors}
	for _, want := range c.expected {
		faults = append(faults, difference(want, actual[want.Name])...)
	}
	if report.FailingLogs > 0 {
		faults = fmt.Appendln(faults, report.Failure())
	}
	if len(faults) == 0 {
		return nil
	}
	if len(log) > 0 && !c.expects("log") {
		faults = fmt.Appendf(faults, "log:\n%s", log)
	}
	return errors.New(strings.TrimSuffix(string(faults), "\n"))
}

// difference returns a unified diff, or nothing.
func difference(want txtar.File, got []byte) []byte {
	text := diff.Diff("expected "+want.Name, want.Data, "actual "+want.Name, got)
	_, text, _ = bytes.Cut(text, []byte("\n")) // the first line repeats the names
	return text
}

// maxCapture bounds each kind of output, so that a runaway program fails its case before memory runs out.
const maxCapture = 64 << 20

type capture []byte

func (c *capture) Write(p []byte) (int, error) {
	if len(*c)+len(p) > maxCapture {
		return 0, fmt.Errorf("a case can write at most %d MiB", maxCapture>>20)
	}
	*c = append(*c, p...)
	return len(p), nil
}
