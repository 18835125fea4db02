package correlator

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/check"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/parser"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/compile"
)

// Source is the content of one EPL file. Its name appears in errors, stack traces and profiles.
type Source struct {
	Name string
	Data []byte
}

// Inject compiles the sources and starts their monitors, in the given order unless one needs a later one. If
// any has an error, nothing is loaded, and the error is a diag.List of them all. It returns when every onload
// has run. An exception there ends that instance, but does not fail the injection.
func (c *Correlator) Inject(sources ...Source) error {
	c.catalog.changing.Lock()
	defer c.catalog.changing.Unlock()
	units, err := c.compile(sources)
	if err != nil {
		return err
	}
	for _, unit := range units {
		monitors := c.catalog.add(unit)
		for _, t := range unit.Types {
			c.logf(Info, "Added type %s", t.Name)
		}
		for _, m := range monitors {
			c.logf(Info, "Added monitor %s", m.Name())
		}
		err := c.await([]*place{c.main}, func(main *contexts.Context) {
			for _, m := range monitors {
				main.Load(m)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// await runs fn in each context, behind what is already in its queue, and waits until all have.
func (c *Correlator) await(in []*place, fn func(*contexts.Context)) error {
	done := make(chan struct{}, len(in))
	err := c.input(func() error {
		for _, p := range in {
			c.postNow(p, entry{time: c.Now(), control: func(state *contexts.Context) {
				fn(state)
				done <- struct{}{}
			}})
		}
		return nil
	})
	for range in {
		select {
		case <-done:
		case <-c.closed:
			return ErrClosed
		}
	}
	return err
}

// Check reports what Inject would find wrong with the sources, and loads nothing.
func (c *Correlator) Check(sources ...Source) error {
	_, err := c.compile(sources)
	return err
}

// Disassemble is like Check, but also lists the bytecode.
func (c *Correlator) Disassemble(sources ...Source) (string, error) {
	units, err := c.compile(sources)
	listings := make([]string, len(units))
	for i, unit := range units {
		listings[i] = unit.Disassemble()
	}
	return strings.Join(listings, "\n"), err
}

// scope is what is loaded, and what the earlier files of one injection define.
type scope struct {
	catalog *catalog
	pending map[string]*types.Type
}

func (s scope) Lookup(name string) *types.Type {
	if t := s.pending[name]; t != nil {
		return t
	}
	return s.catalog.lookup(name)
}

func (s scope) Names() []string {
	return append(s.catalog.names(), slices.Sorted(maps.Keys(s.pending))...)
}

func (s scope) Plugin(string) *types.Plugin { return nil }

func (c *Correlator) compile(sources []Source) ([]*bytecode.Unit, error) {
	var all diag.List
	files, syntaxErrors := make([]*ast.File, len(sources)), map[*ast.File]diag.List{}
	incomplete := false
	for i, s := range sources {
		file, errs := parser.Parse(s.Name, s.Data)
		files[i], syntaxErrors[file] = file, errs
		all, incomplete = append(all, errs...), incomplete || file.Incomplete
	}
	if incomplete { // names are missing, so checking would mislead
		return nil, all
	}

	all = nil
	var units []*bytecode.Unit
	known := scope{&c.catalog, map[string]*types.Type{}}
	for _, file := range check.Order(files, known) {
		checked, errs := check.File(file, known)
		if checked != nil {
			for _, t := range checked.Types {
				known.pending[t.Name] = t
			}
			for _, m := range checked.Monitors {
				known.pending[m.Type.Name] = m.Type
			}
		}
		errs = append(errs, syntaxErrors[file]...)
		if len(all)+len(errs) == 0 {
			var unit *bytecode.Unit
			unit, errs = compile.Unit(checked, compile.Options{Plain: c.config.Unoptimised})
			units = append(units, unit)
		}
		errs.Sort()
		all = append(all, errs...)
	}
	if len(all) > 0 {
		return nil, all
	}
	return units, c.verify(units)
}

func (c *Correlator) verify(units []*bytecode.Unit) error {
	if !c.config.VerifyBytecode {
		return nil
	}
	for _, unit := range units {
		if err := unit.Verify(); err != nil {
			return fmt.Errorf("the compiler wrote bad code: %w", err)
		}
	}
	return nil
}
