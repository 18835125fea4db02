package profiler

import (
	"fmt"
	"io"

	"github.com/google/pprof/profile"
)

// WritePprof writes the busy ticks in pprof's gzipped format, labelled with
// context, monitor and state.
//
// The sample type "ticks" has them all, and adds up to the CSV's Non-Idle
// column. The default type, "cpu", leaves out waiting: it is the CSV's CPU time
// and Plugin columns, in nanoseconds.
func (p *Profile) WritePprof(w io.Writer) error { return p.pprof().Write(w) }

// The comments of a CPU profile.
const (
	rateComment   = "Sampling rate: %.0f Hz achieved, %d Hz requested"
	inputsComment = "Input events: %d"
)

func (p *Profile) pprof() *profile.Profile {
	period := int64(p.period())
	cpu := &profile.ValueType{Type: "cpu", Unit: "nanoseconds"}
	out := &profile.Profile{
		SampleType:        []*profile.ValueType{{Type: "ticks", Unit: "count"}, cpu},
		DefaultSampleType: cpu.Type,
		PeriodType:        cpu,
		Period:            period,
		DurationNanos:     p.ticks * period,
		Comments:          []string{fmt.Sprintf(rateComment, p.AchievedRate(), p.frequency), fmt.Sprintf(inputsComment, p.inputs)},
	}
	addLocations(out, p.frames)
	for _, s := range p.stacks {
		sample := &profile.Sample{Value: []int64{s.ticks, 0}, Label: s.labels()}
		if s.state.usesCPU() {
			sample.Value[1] = s.ticks * period
		}
		for _, id := range s.path.frameIDs() {
			sample.Location = append(sample.Location, out.Location[id])
		}
		out.Sample = append(out.Sample, sample)
	}
	return out
}

// addLocations gives out one location for each frame, at the same index.
func addLocations(out *profile.Profile, frames []Frame) {
	// A mapping that already has its symbols stops pprof from looking for a binary.
	mapping := &profile.Mapping{ID: 1, File: "EPL", HasFunctions: true, HasFilenames: true, HasLineNumbers: true}
	out.Mapping = []*profile.Mapping{mapping}

	functions := map[Frame]*profile.Function{}
	for _, frame := range frames {
		function := functions[frame.action()]
		if function == nil {
			// Given a SystemName, pprof would take a name with "::" for C++ and
			// strip anything in round or angle brackets from it.
			function = &profile.Function{
				ID:        uint64(len(out.Function) + 1),
				Name:      frame.name(),
				Filename:  frame.File,
				StartLine: int64(frame.StartLine),
			}
			functions[frame.action()] = function
			out.Function = append(out.Function, function)
		}
		out.Location = append(out.Location, &profile.Location{
			ID:      uint64(len(out.Location) + 1),
			Mapping: mapping,
			Line:    []profile.Line{{Function: function, Line: int64(frame.Line)}},
		})
	}
}

func (s stack) labels() map[string][]string {
	labels := map[string][]string{"context": {s.contextName}, "state": {s.state.String()}}
	if s.monitor != "" {
		labels["monitor"] = []string{s.monitor}
	}
	return labels
}
