package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weir-epl/weir/bench/workload"
)

//go:embed esper/Harness.java
var harnessSource string

const (
	esperClasspath = "ESPER_CLASSPATH"
	// esperWarmUp allows for a JIT compiler that shares the one core. After four seconds W3 is far from full speed.
	esperWarmUp = 10 * time.Second
	// steadyFlags keep the first touch of the heap's pages out of the timed part.
	steadyFlags = "-Xms4g -Xmx4g -XX:+AlwaysPreTouch -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages"
	startFlags  = "-XX:TieredStopAtLevel=1"
)

// esperTools compiles the harness beforehand, so that the start row does not charge Esper for javac.
func esperTools() []tool {
	classpath := tool{esperClasspath, func(context.Context, string) error {
		if os.Getenv(esperClasspath) == "" {
			return fmt.Errorf("%w: %s is not set", errAbsent, esperClasspath)
		}
		return nil
	}}
	harness := tool{esper, func(ctx context.Context, built string) error {
		const name = "Harness.java"
		if err := writeFile(built, name, []byte(harnessSource)); err != nil {
			return err
		}
		_, err := output(exec.CommandContext(ctx, "javac", "-cp", os.Getenv(esperClasspath), "-d", built, filepath.Join(built, name)))
		return err
	}}
	return []tool{classpath, installed("javac"), installed("java"), harness}
}

func (e env) harness(flags string, args ...string) *exec.Cmd {
	classpath := e.built + string(os.PathListSeparator) + os.Getenv(esperClasspath)
	return exec.Command("java", slices.Concat(strings.Fields(flags), []string{"-cp", classpath, "harness.Harness"}, args)...)
}

// harnessResult is the line that the harness prints.
type harnessResult struct {
	workload.Tally
	// Steps counts the warm-up too.
	Steps int
	Value float64
}

// runHarness gives the harness the same input that weir has, on stdin.
func (e env) runHarness(in *workload.Input, args ...string) (r harnessResult, err error) {
	var stdin bytes.Buffer
	sizes := []int32{int32(len(in.Symbols)), int32(len(in.FillAges))}
	for _, part := range []any{sizes, in.Rows, in.FillStart, in.FillAges} {
		if err := binary.Write(&stdin, binary.BigEndian, part); err != nil {
			return r, err
		}
	}
	cmd := e.harness(steadyFlags, args...)
	cmd.Stdin = &stdin
	out, err := output(cmd)
	if err != nil {
		return r, err
	}
	err = json.Unmarshal(out, &r)
	return r, err
}

func esperThroughput(e env, w workload.Workload) (sample, error) {
	millis := func(full time.Duration) string { return strconv.FormatInt(e.span(full).Milliseconds(), 10) }
	in := w.Input()
	r, err := e.runHarness(in, w.Name, millis(esperWarmUp), millis(timedRun))
	if err != nil {
		return sample{}, err
	}
	return sample{Value: r.Value}, r.Check(w.Expected(in, r.Steps))
}

func esperHeap(e env) (sample, error) {
	orders := e.size(heldOrders)
	r, err := e.runHarness(workload.Named("W3").Input(), "heap", strconv.Itoa(orders))
	if err != nil {
		return sample{}, err
	}
	return sample{Value: r.Value}, r.Check(workload.Tally{Timeouts: int64(orders)})
}

func esperStart(e env) (sample, error) {
	line, elapsed, err := firstLine(e.harness(startFlags, "start"))
	if err != nil {
		return sample{}, err
	}
	var r harnessResult
	if err := json.Unmarshal(line, &r); err != nil {
		return sample{}, err
	}
	return inMilliseconds(elapsed, r.Check(startTally()))
}
