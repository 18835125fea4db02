package repl

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/sources"
)

// table shows rows in columns, under a heading unless that is nil.
func (s *session) table(ifEmpty string, heading []string, rows [][]string) {
	if len(rows) == 0 {
		s.out.result(ifEmpty)
		return
	}
	if heading != nil {
		rows = slices.Insert(rows, 0, heading)
	}
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush()
	s.out.result(strings.TrimSuffix(text.String(), "\n"))
}

func isInternal(name string) bool { return strings.Contains(name, sessionPrefix) }

func (s *session) monitorNames() (names []string) {
	for _, m := range s.held.Monitors {
		names = append(names, m.Name)
	}
	return slices.DeleteFunc(names, isInternal)
}

func (s *session) typeNames() []string { return slices.DeleteFunc(sortedKeys(s.events), isInternal) }

func (s *session) channelNames() []string {
	names := s.channels()
	s.out.locked(func() { names = append(names, sortedKeys(s.out.seen)...) })
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

func (s *session) status(ctx context.Context, _ []string) error {
	n, err := s.backend.status(ctx)
	if err == nil {
		s.out.result(fmt.Sprintf("time %s\nmonitors %d, instances %d, contexts %d, listeners %d, timers %d\n"+
			"events received %d, routed %d; uncaught exceptions %d",
			formatSeconds(n.time), n.monitors, n.instances, n.contexts, n.listeners, n.timers, n.received, n.routed, n.uncaught))
	}
	return err
}

func (s *session) monitors(context.Context, []string) error {
	var rows [][]string
	for _, m := range s.held.Monitors {
		if !isInternal(m.Name) {
			rows = append(rows, []string{m.Name, fmt.Sprint(m.Instances), m.File})
		}
	}
	s.table("no monitor is loaded", []string{"MONITOR", "INSTANCES", "SOURCE"}, rows)
	return nil
}

func (s *session) types(context.Context, []string) error {
	var rows [][]string
	for _, name := range s.typeNames() {
		var fields []string
		for _, f := range s.events[name].Fields {
			fields = append(fields, f.Type+" "+f.Name)
		}
		rows = append(rows, []string{name + "(" + strings.Join(fields, ", ") + ")"})
	}
	s.table("no event type is loaded", nil, rows)
	return nil
}

func (s *session) variables(context.Context, []string) error {
	var rows [][]string
	for _, name := range sortedKeys(s.members) {
		if t := s.members[name].plainType(); t != "" {
			rows = append(rows, []string{t + " " + name})
		}
	}
	s.table("no variable is declared", nil, rows)
	return nil
}

func (s *session) channelsCommand(context.Context, []string) error {
	var rows [][]string
	subscribed := s.channels()
	for _, name := range s.channelNames() {
		use := "output"
		if slices.Contains(subscribed, name) {
			use = "subscribed"
		}
		rows = append(rows, []string{quoted(name), use})
	}
	s.table("no channel has a subscriber or has had output", nil, rows)
	return nil
}

func (s *session) profile(ctx context.Context, args []string) error {
	switch {
	case len(args) == 1 && slices.Contains([]string{api.ProfileOn, api.ProfileOff, api.ProfileReset}, args[0]):
		return s.backend.changeProfile(ctx, args[0])
	case len(args) == 1 && args[0] == "show":
		return s.showProfile(ctx)
	case len(args) != 2 || args[0] != "save":
		return errUsage
	}
	path, format := expandHome(args[1]), api.ProfilePprof
	if ext := sources.Ext(path); ext == sources.SourceExt || ext == sources.EventsExt {
		return fmt.Errorf("%s is a name for EPL or events; try profile.csv or profile.pb.gz", path)
	} else if ext == ".csv" {
		format = api.ProfileCSV
	}
	data, err := s.backend.profile(ctx, format)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path, data, 0o666); err != nil {
		return sources.FileError("write", path, err)
	}
	return nil
}

func (s *session) showProfile(ctx context.Context) error {
	data, err := s.backend.profile(ctx, api.ProfileTotalCSV)
	if err != nil {
		return err
	}
	records, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil {
		return err
	}
	const location, source, cumulative, own = 2, 3, 4, 5
	var rows [][]string
	for _, r := range records[1:] {
		if r[cumulative] != "0" && !strings.Contains(r[location], "::startupAction::") {
			// A location is "monitor:owner.action", and the owner says enough.
			_, action, _ := strings.Cut(r[location], ":")
			rows = append(rows, []string{r[own], r[cumulative], strings.TrimSpace(plain(cmp.Or(action, r[location])) + " " + r[source])})
		}
	}
	s.table("there are no samples; :profile on starts taking them", []string{"TICKS", "CUMULATIVE", "LOCATION"}, rows)
	return nil
}
