package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
)

// runner starts a process for each measurement, so that none inherits another's heap.
type runner struct {
	options
	self   string
	canPin bool
	// prepared holds the outcome of preparing each tool.
	prepared map[string]error
}

func newRunner(o options) (*runner, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if o.built, err = os.MkdirTemp("", "weir-bench"); err != nil {
		return nil, err
	}
	_, err = exec.LookPath("taskset")
	return &runner{options: o, self: self, canPin: err == nil, prepared: map[string]error{}}, nil
}

func (r *runner) close() {
	if err := os.RemoveAll(r.built); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

// measureRow has the contenders take turns, so that a change in the machine's speed falls on all alike.
func (r *runner) measureRow(ctx context.Context, row row) result {
	samples := make([][]sample, len(row.contenders))
	errs := make([]error, len(row.contenders))
	for range r.runs {
		for i, c := range row.contenders {
			if errs[i] == nil {
				var s sample
				s, errs[i] = r.measure(ctx, row, c)
				samples[i] = append(samples[i], s)
			}
		}
	}
	figures := make([]figure, len(row.contenders))
	for i, c := range row.contenders {
		figures[i] = summarise(c.name, samples[i], errs[i])
	}
	return judge(row, figures)
}

func (r *runner) measure(ctx context.Context, row row, c contender) (s sample, err error) {
	if err := r.prepare(ctx, c.needs); err != nil {
		return s, err
	}
	args := []string{r.self, "-row", row.name, "-contender", c.name, "-built", r.built, "-quick=" + strconv.FormatBool(r.quick)}
	if row.oneCore && r.canPin {
		args = append([]string{"taskset", "-c", strconv.Itoa(r.core)}, args...)
	}
	out, err := output(exec.CommandContext(ctx, args[0], args[1:]...))
	if err != nil {
		return s, err
	}
	err = json.Unmarshal(out, &s)
	return s, err
}

func (r *runner) prepare(ctx context.Context, tools []tool) error {
	for _, t := range tools {
		if _, done := r.prepared[t.name]; !done {
			r.prepared[t.name] = t.prepare(ctx, r.built)
		}
		if err := r.prepared[t.name]; err != nil {
			return err
		}
	}
	return nil
}

// measureHere is the other side of runner.measure.
func measureHere(o options) error {
	for _, row := range allRows(o.quick) {
		for _, c := range row.contenders {
			if row.name != o.row || c.name != o.contender {
				continue
			}
			scratch, err := os.MkdirTemp(o.built, "scratch")
			if err != nil {
				return err
			}
			s, err := c.measure(env{quick: o.quick, built: o.built, scratch: scratch})
			if err := errors.Join(err, os.RemoveAll(scratch)); err != nil {
				return err
			}
			return json.NewEncoder(os.Stdout).Encode(s)
		}
	}
	return fmt.Errorf("no row %q has a contender %q", o.row, o.contender)
}
