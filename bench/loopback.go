package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/weir-epl/weir/bench/workload"
	"github.com/weir-epl/weir/correlator"
)

// The load of the latency row.
const (
	eventsPerSecond = 100_000
	latencySpan     = 5 * time.Second
)

func loopbackRow() row {
	const fromFile = "weir run"
	needs := []tool{weirCommand()}
	return row{
		name: "serve/send", unit: eventRate,
		contenders: []contender{{"weir send", needs, loopbackRate()}, {fromFile, needs, eventFileRate}},
		targets:    []target{{fromFile, 0.5}},
	}
}

func dataRow() row {
	const without = "without"
	needs := []tool{weirCommand()}
	return row{
		name: "serve/data", unit: eventRate,
		contenders: []contender{{"--data", needs, loopbackRate("--data", "data")}, {without, needs, loopbackRate()}},
		targets:    []target{{without, 0.25}},
	}
}

func latencyRow() row {
	return row{
		name: "serve/latency", unit: milliseconds,
		contenders: []contender{{weir, []tool{weirCommand()}, loopbackLatency}},
		targets:    []target{{"", 1}},
	}
}

// served is a "weir serve" with a "weir receive" of all its output.
type served struct {
	env
	flags     []string // of the server
	port      string
	output    *bufio.Reader
	processes []*exec.Cmd
}

// withServer calls measure once the sources are loaded and the receiver has subscribed.
func (e env) withServer(sources []correlator.Source, measure func(*served) (sample, error), flags ...string) (sample, error) {
	s := &served{env: e, flags: flags}
	defer func() {
		if s.processes != nil && s.client("stop").Run() == nil {
			for _, process := range s.processes {
				_ = process.Wait()
			}
		}
		for _, process := range s.processes {
			_ = process.Process.Kill()
		}
	}()
	if err := s.start(sources); err != nil {
		return sample{}, err
	}
	return measure(s)
}

func (s *served) client(args ...string) *exec.Cmd { return s.weir(append(args, "--port", s.port)...) }

func (s *served) spawn(cmd *exec.Cmd) error {
	err := cmd.Start()
	if err == nil {
		s.processes = append(s.processes, cmd)
	}
	return err
}

func (s *served) start(sources []correlator.Source) error {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	s.port = strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
	args := append([]string{"serve"}, s.flags...)
	for _, source := range sources {
		args, err = append(args, source.Name), errors.Join(err, writeFile(s.scratch, source.Name, source.Data))
	}
	if err := errors.Join(err, free.Close(), s.spawn(s.client(args...))); err != nil {
		return err
	}
	if _, err := output(s.client("status", "--wait", "10s")); err != nil {
		return err
	}
	receiver := s.client("receive")
	stdout, errOut := receiver.StdoutPipe()
	stderr, errErr := receiver.StderrPipe()
	if err := errors.Join(errOut, errErr, s.spawn(receiver)); err != nil {
		return err
	}
	s.output = bufio.NewReaderSize(stdout, 64<<10)
	_, err = bufio.NewReader(stderr).ReadString('\n') // the notice that it has subscribed
	return err
}

func loopbackRate(flags ...string) func(env) (sample, error) {
	return func(e env) (sample, error) { return sendRate(e, flags) }
}

func sendRate(e env, flags []string) (sample, error) {
	w, steps := workload.Named("W1"), e.size(fileTicks)
	in := w.Input()
	if err := writeFile(e.scratch, "input.evt", w1Events(in, steps)); err != nil {
		return sample{}, err
	}
	return e.withServer(w.Sources(), func(s *served) (sample, error) {
		runtime.GC() // or this process might be collecting meanwhile
		start := time.Now()
		if _, err := output(s.client("send", "input.evt")); err != nil {
			return sample{}, err
		}
		line, err := s.output.ReadBytes('\n')
		if err != nil {
			return sample{}, err
		}
		return rate(steps, time.Since(start)), checkTally(line, w.Expected(in, steps))
	}, flags...)
}

func loopbackLatency(e env) (sample, error) {
	return e.withServer(workload.Sources("echo"), func(s *served) (sample, error) {
		sender := s.client("send")
		input, err := sender.StdinPipe()
		if err := errors.Join(err, s.spawn(sender)); err != nil {
			return sample{}, err
		}
		defer func() { _ = input.Close() }()
		// One event goes round first, so that the sender's start is not timed.
		if _, err := timeEchoes(input, s.output, 1); err != nil {
			return sample{}, err
		}
		delays, err := timeEchoes(input, s.output, int(e.span(latencySpan).Seconds()*eventsPerSecond))
		if err != nil {
			return sample{}, err
		}
		slices.Sort(delays)
		return inMilliseconds(delays[len(delays)*99/100], nil)
	})
}

// appendNumbered appends a tick whose volume is its number.
func appendNumbered(text []byte, n int) []byte {
	return append(strconv.AppendInt(append(text, `Tick("S1",1.5,`...), int64(n), 10), ")\n"...)
}

// timeEchoes writes ticks at a steady rate, and returns how long each took to come back.
func timeEchoes(input io.Writer, echoes *bufio.Reader, count int) ([]time.Duration, error) {
	sent, delays := make([]time.Duration, count), make([]time.Duration, count)
	runtime.GC() // or this process might be collecting meanwhile
	start, written := time.Now(), make(chan error, 1)
	go func() { written <- writeSteadily(input, start, sent) }()
	var want []byte
	for n := range delays {
		line, err := echoes.ReadSlice('\n')
		if err != nil {
			return nil, err
		}
		delays[n] = time.Since(start)
		if want = appendNumbered(append(want[:0], `"echo",`...), n); !slices.Equal(line, want) {
			return nil, fmt.Errorf("wrong result: got %q in place of %q", line, want)
		}
	}
	if err := <-written; err != nil {
		return nil, err
	}
	for n := range delays {
		delays[n] -= sent[n]
	}
	return delays, nil
}

// writeSteadily writes the ticks that are due each time it wakes, and notes when.
func writeSteadily(input io.Writer, start time.Time, sent []time.Duration) error {
	var burst []byte
	for n := 0; n < len(sent); time.Sleep(time.Millisecond) {
		now := time.Since(start)
		for burst = burst[:0]; n < len(sent) && n <= int(now.Seconds()*eventsPerSecond); n++ {
			burst, sent[n] = appendNumbered(burst, n), now
		}
		if _, err := input.Write(burst); err != nil {
			return err
		}
	}
	return nil
}
