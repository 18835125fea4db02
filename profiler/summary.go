package profiler

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/google/pprof/profile"
)

// Summary is the processor time of a CPU profile, by action. Times are in nanoseconds.
type Summary struct {
	Elapsed time.Duration `json:"elapsed"`
	CPU     time.Duration `json:"cpu"`
	Inputs  int64         `json:"inputEvents"`
	Rows    []SummaryRow  `json:"rows"` // the greatest own time first
}

// SummaryRow is an action, a method or an activity of the engine.
type SummaryRow struct {
	Name string `json:"name"`
	// File and Line are where most of the own time went. For a method, that is a line that calls it.
	File       string        `json:"file,omitempty"`
	Line       int           `json:"line,omitempty"`
	Own        time.Duration `json:"own"`
	Cumulative time.Duration `json:"cumulative"`
}

var errNotCPUProfile = errors.New("it is not a CPU profile in pprof's format")

// ReadSummary reads what WritePprof wrote.
func ReadSummary(r io.Reader) (*Summary, error) {
	p, err := profile.Parse(r)
	if err != nil || len(p.SampleType) == 0 || p.SampleType[len(p.SampleType)-1].Type != "cpu" {
		return nil, errNotCPUProfile
	}
	return summarise(p), nil
}

// Summary adds up the processor time over all contexts.
func (p *Profile) Summary() *Summary { return summarise(p.pprof()) }

type sourceLine struct {
	file string
	line int
}

type summaryRow struct {
	SummaryRow
	byLine     map[sourceLine]time.Duration
	lastSample *profile.Sample // so that a recursive action counts once
}

func summarise(p *profile.Profile) *Summary {
	s := &Summary{Elapsed: time.Duration(p.DurationNanos), Rows: []SummaryRow{}}
	for _, comment := range p.Comments {
		_, _ = fmt.Sscanf(comment, inputsComment, &s.Inputs) // the other comments do not match
	}
	rows := map[string]*summaryRow{}
	for _, sample := range p.Sample {
		spent := time.Duration(sample.Value[len(sample.Value)-1])
		if spent <= 0 {
			continue
		}
		s.CPU += spent
		var lines []profile.Line
		for _, location := range sample.Location {
			lines = append(lines, location.Line...)
		}
		for depth, line := range lines {
			name := line.Function.Name
			if rows[name] == nil {
				rows[name] = &summaryRow{SummaryRow: SummaryRow{Name: name}, byLine: map[sourceLine]time.Duration{}}
			}
			rows[name].add(sample, lines[depth:], depth == 0, spent)
		}
	}
	for _, r := range rows {
		s.Rows = append(s.Rows, r.SummaryRow)
	}
	slices.SortFunc(s.Rows, func(a, b SummaryRow) int {
		return cmp.Or(cmp.Compare(b.Own, a.Own), cmp.Compare(b.Cumulative, a.Cumulative), cmp.Compare(a.Name, b.Name))
	})
	return s
}

// add charges a sample to the row of the first of the lines.
func (r *summaryRow) add(sample *profile.Sample, lines []profile.Line, innermost bool, spent time.Duration) {
	if r.lastSample != sample {
		r.lastSample = sample
		r.Cumulative += spent
	}
	var at sourceLine
	if i := slices.IndexFunc(lines, func(l profile.Line) bool { return l.Function.Filename != "" }); i >= 0 {
		at = sourceLine{lines[i].Function.Filename, int(lines[i].Line)}
	}
	if innermost {
		r.Own += spent
		r.byLine[at] += spent
	}
	if r.File == "" || r.byLine[at] > r.byLine[sourceLine{r.File, r.Line}] {
		r.File, r.Line = at.file, at.line
	}
}

// Table lays out at most limit rows for a terminal.
func (s *Summary) Table(limit int) string {
	if s.CPU == 0 {
		return fmt.Sprintf("No processor time in %s of profiling.\n", rounded(s.Elapsed))
	}
	heading := fmt.Sprintf("%s of processor time in %s, for %d input events", rounded(s.CPU), rounded(s.Elapsed), s.Inputs)
	if s.Inputs > 0 {
		heading += fmt.Sprintf(" (%s each)", rounded(s.CPU/time.Duration(s.Inputs)))
	}
	share := func(d time.Duration) float64 { return 100 * float64(d) / float64(s.CPU) }
	return layOut(heading, "OWN\tOWN%\tCUM\tCUM%\tNAME\tHOTTEST LINE", s.Rows, limit, func(r SummaryRow) string {
		return fmt.Sprintf("%s\t%.1f%%\t%s\t%.1f%%\t%s\t%s",
			rounded(r.Own), share(r.Own), rounded(r.Cumulative), share(r.Cumulative), r.Name, position(r.File, r.Line))
	})
}

