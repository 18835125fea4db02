// Package compile turns a checked program into bytecode, in one pass over each function.
//
// Locals have fixed registers, and temporaries are stacked above them. An optimisation is made only where no
// program can tell; Options.Plain turns them all off, so that tests can compare the two.
package compile

import (
	"fmt"

	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

// Options tune the compiler.
type Options struct {
	Plain bool  // make no optimisations
	Cover Cover // if set, statements are marked, and the code is plain
}

// compiler holds what the functions of one file share.
type compiler struct {
	optimise bool
	cover    Cover
	unit     *bytecode.Unit
	sources  map[*types.Action]*ir.Func
	bodies   map[*types.Type]int        // how many listener bodies each owner has, to name the next
	split    map[*ir.Field]*ir.LocalRef // see splitEvents
	errors   diag.List
}

// Unit compiles a checked file. It fails only if an action is beyond the machine's limits.
func Unit(checked *ir.Unit, options Options) (*bytecode.Unit, diag.List) {
	c := &compiler{
		optimise: !options.Plain && options.Cover == nil,
		cover:    options.Cover,
		unit:     &bytecode.Unit{Source: checked.Source, Types: checked.Types},
		sources:  make(map[*types.Action]*ir.Func, len(checked.Funcs)),
		split:    map[*ir.Field]*ir.LocalRef{},
		bodies:   map[*types.Type]int{},
	}
	// Every function exists before any is filled in, so that calls can point forwards.
	for _, f := range checked.Funcs {
		f.Action.Code = c.newFunc(f.Action.Owner, f.Action.Name, f.Pos)
		c.sources[f.Action] = f
	}
	for _, f := range checked.Funcs {
		c.readOnlyInputs(f.Action)
		c.function(bytecode.Of(f.Action), f.Pos, f.Self, f.Params, f.Body)
	}
	for _, m := range checked.Monitors {
		c.unit.Monitors = append(c.unit.Monitors, c.monitor(m))
	}
	if len(c.errors) > 0 {
		return nil, c.errors
	}
	c.unit.Link()
	return c.unit, nil
}

func (c *compiler) newFunc(owner *types.Type, name string, at diag.Pos) *bytecode.Func {
	source := c.unit.Source
	fn := &bytecode.Func{Owner: owner, Name: name, File: source.Name, Line: source.Line(at)}
	c.unit.Funcs = append(c.unit.Funcs, fn)
	return fn
}

func (c *compiler) monitor(m *ir.Monitor) *bytecode.Monitor {
	at := ir.At{Pos: m.Type.Declaration.NameSpan.Start}
	body := &ir.Block{At: at}
	for _, init := range m.Inits {
		body.Stmts = append(body.Stmts, init)
	}
	onload := &ir.Call{Typed: ir.Typed{At: at}, Action: m.Type.Action("onload")}
	body.Stmts = append(body.Stmts, &ir.Eval{At: at, X: onload})

	startup := c.newFunc(m.Type, bytecode.StartupName, at.Pos)
	c.function(startup, at.Pos, nil, nil, body)
	return &bytecode.Monitor{Type: m.Type, Startup: startup, OnDie: hook(m.Type, "ondie"), OnUnload: hook(m.Type, "onunload")}
}

// hook returns the code of an action that is called by its name, or nil if the type has none.
func hook(t *types.Type, name string) *bytecode.Func {
	if action := t.Action(name); action != nil {
		return bytecode.Of(action)
	}
	return nil
}

// function fills in fn.
func (c *compiler) function(fn *bytecode.Func, at diag.Pos, self *ir.Local, params []*ir.Local, body *ir.Block) {
	f := &function{compiler: c, fn: fn, pos: at, registers: map[*ir.Local]reg{}, top: bytecode.ReceiverSlot}
	for _, p := range append([]*ir.Local{self}, params...) {
		var t *types.Type
		if r := f.reserve(1); p != nil {
			t, f.registers[p] = p.Type, r
		}
		fn.Inputs = append(fn.Inputs, t)
	}
	f.block(body)
	f.emit(bytecode.Return, 0, 0, 0)
	f.finish()
	if f.tooBig != "" {
		c.errors = append(c.errors, &diag.Error{
			Source: c.unit.Source, Span: diag.Span{Start: at, End: at + 1},
			Message: fmt.Sprintf("this action needs more than %s", f.tooBig), Hint: "split it into smaller actions",
		})
	}
}
