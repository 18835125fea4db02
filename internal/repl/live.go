package repl

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/weir-epl/weir/correlator"
)

// liveEntry is an entry whose monitor is still loaded.
type liveEntry struct {
	*entry
	monitor   string
	announced bool
}

// updateLive forgets the entries that have ended, and announces those that have not.
func (s *session) updateLive() {
	loaded := map[string]bool{}
	for _, m := range s.held.Monitors {
		loaded[m.Name] = true
	}
	s.live = slices.DeleteFunc(s.live, func(l *liveEntry) bool { return !loaded[l.monitor] })
	for _, l := range s.live {
		if !l.announced && l.line == 0 {
			s.out.notice("%s is live; :stop %d ends it", l.file(), l.number)
		}
		l.announced = true
	}
}

func (s *session) liveNumbers() (numbers []string) {
	for _, l := range s.live {
		numbers = append(numbers, strconv.Itoa(l.number))
	}
	return numbers
}

func (s *session) stop(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errUsage
	}
	var monitors []string
	for _, arg := range args {
		count := len(monitors)
		for i, l := range s.live {
			if arg == "all" || arg == strconv.Itoa(l.number) || arg == "last" && i == len(s.live)-1 {
				monitors = append(monitors, l.monitor)
			}
		}
		if len(monitors) == count && arg != "all" {
			return fmt.Errorf("no live entry is called %s; :listeners lists them", arg)
		}
	}
	if len(monitors) == 0 {
		return nil
	}
	return s.backend.delete(ctx, correlator.Deletion{Names: monitors, Kill: true})
}

// maxSummary is how many characters of an entry a list shows.
const maxSummary = 60

func (s *session) listeners(context.Context, []string) error {
	var own, others [][]string
	for _, l := range s.live {
		summary := l.oneLine()
		if characters := []rune(summary); len(characters) > maxSummary {
			summary = string(characters[:maxSummary]) + "..."
		}
		own = append(own, []string{strconv.Itoa(l.number), summary})
	}
	for _, l := range s.held.Listeners {
		if l.Alive > 0 && !isInternal(l.Owner) {
			others = append(others, []string{
				l.Owner, fmt.Sprintf("%s:%d", l.File, l.Line), fmt.Sprint(l.Context), fmt.Sprint(l.Alive), fmt.Sprint(l.Fired),
			})
		}
	}
	if len(own) > 0 || len(others) == 0 {
		s.table("nothing is listening", []string{"ENTRY", "TEXT"}, own)
	}
	if len(others) > 0 {
		s.table("", []string{"OWNER", "SOURCE", "CONTEXT", "ALIVE", "FIRED"}, others)
	}
	return nil
}
