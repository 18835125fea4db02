package correlator

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/lang/check"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/parser"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/compile"
	"github.com/weir-epl/weir/vm/value"
)

// origin is all that it takes to compile a file again with the same meaning, whatever has been deleted or replaced
// since. It lasts as long as any type that the file declares.
type origin struct {
	number   int64 // a file comes after those that it uses
	source   *diag.Source
	found    map[string]*types.Type        // what its names meant outside it
	layouts  map[*types.Type][]types.Field // the shared globals that its monitors joined
	declared map[string]*types.Type
	unit     *bytecode.Unit
}

func originOf(t *types.Type) *origin { return t.Declaration.Origin.(*origin) }

// byInjection orders declared types, oldest first.
func byInjection(a, b *types.Type) int {
	return cmp.Or(cmp.Compare(originOf(a).number, originOf(b).number), cmp.Compare(a.Serial, b.Serial))
}

// notingScope notes what a file finds.
type notingScope struct {
	check.Scope
	*origin
}

func (s notingScope) Lookup(name string) *types.Type {
	t := s.Scope.Lookup(name)
	if t != nil {
		s.found[name] = t
	}
	return t
}

func newOrigin(source *diag.Source) *origin {
	return &origin{source: source, found: map[string]*types.Type{}, layouts: map[*types.Type][]types.Field{}}
}

// adopt makes the origin that of a checked file's types, before its shared globals are arranged.
func (o *origin) adopt(c *Correlator, checked *ir.Unit) {
	o.number, o.declared = c.lastFile.Add(1), map[string]*types.Type{}
	declare := func(t *types.Type) { o.declared[t.Name], t.Declaration.Origin = t, o }
	for _, t := range checked.Types {
		declare(t)
	}
	for _, m := range checked.Monitors {
		declare(m.Type)
		if c.groups.of(m.Type) == nil {
			continue
		}
		name := m.Type.Fields[0].Type
		if layout := c.groups.layout(name); len(layout) > 0 {
			o.layouts[name] = layout
		}
	}
}

// savedScope is the scope that a file had when it was injected.
type savedScope struct {
	c     *Correlator
	found map[string]*types.Type
}

func (s savedScope) Lookup(name string) *types.Type   { return s.found[name] }
func (s savedScope) Names() []string                  { return nil }
func (s savedScope) Plugin(name string) *types.Plugin { return s.c.plugin(name) }

// Declared implements value.Linker.
func (a *archive) Declared(t *types.Type) *types.Type {
	var o *origin
	if !a.Restoring() {
		o = originOf(t)
	}
	o = value.CodeShared(a.Codec, o, func() *origin { return a.origin(o) })
	t = o.declared[a.Text(t.Name)]
	a.Require(t != nil, "the name of a type")
	return t
}

func (a *archive) declaredType(t *types.Type) *types.Type {
	t = a.Type(t)
	a.Require(t.Declaration != nil, "a declared type")
	return t
}

func (a *archive) origin(o *origin) *origin {
	if a.Restoring() {
		o = newOrigin(&diag.Source{})
	}
	number, name, text := a.Int(o.number), a.Text(o.source.Name), a.Text(o.source.Text)
	found := value.CodeList(a.Codec, slices.SortedFunc(maps.Values(o.found), byInjection), a.declaredType)
	layouts := value.CodeMap(a.Codec, o.layouts, a.declaredType, a.Fields)
	if !a.Restoring() {
		return o
	}
	for _, t := range found {
		o.found[t.Name] = t
	}
	c := a.c
	for name, fields := range layouts {
		c.groups.by(name).fields = fields
	}
	file, errs := parser.Parse(name, []byte(text))
	var checked *ir.Unit
	if len(errs) == 0 {
		checked, errs = check.File(file, savedScope{c, o.found})
	}
	if len(errs) == 0 {
		last := max(c.lastFile.Load(), number)
		o.adopt(c, checked)
		o.source, o.number = file.Source, number
		c.lastFile.Store(last)
		errs = c.groups.arrange(checked)
	}
	if len(errs) == 0 {
		o.unit, errs = compile.Unit(checked, compile.Options{Plain: c.config.Unoptimised})
	}
	if len(errs) > 0 {
		a.Check(fmt.Errorf("its copy of %s does not compile:\n%w", name, errs))
	}
	if c.config.VerifyBytecode {
		a.Check(o.unit.Verify())
	}
	if c.config.Loaded != nil {
		c.config.Loaded(name, text)
	}
	c.catalog.add(&bytecode.Unit{Funcs: o.unit.Funcs}) // for its completed templates
	return o
}

func (a *archive) catalog() {
	k := &a.c.catalog
	k.mu.RLock()
	loaded := slices.SortedFunc(maps.Values(k.types), byInjection)
	k.mu.RUnlock()
	value.CodeList(a.Codec, loaded, func(t *types.Type) *types.Type {
		if t = a.declaredType(t); !a.Restoring() {
			return t
		}
		a.Require(k.lookup(t.Name) == nil, "the list of loaded types")
		monitors := originOf(t).unit.Monitors
		if i := slices.IndexFunc(monitors, func(m *bytecode.Monitor) bool { return m.Type == t }); i >= 0 {
			k.add(&bytecode.Unit{Monitors: monitors[i : i+1]})
		} else {
			k.add(&bytecode.Unit{Types: []*types.Type{t}})
		}
		return t
	})
}

// groupNames codes which types name groups of shared globals.
func (a *archive) groupNames() []*types.Type {
	all := &a.c.groups
	all.mu.Lock()
	names := slices.DeleteFunc(slices.Collect(maps.Keys(all.named)), a.c.catalog.gone)
	all.mu.Unlock()
	if a.persistentOnly {
		names = nil
	}
	return value.CodeList(a.Codec, names, a.declaredType)
}

// layouts codes the groups' present layouts. It comes last, since restoring a file puts back an earlier one.
func (a *archive) layouts(names []*types.Type) {
	all := &a.c.groups
	layouts := make([][]types.Field, len(names))
	for i, name := range names {
		layouts[i] = a.Fields(all.layout(name))
	}
	for i := 0; a.Restoring() && i < len(names); i++ {
		all.by(names[i]).fields = layouts[i]
	}
}

func (all *groups) layout(name *types.Type) []types.Field {
	g := all.by(name)
	all.mu.Lock()
	defer all.mu.Unlock()
	return g.fields
}

// Unit implements contexts.Loaded, as do Monitor and Keeps.
func (a *archive) Unit(t *types.Type) *bytecode.Unit {
	if t.Declaration == nil {
		return nil
	}
	return originOf(t).unit
}

func (a *archive) Monitor(t *types.Type) *contexts.Monitor {
	if m := a.c.catalog.monitor(t.Name); m != nil && m.Code.Type == t {
		return m
	}
	return nil
}

func (a *archive) Keeps(m *contexts.Monitor) bool {
	return !a.persistentOnly || m.Code.Type.Declaration.Persistent
}
