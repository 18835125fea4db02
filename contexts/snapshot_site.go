package contexts

import (
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// Code finds compiled code.
type Code interface {
	// Unit returns the file that declares a type, or nil if none does.
	Unit(*types.Type) *bytecode.Unit
}

// sites is what an Archive has learnt about on and from statements.
type sites struct {
	indexed   map[*bytecode.Unit]bool
	byName    map[siteName]any
	variables map[any]*value.Variables
}

// siteName is how a snapshot names a statement. A stream listener and its query can start at the same place.
type siteName struct {
	owner *types.Type
	word  string
	pos   diag.Pos
}

func nameOfListener(l *bytecode.Listener) siteName { return siteName{l.In.Owner, l.Word, l.Pos} }

func nameOfConsumer(c *bytecode.Consumer) siteName {
	if c.Query != nil {
		return siteName{c.In.Owner, "select", c.Pos}
	}
	return siteName{c.In.Owner, c.Word, c.Pos}
}

func (s *sites) index(unit *bytecode.Unit) {
	if s.indexed == nil {
		s.indexed, s.byName = map[*bytecode.Unit]bool{}, map[siteName]any{}
	}
	if unit == nil || s.indexed[unit] {
		return
	}
	s.indexed[unit] = true
	for _, fn := range unit.Funcs {
		for _, l := range fn.Listeners {
			s.byName[nameOfListener(l)] = l
		}
		for _, c := range fn.Consumers {
			s.byName[nameOfConsumer(c)] = c
		}
	}
}

// codeSite codes a reference to a statement, and at the first the names of the locals that it captures.
func codeSite[T comparable](a *Archive, code T, nameOf func(T) siteName, captured func(T) []types.Field) T {
	code = value.CodeShared(a.Codec, code, func() T {
		var name siteName
		if !a.Restoring() {
			name = nameOf(code)
		}
		name = siteName{a.Type(name.owner), a.Text(name.word), diag.Pos(a.Int(int64(name.pos)))}
		if a.Restoring() {
			a.sites.index(a.Loaded.Unit(name.owner))
			var found bool
			code, found = a.sites.byName[name].(T)
			a.Require(found, "the position of a statement")
		}
		if a.sites.variables == nil {
			a.sites.variables = map[any]*value.Variables{}
		}
		a.sites.variables[code] = a.Variables(captured(code))
		return code
	})
	a.RequireRuns(nameOf(code).owner)
	return code
}

func (a *Archive) onStatement(l *bytecode.Listener) *bytecode.Listener {
	return codeSite(a, l, nameOfListener, func(l *bytecode.Listener) []types.Field { return l.Captured })
}

func (a *Archive) consumer(c *bytecode.Consumer) (*bytecode.Consumer, *value.Variables) {
	c = codeSite(a, c, nameOfConsumer, func(c *bytecode.Consumer) []types.Field { return c.Captured })
	return c, a.sites.variables[c]
}
