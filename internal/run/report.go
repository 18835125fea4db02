package run

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/doctor"
)

// Report is what happened in a run, apart from its output.
type Report struct {
	// Status is the correlator's at the end.
	Status correlator.Status
	// Diagnosis is set if Options.Doctor is, and the run has started.
	Diagnosis *doctor.Diagnosis
	// BadLines counts the input lines that were reported and skipped.
	BadLines int64
	// FailingLogs counts the log statements at the level of --fail-on or worse.
	FailingLogs int64

	ended    bool     // it was not stopped early
	internal tally    // output that only contexts heard, by channel
	prompts  tally    // by file
	untimed  tally    // input without the time field, by type
	files    []string // notices about single files
}

// Failure says why a run that came to its end has failed, or is nil.
func (r *Report) Failure() error {
	var causes []string
	if r.BadLines > 0 {
		causes = append(causes, Count(r.BadLines, "bad input line"))
	}
	if r.Status.Uncaught > 0 {
		causes = append(causes, Count(r.Status.Uncaught, "uncaught exception"))
	}
	if r.FailingLogs > 0 {
		causes = append(causes, Count(r.FailingLogs, "log message")+" at or above the level of --fail-on")
	}
	if len(causes) == 0 {
		return nil
	}
	return fmt.Errorf("the run had %s", strings.Join(causes, " and "))
}

// Notices counts what would otherwise go unseen, and says what helps.
func (r *Report) Notices() []string {
	notices := slices.Clone(r.files)
	add := func(n int64, noun, rest string) {
		if n > 0 {
			notices = append(notices, Count(n, noun)+" "+rest)
		}
	}
	unheard := tally(r.Status.Unheard)
	add(r.prompts.total(), "prompt line", "of engine_receive skipped ("+r.prompts.String()+")")
	add(r.untimed.total(), "input event", "had no field for --time-field, and left the clock where it was ("+r.untimed.String()+")")
	add(r.internal.total(), "event", "stayed on internal channels ("+r.internal.String()+
		"); --channel NAME or --all-channels shows them")
	add(unheard.total(), "input event", "went to channels without a subscriber ("+unheard.String()+
		"); call monitor.subscribe, or use --ignore-channels")
	add(r.Status.Dropped, "event", "went to contexts without a monitor instance; spawn to a context before sending to it")
	if r.ended {
		add(int64(r.Status.Timers), "timer", "still pending; --linger DURATION lets the clock run on")
	}
	return notices
}

// Count returns a number with its noun, as in "1 timer" and "2 timers".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// tally counts by name.
type tally map[string]int64

const (
	// maxTallied bounds a tally, since a program can make up a channel for every event.
	maxTallied = 1000
	// maxListed is how many names a notice gives.
	maxListed = 5
)

func (t *tally) add(name string) { t.addMany(name, 1) }

func (t *tally) merge(other tally) {
	for name, n := range other {
		t.addMany(name, n)
	}
}

func (t *tally) addMany(name string, n int64) {
	if *t == nil {
		*t = tally{}
	}
	if len(*t) >= maxTallied && (*t)[name] == 0 {
		name = correlator.OtherChannels
	}
	(*t)[name] += n
}

func (t tally) total() (sum int64) {
	for _, n := range t {
		sum += n
	}
	return sum
}

// String lists the largest counts.
func (t tally) String() string {
	names := slices.SortedFunc(maps.Keys(t), func(a, b string) int {
		return cmp.Or(cmp.Compare(t[b], t[a]), cmp.Compare(a, b))
	})
	var items []string
	for i, name := range names {
		if i == maxListed {
			items = append(items, "...")
			break
		}
		items = append(items, fmt.Sprintf("%.200q: %d", name, t[name]))
	}
	return strings.Join(items, ", ")
}
