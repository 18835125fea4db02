package repl

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/diag"
)

// commandInfo describes a :command.
type commandInfo struct {
	name, arguments, help string
	run                   func(ctx context.Context, args []string) error
	// offers lists what can complete an argument that starts this way. It may be nil.
	offers func(start string) []string
}

// errUsage makes the session show how a command is called.
var errUsage = errors.New("usage")

func (s *session) commands() []commandInfo {
	words := func(list ...string) func(string) []string { return func(string) []string { return list } }
	return []commandInfo{
		{"help", "", "Show this list.", s.help, nil},
		{"load", "PATH...", "Inject .mon files, or send .evt files.", s.loadCommand, fileNames},
		{"delete", "[--force] [--kill] NAME...", "Unload monitors and types.", s.deleteCommand, func(string) []string {
			return slices.Concat(s.monitorNames(), s.typeNames(), []string{"--force", "--kill"})
		}},
		{"time", "[SECONDS]", "Show the time, or move the clock to it.", s.timeCommand, nil},
		{"advance", "DURATION", "Move the clock on, such as by 5 or 1m30s.", s.advance, nil},
		{"status", "", "Show the correlator's counts.", s.status, nil},
		{"listeners", "", "List live entries and other listeners.", s.listeners, nil},
		{"stop", "N...|last|all", "End live entries.", s.stop, func(string) []string { return append(s.liveNumbers(), "last", "all") }},
		{"monitors", "", "List the monitors.", s.monitors, nil},
		{"types", "", "List the event types and their fields.", s.types, nil},
		{"vars", "", "List the variables declared here.", s.variables, nil},
		{"channels", "", "List the channels in use.", s.channelsCommand, nil},
		{"watch", "[CHANNEL...|--all|--none]", "Choose which output events are shown.", s.watch,
			func(string) []string { return append(s.channelNames(), "--all", "--none") }},
		{"trace", "on|off", "Show each match, route, send and spawn.", s.trace, words("on", "off")},
		{"profile", "on|off|reset|show|save FILE", "Find where the time goes.",
			s.profile, words("on", "off", "reset", "show", "save")},
		{"quit", "", "Leave. So does Ctrl-D.", func(context.Context, []string) error { return errQuit }, nil},
	}
}

// findCommand accepts any start of a name that only one command has.
func (s *session) findCommand(name string) (commandInfo, error) {
	var found []commandInfo
	var all, matching []string
	for _, c := range s.commands() {
		if all = append(all, ":"+c.name); strings.HasPrefix(c.name, name) {
			found, matching = append(found, c), append(matching, ":"+c.name)
		}
	}
	switch near := diag.Nearest(":"+name, all); {
	case len(found) == 1, name == "":
		return found[0], nil
	case len(found) > 1:
		return commandInfo{}, fmt.Errorf(":%s could be %s", name, strings.Join(matching, " or "))
	case near != "":
		return commandInfo{}, fmt.Errorf("there is no command :%s; did you mean %s?", name, near)
	}
	return commandInfo{}, fmt.Errorf("there is no command :%s; :help lists them", name)
}

// argumentPattern matches a word, or in double quotes any text.
var argumentPattern = regexp.MustCompile(`"([^"]*)"|(\S+)`)

func (s *session) command(ctx context.Context, line string) error {
	var args []string
	for _, arg := range argumentPattern.FindAllStringSubmatch(line, -1) {
		args = append(args, arg[1]+arg[2])
	}
	c, err := s.findCommand(strings.TrimPrefix(args[0], ":"))
	if err != nil {
		return err
	}
	if err = s.refresh(ctx); err != nil {
		return err
	}
	if err = errUsage; c.arguments != "" || len(args) == 1 {
		err = c.run(ctx, args[1:])
	}
	if errors.Is(err, errUsage) {
		return fmt.Errorf("usage: %s", strings.TrimSpace(":"+c.name+" "+c.arguments))
	} else if err != nil {
		return err
	}
	return s.refresh(ctx)
}

func (s *session) help(context.Context, []string) error {
	s.table("", []string{"TYPE THIS", "TO"}, [][]string{
		{`event Tick { string name; float price; }`, "inject a definition"},
		{`Tick("A", 3)   "prices",Tick(name, 2.0 * p)`, "send an event"},
		{`on all Tick() as t { print t.name; }`, "start a listener"},
		{`float p := 2.5;   p * p`, "declare a variable; show a value"},
	})
	var rows [][]string
	for _, c := range s.commands() {
		rows = append(rows, []string{":" + c.name + " " + c.arguments, c.help})
	}
	s.out.result("")
	s.table("", nil, rows)
	return nil
}

func (s *session) loadCommand(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return errUsage
	}
	for i, path := range paths {
		paths[i] = expandHome(path)
	}
	err := s.load(ctx, paths)
	if hasDiagnostics(err) {
		return compileError(err.Error())
	}
	return err
}

func (s *session) deleteCommand(ctx context.Context, args []string) error {
	var d correlator.Deletion
	for _, arg := range args {
		switch {
		case arg == "--force":
			d.Force = true
		case arg == "--kill":
			d.Kill = true
		case strings.HasPrefix(arg, "-"):
			return errUsage
		default:
			d.Names = append(d.Names, s.fullName(arg))
		}
	}
	if len(d.Names) == 0 {
		return errUsage
	}
	if err := s.backend.delete(ctx, d); err != nil || d.Kill {
		return err
	}
	return s.backend.settle(ctx)
}

// fullName finds a monitor of the current package, or a type, by the name that an entry would use.
func (s *session) fullName(name string) string {
	monitors := s.monitorNames()
	if slices.Contains(monitors, s.qualify(name)) {
		return s.qualify(name)
	}
	if full := s.resolve(name); full != "" && !slices.Contains(monitors, name) {
		return full
	}
	return name
}

func formatSeconds(seconds float64) string { return strconv.FormatFloat(seconds, 'f', -1, 64) }

func (s *session) timeCommand(ctx context.Context, args []string) error {
	if len(args) == 0 {
		now, err := s.backend.status(ctx)
		if err == nil {
			s.out.result(formatSeconds(now.time))
		}
		return err
	}
	to, err := strconv.ParseFloat(args[0], 64)
	if err != nil || len(args) > 1 {
		return errUsage
	}
	return s.moveClock(ctx, to)
}

func (s *session) advance(ctx context.Context, args []string) error {
	if len(args) != 1 {
		return errUsage
	}
	seconds, err := strconv.ParseFloat(args[0], 64)
	if err != nil {
		duration, err := time.ParseDuration(args[0])
		if err != nil {
			return errUsage
		}
		seconds = duration.Seconds()
	}
	now, err := s.backend.status(ctx)
	if err != nil {
		return err
	}
	return s.moveClock(ctx, now.time+seconds)
}

func (s *session) moveClock(ctx context.Context, to float64) error {
	return s.sendLine(ctx, "&TIME("+formatSeconds(to)+")")
}

func (s *session) watch(_ context.Context, args []string) error {
	w := watch{channels: args}
	if slices.Contains(args, "--all") || slices.Contains(args, "--none") {
		if len(args) > 1 {
			return errUsage
		}
		w = watch{all: args[0] == "--all", none: args[0] == "--none"}
	}
	s.out.locked(func() { s.out.watch = w })
	return nil
}

func (s *session) trace(ctx context.Context, args []string) error {
	if len(args) != 1 || args[0] != "on" && args[0] != "off" {
		return errUsage
	}
	s.tracing = args[0] == "on"
	return s.backend.trace(ctx, s.tracing)
}
