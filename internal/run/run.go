// Package run takes a program through its input files, on a correlator of its own. It is the body of "weir run"
// and of every test case.
package run

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/doctor"
	"github.com/weir-epl/weir/internal/mapping"
	"github.com/weir-epl/weir/internal/profiling"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/profiler"
)

// session is one run. Until the correlator is closed, its callbacks and the goroutine of Run each keep to their
// own counts in the report.
type session struct {
	options  Options
	plan     *sources.Plan
	engine   *correlator.Correlator
	settings correlator.Config
	release  func() bool    // undoes adopt
	close    func()         // closes the engine
	doctor   *doctor.Doctor // nil unless it is wanted
	clock    clock
	report   Report

	stop           context.CancelCauseFunc
	stdout, stderr *stream
	events         *stream
	writer         *mapping.Writer // of the events
	formatter      formatter
	out            *os.File
	profiles       profiling.Files
	sink           *profiler.Meter
	outlet         *correlator.Port
	progress       *progress
	thread         int
}

// Run handles the plan's steps in order, and lets each settle before the next. Outputs and profiles are
// written however it ends, and the report covers what did run. The error is what stopped it early: a diag.List
// of compile errors, the cause of ctx, or a failure to read or write.
func Run(ctx context.Context, plan *sources.Plan, options Options) (*Report, error) {
	s := &session{options: options, plan: plan, thread: os.Getpid()}
	outer := ctx
	ctx, s.stop = context.WithCancelCause(ctx)
	defer s.stop(nil)
	if err := cmp.Or(options.Input.Check(plan.EventFiles()), s.checkTargets()); err != nil {
		return &s.report, err
	}
	var err error
	if s.clock, err = s.chooseClock(ctx); err != nil {
		return &s.report, err
	}
	s.openConsole()
	s.settings = s.config()
	if options.Configure != nil {
		options.Configure(&s.settings)
	}
	options.History.Configure(&s.settings)
	if options.State == nil {
		s.adopt(ctx, correlator.New(s.settings))
	} else if engine, err := correlator.Restore(s.settings, bytes.NewReader(options.State)); err != nil {
		return &s.report, errors.Join(err, s.closeOutputs())
	} else {
		s.adopt(ctx, engine)
	}

	err = s.execute(ctx)
	s.close()
	s.report.Status = s.engine.Status()
	closing := s.closeOutputs()
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	s.report.ended = err == nil
	err = errors.Join(err, closing)
	s.closeHistory(outer, err)
	return &s.report, err
}

func (s *session) config() correlator.Config {
	o := &s.options
	return correlator.Config{
		Parallel:       o.Parallel,
		SettleEachFile: true,
		RealClock:      s.clock.kind == RealClock,
		StartTime:      s.clock.start,
		Zone:           o.Zone,
		Seed:           o.Seed,
		Print:          s.stdout.writeLine,
		Log:            s.log,
		LogLevel:       min(o.LogLevel.Or(correlator.Info), o.FailOn.Or(correlator.Off)),
		Unoptimised:    o.Unoptimised,
		VerifyBytecode: o.VerifyBytecode,
	}
}

func (s *session) execute(ctx context.Context) error {
	if err := s.compileAhead(); err != nil {
		return err
	}
	if len(s.options.Profiling.Paths()) > 0 || s.options.History != nil { // the sampler needs a thread that neither a context nor the decoder takes
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2))
	}
	if err := s.openOutputs(); err != nil {
		return err
	}
	s.startHistory()
	s.listen()
	for _, step := range s.plan.Steps {
		if err := s.take(ctx, step); err != nil {
			return err
		}
		if err := s.engine.Settle(); err != nil {
			return err
		}
		s.restart(ctx)
		s.doctor.Advance()
	}
	if drive := s.options.Drive; drive != nil {
		return drive(s.engine)
	}
	return s.linger(ctx)
}

func (s *session) take(ctx context.Context, step sources.Step) error {
	if step.Events != nil {
		return s.feed(ctx, step.Events)
	}
	return s.engine.Inject(step.Sources...)
}

// compileAhead finds compile errors before anything has run or a file is overwritten. When the only injection
// comes first and no file is at stake, it does that itself.
func (s *session) compileAhead() error {
	steps := s.plan.Steps
	if len(steps) == 0 {
		return nil
	}
	all, first := s.plan.Sources(), steps[0].Sources
	if len(all) > len(first) {
		if err := s.engine.Check(all...); err != nil {
			return err
		}
	}
	if len(s.targets()) > 0 {
		return s.engine.Check(first...)
	}
	return nil
}
