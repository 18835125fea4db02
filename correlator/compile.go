package correlator

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/check"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/parser"
	"github.com/weir-epl/weir/stdlib"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/compile"
)

// Source is the content of one EPL file. Its name appears in errors, stack traces and profiles.
type Source struct {
	Name string
	Data []byte
	// Library names types or monitors of the standard library to load with it, whether it uses them or not.
	Library []string
}

// Check reports what Inject would find wrong with the sources, and loads nothing.
func (c *Correlator) Check(sources ...Source) error {
	_, err := c.compile(sources)
	return err
}

// Disassemble is like Check, but also lists the bytecode.
func (c *Correlator) Disassemble(sources ...Source) (string, error) {
	units, err := c.compile(sources)
	var listings []string
	for _, unit := range units {
		if slices.ContainsFunc(sources, func(s Source) bool { return s.Name == unit.Source.Name }) {
			listings = append(listings, unit.Disassemble())
		}
	}
	return strings.Join(listings, "\n"), err
}

func (c *Correlator) compile(sources []Source) ([]*bytecode.Unit, error) {
	files, err := parse(sources)
	if err != nil {
		return nil, err
	}
	return c.build(files, nil)
}

// parsed is the files of one injection.
type parsed struct {
	files    []*ast.File
	errors   map[*ast.File]diag.List // slips that leave the tree whole
	declared map[string]bool         // the full names that they define
	library  []string
}

func parse(sources []Source) (*parsed, error) {
	p := &parsed{errors: map[*ast.File]diag.List{}, declared: map[string]bool{}}
	var all diag.List
	incomplete := false
	files, errorsOf := parseEach(sources)
	for i, s := range sources {
		file, errs := files[i], errorsOf[i]
		all, incomplete = append(all, errs...), incomplete || file.Incomplete
		p.library = append(p.library, s.Library...)
		names := declaredNames(file)
		if len(errs) == 0 && len(names) > 0 && !slices.ContainsFunc(names, outsideLibrary) {
			// A project's copy of one of the vendor's files, which would need the vendor's plug-ins.
			p.library = append(p.library, names...)
			continue
		}
		p.files, p.errors[file] = append(p.files, file), errs
		for _, name := range names {
			p.declared[name] = true
		}
	}
	if incomplete { // names are missing, so checking would mislead
		return nil, all
	}
	return p, nil
}

// parseEach parses on every core, if there is enough to repay a parser for each.
func parseEach(sources []Source) ([]*ast.File, []diag.List) {
	const filesForEachCore = 16
	files, errs := make([]*ast.File, len(sources)), make([]diag.List, len(sources))
	var taken atomic.Int64
	work := func() {
		for i := taken.Add(1) - 1; i < int64(len(sources)); i = taken.Add(1) - 1 {
			files[i], errs[i] = parser.Parse(sources[i].Name, sources[i].Data)
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(sources)/filesForEachCore) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	return files, errs
}

func outsideLibrary(name string) bool {
	_, _, ok := stdlib.File(name)
	return !ok
}

func declaredNames(file *ast.File) (names []string) {
	var add func(prefix string, decls []ast.Decl)
	add = func(prefix string, decls []ast.Decl) {
		for _, decl := range decls {
			switch d := decl.(type) {
			case *ast.EventDecl:
				names = append(names, prefix+d.Name.Name)
			case *ast.AggregateDecl:
				names = append(names, prefix+d.Name.Name)
			case *ast.MonitorDecl:
				names = append(names, prefix+d.Name.Name)
				add(prefix+d.Name.Name+".", d.Members)
			}
		}
	}
	if file.Package != nil {
		add(file.Package.Name+".", file.Decls)
	} else {
		add("", file.Decls)
	}
	return names
}

// builder compiles one injection. It is the checker's scope: the earlier files, then what is loaded, and then
// the standard library, whose files join the injection when they are first named.
type builder struct {
	c       *Correlator
	own     map[string]bool // the names that the injection defines
	hidden  []*types.Type   // loaded, but about to be replaced
	pending map[string]*types.Type
	opened  map[string]bool // library files
	units   []*bytecode.Unit
	errors  diag.List
}

func (c *Correlator) build(p *parsed, hidden []*types.Type) ([]*bytecode.Unit, error) {
	b := &builder{c: c, own: p.declared, hidden: hidden, pending: map[string]*types.Type{}, opened: map[string]bool{}}
	for _, name := range p.library {
		b.Lookup(name)
	}
	for _, file := range check.Order(p.files, b) {
		b.add(file, p.errors[file])
	}
	if len(b.errors) > 0 {
		return nil, b.errors
	}
	if c.config.VerifyBytecode {
		for _, unit := range b.units {
			if err := unit.Verify(); err != nil {
				return nil, fmt.Errorf("the compiler wrote bad code: %w", err)
			}
		}
	}
	return b.units, nil
}

func (b *builder) add(file *ast.File, syntaxErrors diag.List) {
	from := newOrigin(file.Source)
	checked, errs := check.File(file, notingScope{b, from})
	if checked != nil {
		from.adopt(b.c, checked)
		for _, t := range checked.Types {
			b.pending[t.Name] = t
		}
		for _, m := range checked.Monitors {
			b.pending[m.Type.Name] = m.Type
		}
	}
	if errs = append(errs, syntaxErrors...); len(b.errors)+len(errs) == 0 {
		errs = b.c.groups.arrange(checked)
	}
	if len(b.errors)+len(errs) == 0 {
		from.unit, errs = compile.Unit(checked, compile.Options{Plain: b.c.config.Unoptimised, Cover: b.c.config.Cover})
		b.units = append(b.units, from.unit)
	}
	errs.Sort()
	b.errors = append(b.errors, errs...)
}

// Lookup implements check.Scope, as do Names and Plugin.
func (b *builder) Lookup(name string) *types.Type {
	if t := b.pending[name]; t != nil {
		return t
	}
	if t := b.c.catalog.lookup(name); t != nil && !slices.Contains(b.hidden, t) {
		return t
	}
	if path, text, ok := stdlib.File(name); ok && !b.own[name] && !b.opened[path] {
		b.opened[path] = true
		b.add(parser.Parse(path, text))
	}
	return b.pending[name]
}

func (b *builder) Names() []string {
	return slices.Compact(slices.Sorted(slices.Values(
		slices.Concat(b.c.catalog.names(), slices.Collect(maps.Keys(b.pending)), stdlib.Names()))))
}

func (b *builder) Plugin(name string) *types.Plugin { return b.c.plugin(name) }
