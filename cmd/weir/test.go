package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/casetest"
	"github.com/weir-epl/weir/internal/sources"
)

type testCommand struct {
	Paths   []string      `arg:"" name:"path" help:"A .txtar case, a folder of them, or a .mon file to load in every case."`
	Cover   bool          `help:"Report the EPL lines that ran, and those that did not."`
	LCOV    string        `name:"lcov" placeholder:"FILE" help:"Also write the coverage of the named .mon files in LCOV format. Implies --cover."`
	Timeout time.Duration `default:"1m" help:"Fail a case that runs longer than this."`
	JSON    bool          `name:"json" help:"Write the results as JSON."`
	Verbose bool          `short:"v" help:"Also list the cases that pass."`
}

func (*testCommand) Help() string {
	return `A case is a text file in sections. Those named *.mon and *.evt are run in order, on the external clock and in
UTC. A "flags" section adds flags of "weir run". The sections "stdout" (what is printed), "output" (events),
"log" (as "LEVEL message") and "errors" (compile errors) are compared if they are there.

Example:

	$ cat double.txtar
	-- app.mon --
	event N { integer n; }
	monitor Double {
	    action onload() { on all N() as e { send N(e.n * 2) to "out"; } }
	}
	-- in.evt --
	N(21)
	-- output --
	"out",N(42)
	$ weir test double.txtar
	$ weir test --cover src/*.mon tests`
}

type testReport struct {
	Passed   int                     `json:"passed"`
	Failed   int                     `json:"failed"`
	Cases    []caseResult            `json:"cases"`
	Coverage []casetest.FileCoverage `json:"coverage,omitempty"`
}

type caseResult struct {
	Path    string `json:"path"`
	Passed  bool   `json:"passed"`
	Failure string `json:"failure,omitempty"`
}

func (c *testCommand) Run(ctx context.Context) error {
	paths, program, err := c.load()
	if err != nil {
		return err
	}
	options := casetest.Options{Program: program}
	if c.Cover || c.LCOV != "" {
		options.Coverage = &casetest.Coverage{}
	}
	var report testReport
	for _, path := range paths {
		result := c.runCase(ctx, path, options)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if report.Cases = append(report.Cases, result); result.Passed {
			report.Passed++
		} else {
			report.Failed++
		}
		if err := c.printCase(result); err != nil {
			return err
		}
	}
	if options.Coverage != nil {
		report.Coverage = options.Coverage.Files()
	}
	if err := errors.Join(c.printReport(report), c.writeLCOV(report)); err != nil || report.Failed == 0 {
		return err
	}
	return errReported
}

// load finds the cases, and reads the sources that they all share.
func (c *testCommand) load() (cases []string, program []correlator.Source, err error) {
	var shared []string
	for _, path := range c.Paths {
		if sources.Ext(path) == sources.SourceExt {
			shared = append(shared, path)
			continue
		}
		found, err := casetest.Find(path)
		if err != nil {
			return nil, nil, err
		}
		cases = append(cases, found...)
	}
	switch target := sources.Ext(c.LCOV); {
	case len(cases) == 0:
		return nil, nil, sources.UsageError("there are only sources; also name a .txtar case, or a folder of them")
	case c.LCOV != "" && len(shared) == 0:
		return nil, nil, sources.UsageError("--lcov reports on .mon files; name them beside the cases")
	case target == sources.SourceExt || target == casetest.Ext:
		return nil, nil, sources.UsageError(c.LCOV + " is a name for a source or a case; give --lcov another file")
	}
	plan, err := sources.Load(shared, nil, nil)
	if err != nil {
		return nil, nil, err
	}
	return cases, plan.Sources(), nil
}

func (c *testCommand) writeLCOV(report testReport) error {
	if c.LCOV == "" {
		return nil
	}
	if err := os.WriteFile(c.LCOV, casetest.LCOV(report.Coverage), 0o666); err != nil { //nolint:gosec // the umask applies
		return sources.FileError("write", c.LCOV, err)
	}
	return nil
}

func (c *testCommand) runCase(ctx context.Context, path string, options casetest.Options) caseResult {
	late := fmt.Errorf("still running after %s; --timeout allows longer", c.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, late)
	defer cancel()
	if err := casetest.Run(ctx, path, options); err != nil {
		return caseResult{Path: path, Failure: err.Error()}
	}
	return caseResult{Path: path, Passed: true}
}

func (c *testCommand) printCase(result caseResult) error {
	switch {
	case c.JSON:
	case !result.Passed:
		return printResult("FAIL %s\n    %s\n", result.Path, strings.ReplaceAll(result.Failure, "\n", "\n    "))
	case c.Verbose:
		return printResult("ok   %s\n", result.Path)
	}
	return nil
}

func (c *testCommand) printReport(report testReport) error {
	if c.JSON {
		return printJSON(report)
	}
	var coverage []byte
	if c.Cover || c.LCOV != "" {
		coverage = casetest.Summary(report.Coverage)
	}
	return printResult("%s%d passed, %d failed\n", coverage, report.Passed, report.Failed)
}
