package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/weir-epl/weir/internal/dataprofile"
	"github.com/weir-epl/weir/internal/graphview"
	"github.com/weir-epl/weir/internal/history"
)

// shownRows is how much of the log and of the profile Show prints.
const shownRows = 10

// page is text in sections, each with its own columns.
type page struct {
	text    strings.Builder
	columns *tabwriter.Writer
}

func newPage() *page {
	p := &page{}
	p.columns = tabwriter.NewWriter(&p.text, 0, 0, 2, ' ', 0)
	return p
}

// row keeps users' text from moving the cursor.
func (p *page) row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = strings.Map(func(r rune) rune {
			if unicode.IsPrint(r) {
				return r
			}
			return ' '
		}, fmt.Sprint(cell))
	}
	_, _ = fmt.Fprintln(p.columns, strings.TrimRight(strings.Join(texts, "\t"), "\t")) // a Builder cannot fail
}

func (p *page) section(format string, args ...any) {
	p.row()
	p.row(fmt.Sprintf(format, args...))
}

func (p *page) String() string {
	_ = p.columns.Flush()
	return p.text.String()
}

func local(t time.Time) string              { return t.Local().Format(time.DateTime) }
func rounded(d time.Duration) time.Duration { return d.Round(time.Millisecond) }

// List lays out runs for a terminal.
func List(runs []history.Run) string {
	p := newPage()
	p.row("RUN", "NAME", "STARTED", "TOOK", "OUTCOME", "EVENTS IN", "PARENT")
	for _, r := range runs {
		p.row(r.ID, r.Name, local(r.Start), rounded(r.Duration()), r.Outcome, r.Latest.Received, parent(&r))
	}
	return p.String()
}

func parent(r *history.Run) string {
	if r.Parent == nil {
		return ""
	}
	return r.Parent.Relation + " of " + r.Parent.ID
}

// Show lays out a run for a terminal.
func (r *Record) Show() string {
	p, run := newPage(), &r.Run
	var parameters []string
	for _, name := range slices.Sorted(maps.Keys(run.Parameters)) {
		parameters = append(parameters, name+"="+run.Parameters[name])
	}
	for _, fact := range [][2]string{
		{"Run", run.ID}, {"Name", run.Name}, {"Outcome", run.Outcome}, {"Error", run.Error}, {"Parent", parent(run)},
		{"Children", strings.Join(r.Children, ", ")}, {"Started", local(run.Start)}, {"Took", rounded(run.Duration()).String()},
		{"Process", fmt.Sprintf("%d on %s, weir %s", run.PID, run.Host, run.Weir)}, {"Arguments", strings.Join(run.Arguments, " ")},
		{"Parameters", strings.Join(parameters, " ")}, {"Properties", strings.Join(run.Properties, ", ")},
		{"Events", fmt.Sprintf("%d in, %d routed, %d out", run.Latest.Received, run.Latest.Routed, run.Latest.Delivered)},
	} {
		if fact[1] != "" {
			p.row(fact[0], fact[1])
		}
	}
	p.section("Sources")
	for _, s := range run.Sources {
		p.row(s.Name, "sha256:"+s.SHA256)
	}
	if r.Graph != nil {
		p.section("Graph")
		_ = p.columns.Flush()
		p.text.WriteString(graphview.Tree(r.Graph, false))
	}
	r.showProfile(p)
	for _, set := range r.sets() {
		showSet(p, &set)
	}
	if r.Data != nil && r.Data.EventsLeftOut > 0 {
		p.section("Events left out of the data profile: %d", r.Data.EventsLeftOut)
	}
	if last := r.Log[max(len(r.Log)-shownRows, 0):]; len(last) > 0 {
		p.section("Log (the last %d of %d)", len(last), int64(len(r.Log))+run.LogLinesLeftOut)
		for _, line := range last {
			p.row(local(line.At), line.Level, strings.TrimSpace(line.Monitor+" "+line.Text))
		}
	}
	return p.String()
}

func (r *Record) showProfile(p *page) {
	times := map[history.Frame]time.Duration{}
	for _, stack := range cmp.Or(r.Profile, &history.Profile{}).Stacks {
		if len(stack.Frames) > 0 {
			at := slices.IndexFunc(stack.Frames, func(f history.Frame) bool { return f.File != "" })
			times[stack.Frames[max(at, 0)]] += stack.Time
		}
	}
	frames := slices.SortedFunc(maps.Keys(times), func(a, b history.Frame) int {
		return cmp.Or(cmp.Compare(times[b], times[a]), cmp.Compare(a.Name, b.Name), a.Line-b.Line)
	})
	for i, f := range frames[:min(len(frames), shownRows)] {
		if i == 0 {
			p.section("Where the time went")
		}
		if f.File == "" {
			p.row(rounded(times[f]), f.Name)
		} else {
			p.row(rounded(times[f]), f.Name, fmt.Sprintf("%s:%d", f.File, f.Line))
		}
	}
}

func showSet(p *page, set *dataprofile.Set) {
	p.section("Data: %s from %s, count %d", set.Type, set.Node, set.Count)
	for i, f := range set.Fields {
		if i == 0 {
			p.row("FIELD", "MISSING", "MIN", "MAX", "LENGTH", "DISTINCT", "P01 P25 P50 P75 P99")
		}
		var lengths, distinct, quantiles string
		if l := f.Lengths; l != nil {
			lengths = fmt.Sprintf("%d to %d, mean %.3g", l.Min, l.Max, l.Mean)
		}
		if d := f.Distinct; d != nil {
			distinct = fmt.Sprintf("%d ±%.1f%%", d.Count, 100*d.Error)
		}
		if q := f.Quantiles; q != nil {
			if quantiles = fmt.Sprintf("%.8g %.8g %.8g %.8g %.8g", q.P01, q.P25, q.P50, q.P75, q.P99); q.RankError > 0 {
				quantiles += fmt.Sprintf(" (from a sample of %d, rank ±%.1f%%)", q.Sample, 100*q.RankError)
			}
		}
		p.row(f.Name, f.Missing, fmt.Sprintf("%.40s", valueOf(f.Min)), fmt.Sprintf("%.40s", valueOf(f.Max)), lengths, distinct, quantiles)
	}
	if set.FieldsLeftOut > 0 {
		p.row(fmt.Sprintf("fields left out: %d", set.FieldsLeftOut))
	}
	samples := [][]string{set.First, set.Last, set.Random}
	if int64(len(set.First)) == set.Count { // the others would repeat it
		samples = samples[:1]
	}
	for i, events := range samples {
		for _, event := range events {
			p.row([]string{"first:  ", "last:   ", "random: "}[i] + event)
		}
	}
}

func valueOf(e *dataprofile.Extreme) string { return cmp.Or(e, &dataprofile.Extreme{}).Value }
