package repl

import (
	"maps"
	"slices"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/types"
)

// scope is what the names in an entry can mean.
type scope struct {
	pkg     string
	usings  map[string]string // full names by short name
	members map[string]member

	held   correlator.Inventory // the latest reading
	events map[string]correlator.EventTypeInfo
	short  map[string][]string // the full names of events and aggregates, by short name
}

// member is a variable, action, constant or import that was declared at the prompt.
type member struct {
	from *entry
	part diag.Span // of a variable, its type; otherwise the whole declaration
	// typeName is set for a variable. Its names are rooted, so that it means the same in any package.
	typeName string
	closer   string // what must follow the part
}

const exceptionType = "com.apama.exceptions.Exception"

func (s *scope) qualify(name string) string { return strings.TrimPrefix(s.pkg+"."+name, ".") }

func (s *scope) update(held correlator.Inventory) {
	s.held, s.events, s.short = held, map[string]correlator.EventTypeInfo{}, map[string][]string{}
	names := append([]string{exceptionType, "com.apama.Channel"}, held.Aggregates...)
	for _, t := range held.EventTypes {
		s.events[t.Name], names = t, append(names, t.Name)
	}
	for _, name := range names {
		s.short[types.ShortName(name)] = append(s.short[types.ShortName(name)], name)
	}
}

// resolve returns the full name of a loaded type, or "". Beyond EPL's rules, a short name will do if only one
// type has it.
func (s *scope) resolve(name string) string {
	candidates := s.short[types.ShortName(name)]
	switch {
	case s.usings[name] != "":
		return s.usings[name]
	case slices.Contains(candidates, s.qualify(name)):
		return s.qualify(name)
	case slices.Contains(candidates, name):
		return name
	case len(candidates) == 1 && name == types.ShortName(name):
		return candidates[0]
	}
	return ""
}

// spell writes a type so that it does not depend on the package or the using lines.
func (s *scope) spell(t *ast.Type) string {
	name := t.Name.Name
	if t.Name.Rooted {
		name = "." + name
	} else if full := s.resolve(name); full != "" {
		name = "." + full
	}
	if len(t.Args) == 0 && name != "action" {
		return name
	}
	args := make([]string, len(t.Args))
	for i, arg := range t.Args {
		args[i] = s.spell(arg)
	}
	name += "<" + strings.Join(args, ",") + ">"
	if t.Result != nil {
		name += " returns " + s.spell(t.Result)
	}
	return name
}

// plainType returns a variable's type as the correlator writes it.
func (m member) plainType() string {
	return strings.NewReplacer("<.", "<", ",.", ",", " .", " ").Replace(strings.TrimPrefix(m.typeName, "."))
}

// typeNames returns the names that a variable's type is made of.
func (m member) typeNames() []string {
	return slices.DeleteFunc(tokenPattern.FindAllString(m.typeName, -1), func(t string) bool { return !namePattern.MatchString(t) })
}

// needs returns the members that some names lead to, and all the names on the way. An entry declares only those
// members, so it does not hold on to types that it has no use for.
func needs(names []string, all map[string]member) (needed map[string]member, reached []string) {
	needed = map[string]member{}
	for i := 0; i < len(names); i++ {
		if m, ok := all[names[i]]; ok && needed[names[i]].from == nil {
			if needed[names[i]] = m; m.typeName == "" {
				names = append(names, m.from.names()...)
			}
		}
	}
	return needed, names
}

// usingLines returns those that the names call for.
func (s *scope) usingLines(names []string) string {
	var lines strings.Builder
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if full := s.resolve(name); full != "" && full != name && full != s.qualify(name) {
			lines.WriteString("using " + escaped(full) + "; ")
		}
	}
	return lines.String()
}

func (s *scope) packageLine() string {
	if s.pkg == "" {
		return ""
	}
	return "package " + escaped(s.pkg) + "; "
}

// escaped spells a dotted name so that any part may be a keyword.
func escaped(name string) string { return "#" + strings.ReplaceAll(name, ".", ".#") }

// channels returns those that contexts subscribe to.
func (s *scope) channels() []string {
	var names []string
	for _, c := range s.held.Contexts {
		names = append(names, c.Channels...)
	}
	return names
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