// rounded keeps three digits.
func rounded(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d.Abs()/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}

func layOut[R any](heading, columns string, rows []R, limit int, cells func(R) string) string {
	var padded, text strings.Builder
	aligned := tabwriter.NewWriter(&padded, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(aligned, columns) // a Builder never fails
	for _, r := range rows[:min(limit, len(rows))] {
		_, _ = fmt.Fprintln(aligned, cells(r))
	}
	_ = aligned.Flush()
	text.WriteString(heading + "\n\n")
	for line := range strings.Lines(padded.String()) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	if len(rows) > limit {
		fmt.Fprintf(&text, "and %d more\n", len(rows)-limit)
	}
	return text.String()
}

// Diff compares the own times of two profiles, in nanoseconds for each input event. If either profile had no
// input, it compares their totals.
type Diff struct {
	PerEvent bool      `json:"perEvent"`
	Total    DiffRow   `json:"total"`
	Rows     []DiffRow `json:"rows"` // the greatest change first
}

// DiffRow is one name in both profiles. File and Line are from the one in which it took longer.
type DiffRow struct {
	Name   string  `json:"name"`
	File   string  `json:"file,omitempty"`
	Line   int     `json:"line,omitempty"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

func (r DiffRow) size() float64 { return max(r.After-r.Before, r.Before-r.After) }

// Compare matches the rows of two profiles by name.
func Compare(before, after *Summary) *Diff {
	d := &Diff{PerEvent: before.Inputs > 0 && after.Inputs > 0}
	cost := func(s *Summary, spent time.Duration) float64 {
		if d.PerEvent {
			return float64(spent) / float64(s.Inputs)
		}
		return float64(spent)
	}
	d.Total = DiffRow{Name: "(total)", Before: cost(before, before.CPU), After: cost(after, after.CPU)}
	rows := map[string]DiffRow{}
	for _, r := range before.Rows {
		rows[r.Name] = DiffRow{Name: r.Name, File: r.File, Line: r.Line, Before: cost(before, r.Own)}
	}
	for _, r := range after.Rows {
		row := rows[r.Name]
		if row.After = cost(after, r.Own); row.After >= row.Before {
			row.Name, row.File, row.Line = r.Name, r.File, r.Line
		}
		rows[r.Name] = row
	}
	maps.DeleteFunc(rows, func(_ string, r DiffRow) bool { return r.Before+r.After == 0 })
	d.Rows = slices.AppendSeq([]DiffRow{}, maps.Values(rows))
	slices.SortFunc(d.Rows, func(a, b DiffRow) int { return cmp.Or(cmp.Compare(b.size(), a.size()), cmp.Compare(a.Name, b.Name)) })
	return d
}

// Table lays out the total and at most limit rows for a terminal.
func (d *Diff) Table(limit int) string {
	heading := "Own time for each input event"
	if !d.PerEvent {
		heading = "Own time in all, since a profile has no input events"
	}
	rows := append([]DiffRow{d.Total}, d.Rows...)
	return layOut(heading, "BEFORE\tAFTER\tCHANGE\tNAME\tHOTTEST LINE", rows, min(limit, len(d.Rows))+1, func(r DiffRow) string {
		change := "new"
		if r.Before > 0 {
			change = fmt.Sprintf("%+.1f%%", 100*(r.After-r.Before)/r.Before)
		}
		return fmt.Sprintf("%s\t%s\t%s\t%s\t%s", nanoseconds(r.Before), nanoseconds(r.After), change, r.Name, position(r.File, r.Line))
	})
}

func nanoseconds(n float64) string {
	if n < 100 {
		return fmt.Sprintf("%.1fns", n)
	}
	return rounded(time.Duration(n)).String()
}
