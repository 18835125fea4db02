package compat

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
)

// request is one row of the table of "engine_management -r".
type request struct {
	// names has the spellings, and arguments the words that follow, with spaces between. Those in brackets can be
	// left out, and are then empty.
	names, arguments string
	parse            func(arguments []string) (step, error)
	// refusal says why weir does not take the request.
	refusal string
}

func requests() []request {
	return slices.Concat([]request{
		{names: "flushAllQueues", arguments: "[COUNT]", parse: flush},
		{names: "cpuProfile profiling", arguments: "on|off|reset|get|gettotal|frequency [HZ]", parse: profile},
		plainRequest("eplMemoryProfileOverview", "", func([]string) step { return printHeap(api.HeapOverview, "") }),
		plainRequest("eplMemoryProfileMonitorDetail", "[MONITOR|all]", func(a []string) step { return printHeap(api.HeapMonitors, a[0]) }),
		plainRequest("eplMemoryProfileMonitorInstanceDetail", "[MONITOR|all]", func(a []string) step { return printHeap(api.HeapInstances, a[0]) }),
		{names: "applicationEventLogging", arguments: "on|off", parse: trace},
		plainRequest("setLogFile", "FILE", func(a []string) step { return setLogFile(a[0]) }),
		plainRequest("reopenLog", "", func([]string) step { return changeLogging(api.LoggingChange{Reopen: true}) }),
		plainRequest("rotateLogs", "", func([]string) step { return changeLogging(api.LoggingChange{Rotate: true}) }),
	}, settingRequests("ApplicationLogLevel", "LEVEL", logLevel()), settingRequests("ApplicationLogFile", "FILE", logFile()), []request{
		{names: "verbosegc", refusal: "weir has no collector for each monitor"},
		{names: "codeCoverage", refusal: `use "weir test --cover"`},
		{names: "toStringQueues toStringAll", refusal: "use engine_inspect"},
		{names: "startInternalClock", refusal: "the clock is chosen at start-up"},
	})
}

func plainRequest(names, arguments string, build func([]string) step) request {
	return request{names: names, arguments: arguments, parse: func(a []string) (step, error) { return build(a), nil }}
}

func settingRequests(name, value string, s logSetting) []request {
	return []request{
		plainRequest("set"+name, value+" [NODE]", func(a []string) step { return s.set(a[1], a[0]) }),
		plainRequest("get"+name, "[NODE]", func(a []string) step { return s.get(a[0]) }),
		plainRequest("unset"+name, "[NODE]", func(a []string) step { return s.unset(a[0]) }),
	}
}

func parseRequest(words []string) (step, error) {
	name, given := words[0], words[1:]
	table := requests()
	at := slices.IndexFunc(table, func(r request) bool { return slices.Contains(strings.Fields(r.names), name) })
	if at < 0 {
		return nil, fmt.Errorf("unknown request %s; the requests are:%s", name, requestHelp(table))
	}
	r := table[at]
	if r.refusal != "" {
		return nil, fmt.Errorf("the request %s is not supported: %s", name, r.refusal)
	}
	arguments := make([]string, len(strings.Fields(r.arguments)))
	copy(arguments, given)
	err := errArguments
	if len(given) <= len(arguments) && !slices.Contains(arguments[:len(arguments)-strings.Count(r.arguments, "[")], "") {
		var s step
		if s, err = r.parse(arguments); err == nil {
			return s, nil
		}
	}
	return nil, fmt.Errorf("%s: %w; the form is %q", strings.Join(words, " "), err, strings.TrimSpace(name+" "+r.arguments))
}

var errArguments = errors.New("wrong arguments")

func requestHelp(table []request) string {
	var help strings.Builder
	for _, r := range table {
		if r.refusal == "" {
			help.WriteString(strings.TrimRight("\n  "+strings.ReplaceAll(r.names, " ", "|")+" "+r.arguments, " "))
		}
	}
	return help.String()
}

func flush(arguments []string) (s step, err error) {
	var f api.Flush
	if arguments[0] != "" {
		f.Count, err = parseInteger(arguments[0], 1, math.MaxInt32)
	}
	return func(ctx context.Context, c *client.Client) error { return c.Flush(ctx, f) }, err
}

func trace(arguments []string) (step, error) {
	on := arguments[0] == "on"
	if !on && arguments[0] != "off" {
		return nil, errArguments
	}
	return changeLogging(api.LoggingChange{Trace: &on}), nil
}

func profile(arguments []string) (step, error) {
	word := arguments[0]
	if arguments[1] != "" {
		if word != api.ProfileFrequency {
			return nil, errArguments
		}
		hertz, err := parseInteger(arguments[1], 1, correlator.MaxProfileFrequency)
		return changeProfile(api.ProfileChange{Action: word, Frequency: hertz}), err
	}
	switch word {
	case api.ProfileOn, api.ProfileOff, api.ProfileReset:
		return changeProfile(api.ProfileChange{Action: word}), nil
	case "get":
		return printProfile(api.ProfileCSV), nil
	case "gettotal":
		return printProfile(api.ProfileTotalCSV), nil
	case api.ProfileFrequency:
		return info(func(i api.Info) any { return i.ProfileFrequency }).print, nil
	}
	return nil, errArguments
}

func changeProfile(change api.ProfileChange) step {
	return func(ctx context.Context, c *client.Client) error { return c.ChangeProfile(ctx, change) }
}

func printHeap(format, monitor string) step {
	if monitor == "all" {
		monitor = ""
	}
	return func(ctx context.Context, c *client.Client) error {
		report, err := c.Heap(ctx, format, monitor)
		if err != nil {
			return err
		}
		return printf("%s", report)
	}
}

func printProfile(format string) step {
	return func(ctx context.Context, c *client.Client) error {
		report, err := c.Profile(ctx, format)
		if err != nil {
			return err
		}
		return printf("%s", report)
	}
}
