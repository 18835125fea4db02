package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/weir-epl/weir/bench/workload"
	"github.com/weir-epl/weir/correlator"
)

// fileTicks is the number of ticks in an input file.
const fileTicks = 5_000_000

func eventFileRow() row {
	return row{
		name: "run/evt", unit: eventRate,
		contenders: []contender{{weir, []tool{weirCommand()}, eventFileRate}, {"quamina", nil, quaminaRate}},
		targets:    []target{{"quamina", 2}},
	}
}

// namedFileRow is W1 from a format whose values go by name. Its ticks have no _type, like quamina's.
func namedFileRow(format, header, tick string) row {
	measure := func(e env) (sample, error) {
		w, steps := workload.Named("W1"), e.size(fileTicks)
		in := w.Input()
		files := append(w.Sources(), correlator.Source{Name: "watches.evt", Data: w1Watches(in)},
			correlator.Source{Name: "ticks." + format, Data: appendTicks([]byte(header), tick, in, steps)})
		cmd, err := e.weirRun(files, []byte(w1Report), "--type", "Tick")
		if err != nil {
			return sample{}, err
		}
		return tallyRate(cmd, steps, w.Expected(in, steps))
	}
	return row{
		name: "run/" + format, unit: eventRate,
		contenders: []contender{{weir, []tool{weirCommand()}, measure}, {"quamina", nil, quaminaRate}},
		targets:    []target{{"quamina", 1}},
	}
}

func jsonRow() row { return namedFileRow("jsonl", "", jsonTick) }
func csvRow() row  { return namedFileRow("csv", "symbol,price,volume\n", "%s,%.2f,%d\n") }

func echoRow() row {
	const w1 = "weir, W1"
	needs := []tool{weirCommand()}
	return row{
		name: "run/echo", unit: eventRate,
		contenders: []contender{{"weir, echo", needs, echoRate}, {w1, needs, eventFileRate}},
		targets:    []target{{w1, 0.5}},
	}
}

func startRow() row {
	return row{
		name: "start", unit: milliseconds, oneCore: true,
		contenders: []contender{{weir, []tool{weirCommand()}, weirStart}, {esper, esperTools(), esperStart}},
		targets:    []target{{esper, 25}},
	}
}

// weirRun writes the sources and the event text to the scratch folder, and returns a "weir run" of them.
func (e env) weirRun(sources []correlator.Source, events []byte, flags ...string) (*exec.Cmd, error) {
	args := append([]string{"run"}, flags...)
	for _, file := range append(sources, correlator.Source{Name: "input.evt", Data: events}) {
		if err := writeFile(e.scratch, file.Name, file.Data); err != nil {
			return nil, err
		}
		args = append(args, file.Name)
	}
	return e.weir(args...), nil
}

// appendTicks appends a line for each step, from a format that takes the symbol, price and volume.
func appendTicks(text []byte, format string, in *workload.Input, steps int) []byte {
	for i := range steps {
		row := in.Row(i)
		text = fmt.Appendf(text, format, in.Symbols[row.Symbol], row.Price, row.Volume)
	}
	return text
}

const (
	eventTextTick = "Tick(%q,%.2f,%d)\n"
	jsonTick      = `{"symbol":%q,"price":%.2f,"volume":%d}` + "\n"
	w1Report      = "Report()\n"
)

// w1Events returns all of W1 as event text: its listeners, its ticks and the request for its result.
func w1Events(in *workload.Input, steps int) []byte {
	return append(appendTicks(w1Watches(in), eventTextTick, in, steps), w1Report...)
}

func w1Watches(in *workload.Input) (text []byte) {
	for _, symbol := range in.Symbols {
		text = fmt.Appendf(text, "Watch(%q)\n", symbol)
	}
	return text
}

// checkTally checks the line that "weir run" prints in answer to a Report.
func checkTally(line []byte, want workload.Tally) error {
	var got workload.Tally
	if _, err := fmt.Sscanf(string(line), `"tally",Tally(%d,%d,%g)`, &got.Count, &got.Timeouts, &got.Sum); err != nil {
		return fmt.Errorf("weir printed %q, not a tally: %w", line, err)
	}
	return got.Check(want)
}

// timedOutput times a command from start to exit.
func timedOutput(cmd *exec.Cmd) ([]byte, time.Duration, error) {
	runtime.GC() // or this process might be collecting meanwhile
	start := time.Now()
	out, err := output(cmd)
	return out, time.Since(start), err
}

func eventFileRate(e env) (sample, error) {
	w, steps := workload.Named("W1"), e.size(fileTicks)
	in := w.Input()
	cmd, err := e.weirRun(w.Sources(), w1Events(in, steps))
	if err != nil {
		return sample{}, err
	}
	return tallyRate(cmd, steps, w.Expected(in, steps))
}

func tallyRate(cmd *exec.Cmd, steps int, want workload.Tally) (sample, error) {
	out, elapsed, err := timedOutput(cmd)
	if err != nil {
		return sample{}, err
	}
	return rate(steps, elapsed), checkTally(out, want)
}

func echoRate(e env) (sample, error) {
	const echoed = "output.evt"
	in, steps := workload.Named("W1").Input(), e.size(fileTicks)
	cmd, err := e.weirRun(workload.Sources("echo"), appendTicks(nil, eventTextTick, in, steps), "--out", echoed)
	if err != nil {
		return sample{}, err
	}
	_, elapsed, err := timedOutput(cmd)
	if err != nil {
		return sample{}, err
	}
	got, err := os.ReadFile(filepath.Join(e.scratch, echoed))
	want := appendTicks(nil, `"echo",Tick(%q,%g,%d)`+"\n", in, steps)
	want = bytes.ReplaceAll(want, []byte(",0."), []byte(",.")) // EPL writes no zero before the point
	if err == nil && !bytes.Equal(got, want) {
		err = errors.New("wrong result: the output file differs from the input")
	}
	return rate(steps, elapsed), err
}

// firstLine returns a command's first line of output, and the time from its start to that line.
func firstLine(cmd *exec.Cmd) ([]byte, time.Duration, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, 0, err
	}
	runtime.GC() // or this process might be collecting meanwhile
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, 0, err
	}
	line, err := bufio.NewReader(stdout).ReadBytes('\n')
	elapsed := time.Since(start)
	if err := errors.Join(err, cmd.Wait()); err != nil {
		return nil, 0, fmt.Errorf("%w\n%s", err, &stderr)
	}
	return line, elapsed, nil
}

// startTally is the result of the start row: W1 with one listener and one tick, as the Esper harness also has it.
func startTally() workload.Tally { return workload.Tally{Count: 1, Sum: 1.5} }

func weirStart(e env) (sample, error) {
	cmd, err := e.weirRun(workload.Named("W1").Sources(), []byte("Watch(\"A\")\nTick(\"A\",1.5,1)\nReport()\n"))
	if err != nil {
		return sample{}, err
	}
	line, elapsed, err := firstLine(cmd)
	if err != nil {
		return sample{}, err
	}
	return inMilliseconds(elapsed, checkTally(line, startTally()))
}
