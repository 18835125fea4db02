package profiler

import (
	"io"

	"github.com/google/pprof/profile"
)

// Counts is a profile of things counted exactly, such as listeners or bytes.
type Counts struct {
	Columns []Column // pprof shows the last unless told otherwise
	Rows    []Count
}

// Column says what one of each row's values counts.
type Column struct{ Name, Unit string }

// Count is one row of Counts.
type Count struct {
	Stack  []Frame // innermost first
	Labels map[string][]string
	Values []int64
}

// WritePprof writes the counts in pprof's gzipped format.
func (c *Counts) WritePprof(w io.Writer) error {
	out := &profile.Profile{Period: 1}
	for _, column := range c.Columns {
		out.PeriodType = &profile.ValueType{Type: column.Name, Unit: column.Unit}
		out.SampleType, out.DefaultSampleType = append(out.SampleType, out.PeriodType), column.Name
	}
	var frames []Frame
	ids := map[Frame]int{}
	for _, row := range c.Rows {
		for _, frame := range row.Stack {
			if _, known := ids[frame]; !known {
				ids[frame], frames = len(frames), append(frames, frame)
			}
		}
	}
	addLocations(out, frames)
	for _, row := range c.Rows {
		sample := &profile.Sample{Value: row.Values, Label: row.Labels}
		for _, frame := range row.Stack {
			sample.Location = append(sample.Location, out.Location[ids[frame]])
		}
		out.Sample = append(out.Sample, sample)
	}
	return out.Write(w)
}
