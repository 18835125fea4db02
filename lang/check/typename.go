package check

import (
	"strings"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/types"
)

// namespace is a part of the file in which type names have one meaning: a monitor, or all the rest.
type namespace struct {
	monitor *types.Type // may be nil
	found   map[string]*types.Type
}

func newNamespace(monitor *types.Type) *namespace {
	return &namespace{monitor: monitor, found: map[string]*types.Type{}}
}

func packagePrefix(f *ast.File) string {
	if f.Package == nil {
		return ""
	}
	return f.Package.Name + "."
}

func packageOf(fullName string) string {
	return fullName[:max(0, strings.LastIndexByte(fullName, '.'))]
}

func (c *checker) resolveUsings() {
	first := map[string]*ast.QName{}
	for _, u := range c.file.Usings {
		short := types.ShortName(u.Name)
		if earlier := first[short]; earlier != nil {
			if earlier.Name != u.Name {
				c.errUsingClash(u, earlier)
			}
			continue
		}
		first[short] = u
		if kind, ok := annotationNamed(u.Name); ok && kind.fullName == u.Name {
			continue
		}
		t := c.byFullName(u.Name)
		switch {
		case t == nil:
			c.errUnknownFullName(u, u.Name)
			t = c.invalid
		case t.Kind == types.KindMonitor:
			c.errNotAType(u, t)
			t = c.invalid
		}
		c.usings[short], c.named[t] = t, true
	}
}

func (c *checker) byFullName(name string) *types.Type {
	if t := c.declared[name]; t != nil {
		return t
	}
	if t := types.Predeclared(name); t != nil {
		return t
	}
	if a, ok := builtInAggregates[name]; ok {
		return a.typ
	}
	return c.scope.Lookup(name)
}

// lookupType returns what a name means in the current owner, or nil. A leading dot looks in the root only.
func (c *checker) lookupType(name string) *types.Type {
	space := c.owner.space
	t, known := space.found[name]
	if !known {
		t = c.searchType(name)
		space.found[name] = t
	}
	if t != nil && t.Declaration != nil && t != c.owner.typ && !c.owner.uses[t] {
		c.owner.uses[t], c.named[t] = true, true
		// A monitor is named only for its constants, which are copied, so it stays free to go.
		if t.Kind != types.KindMonitor {
			own := c.owner.typ.Declaration
			own.Uses = append(own.Uses, t)
		}
	}
	return t
}

// searchType tries the monitor, the using lines, the package and the root. A monitor hides nothing.
func (c *checker) searchType(name string) *types.Type {
	if fullName, rooted := strings.CutPrefix(name, "."); rooted {
		return c.byFullName(fullName)
	}
	if t := types.Predeclared(name); t != nil {
		return t
	}
	if m := c.owner.space.monitor; m != nil {
		if t := c.declared[m.Name+"."+name]; t != nil {
			return t
		}
	}
	if t := c.usings[name]; t != nil {
		return t
	}
	near := c.byFullName(packagePrefix(c.file) + name)
	if near == nil || near.Kind == types.KindMonitor {
		if root := c.byFullName(name); root != nil && (near == nil || root.Kind != types.KindMonitor) {
			return root
		}
	}
	return near
}

// namedType resolves a name that must be the type of some values.
func (c *checker) namedType(q *ast.QName) *types.Type {
	name := q.Name
	if q.Rooted {
		name = "." + name
	}
	switch t := c.lookupType(name); {
	case t == nil:
		c.errUnknownType(q)
	case t.Kind == types.KindMonitor || t.Kind == types.KindAggregate:
		c.errNotAType(q, t)
	default:
		return t
	}
	return c.invalid
}

// resolveType relies on the parser to have counted the type arguments.
func (c *checker) resolveType(w *ast.Type) *types.Type {
	word := w.Name.Name
	if len(w.Args) == 0 && word != "action" {
		return c.namedType(w.Name)
	}
	args, valid := make([]*types.Type, len(w.Args)), true
	for i, a := range w.Args {
		args[i] = c.resolveType(a)
		valid = valid && args[i] != c.invalid
	}
	var result *types.Type
	if w.Result != nil {
		result = c.resolveType(w.Result)
	}
	switch {
	case !valid || result == c.invalid:
	case word == "action":
		return types.ActionOf(args, result)
	case word == "sequence":
		return types.SequenceOf(args[0])
	case word == "stream":
		return types.StreamOf(args[0])
	case word == "dictionary":
		c.requireKey(w.Args[0], args[0])
		return types.DictionaryOf(args[0], args[1])
	case args[0].CanBeEmpty():
		c.errOptionalOf(w, args[0])
	default:
		return types.OptionalOf(args[0])
	}
	return c.invalid
}

type writtenKey struct {
	at  ast.Node
	typ *types.Type
}

func (c *checker) requireKey(n ast.Node, key *types.Type) {
	if !c.fieldsKnown {
		c.waitingKeys = append(c.waitingKeys, writtenKey{n, key})
	} else if !key.Comparable() {
		c.errKeyType(n, key)
	}
}
