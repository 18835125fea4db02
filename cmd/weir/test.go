package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/weir-epl/weir/internal/casetest"
)

type testCommand struct {
	Paths   []string      `arg:"" name:"path" help:"A .txtar case, or a folder of them."`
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
	$ weir test double.txtar`
}

type testReport struct {
	Passed int          `json:"passed"`
	Failed int          `json:"failed"`
	Cases  []caseResult `json:"cases"`
}

type caseResult struct {
	Path    string `json:"path"`
	Passed  bool   `json:"passed"`
	Failure string `json:"failure,omitempty"`
}

func (c *testCommand) Run(ctx context.Context) error {
	var paths []string
	for _, path := range c.Paths {
		found, err := casetest.Find(path)
		if err != nil {
			return err
		}
		paths = append(paths, found...)
	}
	var report testReport
	for _, path := range paths {
		result := c.runCase(ctx, path)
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
	if err := c.printReport(report); err != nil || report.Failed == 0 {
		return err
	}
	return errReported
}

func (c *testCommand) runCase(ctx context.Context, path string) caseResult {
	late := fmt.Errorf("still running after %s; --timeout allows longer", c.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, late)
	defer cancel()
	if err := casetest.Run(ctx, path, casetest.Options{}); err != nil {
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
	return printResult("%d passed, %d failed\n", report.Passed, report.Failed)
}
