package repl

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/lang/types"
)

const indentation = "    "

// partialName matches the dotted name, perhaps empty, that a line ends with.
var partialName = regexp.MustCompile(`[\w$.]*$`)

// complete returns how much of a line stays, and what can follow that. earlier holds the entry's previous lines.
func (s *session) complete(earlier, line string) (head string, completions []string) {
	if strings.TrimSpace(line) == "" { // which also keeps pasted code as it was
		return line, []string{indentation}
	}
	e := &entry{}
	for part := range strings.SplitSeq(earlier+line, "\n") {
		e.addLine(part)
	}
	var start string
	switch last := e.token(len(e.tokens) - 1); {
	case e.kind() == command:
		start, completions = s.completeCommand(strings.TrimLeft(line, " "))
	case strings.HasPrefix(last, `"`) && (len(last) == 1 || !strings.HasSuffix(last, `"`)) && strings.HasSuffix(line, last):
		start = last
		for _, name := range s.channelNames() {
			completions = append(completions, quoted(name))
		}
	default:
		start = partialName.FindString(line)
		completions = s.completeName(e, start)
	}
	completions = slices.DeleteFunc(completions, func(c string) bool { return !strings.HasPrefix(c, start) })
	slices.Sort(completions)
	return strings.TrimSuffix(line, start), slices.Compact(completions)
}

func (s *session) completeCommand(line string) (start string, completions []string) {
	name, arguments, hasArguments := strings.Cut(line, " ")
	if !hasArguments {
		for _, c := range s.commands() {
			completions = append(completions, ":"+c.name+" ")
		}
		return name, completions
	}
	start = arguments[strings.LastIndexByte(arguments, ' ')+1:]
	if strings.Count(arguments, `"`)%2 == 1 {
		start = arguments[strings.LastIndexByte(arguments, '"'):]
	}
	if c, err := s.findCommand(strings.TrimPrefix(name, ":")); err == nil && c.offers != nil {
		completions = c.offers(start)
	}
	return start, completions
}

// fileNames offers folders, sources and event files. A name with a space needs the quote that start opens.
func fileNames(start string) (names []string) {
	path, inQuotes := strings.CutPrefix(start, `"`)
	folder, base := filepath.Split(path)
	files, _ := os.ReadDir(filepath.Clean(expandHome(folder)))
	for _, file := range files {
		name, end := folder+file.Name(), ""
		if inQuotes {
			name, end = `"`+name, `"`
		}
		switch ext := sources.Ext(file.Name()); {
		case strings.HasPrefix(file.Name(), ".") && base == "":
		case file.IsDir():
			names = append(names, name+string(filepath.Separator))
		case ext == sources.SourceExt, ext == sources.EventsExt:
			names = append(names, name+end)
		}
	}
	return names
}

// expandHome does for "~/" what a shell would.
func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

func (s *session) completeName(e *entry, start string) []string {
	if dot := strings.LastIndexByte(start, '.'); dot > 0 {
		if typeName := s.typeOfPath(e, strings.Split(start[:dot], ".")); typeName != "" {
			names := s.partsOf(typeName)
			for i := range names {
				names[i] = start[:dot+1] + names[i]
			}
			return names
		}
	}
	if fields := s.templateFields(e, start); slices.ContainsFunc(fields, func(f string) bool { return strings.HasPrefix(f, start) }) {
		return fields
	}
	names := slices.Concat(s.typeNames(), sortedKeys(s.members), sortedKeys(s.usings))
	for _, full := range s.typeNames() {
		if short := types.ShortName(full); s.resolve(short) != "" {
			names = append(names, short)
		}
	}
	if e.token(0) == "monitor" && len(e.tokens) <= 2 {
		for _, full := range s.monitorNames() {
			names = append(names, types.ShortName(full))
		}
	}
	return names
}

// templateFields returns the fields of the event whose brackets the entry ends in, where one can be named.
func (s *session) templateFields(e *entry, start string) (names []string) {
	previous := len(e.tokens) - 1
	if start != "" {
		previous--
	}
	if len(e.open) == 0 || e.token(previous) != "(" && e.token(previous) != "," {
		return nil
	}
	opener := slices.Index(e.tokens, e.open[len(e.open)-1])
	if !slices.ContainsFunc(e.tokens[:opener], func(t token) bool { return t.text == "on" || t.text == "all" }) {
		return nil
	}
	for _, f := range s.events[s.resolve(e.token(opener-1))].Fields {
		names = append(names, f.Name)
	}
	return names
}

// typeOfPath returns the type of a variable or of a field within it, or "".
func (s *session) typeOfPath(e *entry, path []string) string {
	typeName := s.typeOfLocal(e, path[0])
	if typeName == "" {
		typeName = s.members[path[0]].plainType()
	}
	for _, name := range path[1:] {
		fields := s.events[typeName].Fields
		typeName = ""
		for _, f := range fields {
			if f.Name == name {
				typeName = f.Type
			}
		}
	}
	return typeName
}

// typeOfLocal looks in an unfinished entry for "T(...) as name", "name in all T" or "T name".
func (s *session) typeOfLocal(e *entry, name string) string {
	for i := len(e.tokens) - 1; i >= 0; i-- {
		if e.token(i) != name {
			continue
		}
		at := i - 1
		if e.token(i+1) == "in" && e.token(i+2) == "all" {
			at = i + 3
		} else if e.token(at) == "as" || e.token(at) == ":" {
			for depth := 0; at > 0 && (depth > 0 || at >= i-2); at-- {
				depth += map[string]int{")": 1, "(": -1}[e.token(at)]
			}
		}
		if full := s.resolve(e.token(at)); full != "" {
			return full
		}
	}
	return ""
}

// partsOf returns an event's fields, or a built-in type's methods.
func (s *session) partsOf(typeName string) (names []string) {
	if event, ok := s.events[typeName]; ok {
		for _, f := range event.Fields {
			names = append(names, f.Name)
		}
		return names
	}
	// Only the names of the methods matter, so any event can stand for those that the type holds.
	standIn := types.Declare(types.KindEvent, "E", &types.Declaration{})
	t, err := types.ParseName(typeName, func(string) *types.Type { return standIn })
	if err != nil {
		return nil
	}
	for _, a := range t.AllActions() {
		if !a.Static {
			names = append(names, a.Name+"(")
		}
	}
	return names
}
