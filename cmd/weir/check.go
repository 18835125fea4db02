package main

import (
	"errors"
	"os"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/parser"
)

type checkCommand struct {
	Paths    []string `arg:"" name:"path" help:"A .mon file, or a folder of them."`
	Exclude  []string `sep:"none" placeholder:"GLOB" help:"Skip what matches in folders, such as 'tests' or '*_old.mon'. Repeatable."`
	Syntax   bool     `xor:"depth" help:"Only parse. Each file then stands alone."`
	Bytecode bool     `xor:"depth,format" help:"List the compiled code."`
	JSON     bool     `name:"json" xor:"format" help:"Write the errors to stdout as JSON."`
}

func (*checkCommand) Help() string {
	return `The files are compiled together, as "weir run" would load them. Nothing is printed if all is well.

Examples:

	weir check src/
	weir check --bytecode app.mon`
}

func (c *checkCommand) Run() error {
	plan, err := sources.Load(c.Paths, c.Exclude, os.Stdin)
	if err != nil {
		return err
	}
	if files := plan.EventFiles(); len(files) > 0 {
		return sources.UsageError(files[0].Name + `: only EPL source can be checked; "weir run" reads events`)
	}
	err = c.compile(plan.Sources())
	list, failed := errors.AsType[diag.List](err)
	if !c.JSON || err != nil && !failed {
		return err
	}
	if err := printJSON(newCheckReport(list)); err != nil || !failed {
		return err
	}
	return errReported
}

func (c *checkCommand) compile(files []correlator.Source) error {
	if c.Syntax {
		return parseAll(files)
	}
	engine := correlator.New(correlator.Config{})
	defer engine.Close()
	if !c.Bytecode {
		return engine.Check(files...)
	}
	listing, err := engine.Disassemble(files...)
	if err != nil {
		return err
	}
	return printResult("%s", listing)
}

func parseAll(files []correlator.Source) error {
	var all diag.List
	for _, file := range files {
		_, errs := parser.Parse(file.Name, file.Data)
		all = append(all, errs...)
	}
	if len(all) > 0 {
		return all
	}
	return nil
}

type checkReport struct {
	Errors []checkError `json:"errors"`
}

type checkError struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

func newCheckReport(list diag.List) checkReport {
	report := checkReport{Errors: make([]checkError, len(list))}
	for i, e := range list {
		at := e.Span.Start
		report.Errors[i] = checkError{e.Source.Name, e.Source.Line(at), e.Source.Column(at), e.Message, e.Hint}
	}
	return report
}
