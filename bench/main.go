// Command bench times weir beside its peers, checks every result, and reports whether each target is met.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
)

type options struct {
	only        regexp.Regexp
	runs, core  int
	quick, json bool

	// A process that takes one measurement is given these.
	row, contender, built string
}

func main() {
	var o options
	flag.TextVar(&o.only, "only", regexp.MustCompile(""), "run only the rows whose names match this `regexp`, such as '^W1$'")
	flag.IntVar(&o.runs, "runs", 5, "measurements of each contender")
	flag.IntVar(&o.core, "core", 0, "the core that single-core rows are pinned to")
	flag.BoolVar(&o.quick, "quick", false, "one run at small sizes: checks the results, but the figures mean little")
	flag.BoolVar(&o.json, "json", false, "report as JSON")
	flag.StringVar(&o.row, "row", "", "internal: take one measurement of this row")
	flag.StringVar(&o.contender, "contender", "", "internal: the contender to measure")
	flag.StringVar(&o.built, "built", "", "internal: the folder of built programs")
	flag.Parse()
	if o.runs < 1 || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "bench takes only flags, and -runs must be at least 1")
		flag.Usage()
		os.Exit(2)
	}
	if o.quick {
		o.runs = 1
	}
	run := compare
	if o.row != "" {
		run = measureHere
	}
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func compare(o options) error {
	rows := slices.DeleteFunc(allRows(o.quick), func(r row) bool { return !o.only.MatchString(r.name) })
	if len(rows) == 0 {
		return fmt.Errorf("no row matches %q; bench/README.md lists them", &o.only)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	r, err := newRunner(o)
	if err != nil {
		return err
	}
	defer r.close()
	var results []result
	for _, row := range rows {
		fmt.Fprintln(os.Stderr, "measuring", row.name)
		results = append(results, r.measureRow(ctx, row))
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
	}
	write := writeTable
	if o.json {
		write = writeJSON
	}
	if err := write(os.Stdout, r.report(withKernelMean(results))); err != nil {
		return err
	}
	if slices.ContainsFunc(results, result.failed) {
		return errors.New("a measurement failed")
	}
	return nil
}
