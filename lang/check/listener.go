package check

import (
	"maps"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// coassignments are the locals that "as" introduces in one listener.
type coassignments struct {
	locals []*ir.Local // in textual order
	byName map[string]coassigned
}

type coassigned struct {
	name  *ast.Ident
	local *ir.Local
}

// assignedSet holds the coassignments that have happened whenever a pattern is true.
type assignedSet map[string]coassigned

func (c *checker) listen(e *ast.On) ir.Expr {
	out := &ir.Listen{Typed: typed(e, types.Listener)}
	names := &coassignments{}
	c.body.pattern = names
	var sure assignedSet
	out.Pattern, sure = c.pattern(e.Pattern, names)
	c.body.pattern = nil
	out.Declared, out.Body = names.locals, c.listenerBody(e.Body, names, sure)
	return out
}

// listenerBody checks a block that runs later, so that no jump in it reaches the code around it.
func (c *checker) listenerBody(b *ast.Block, names *coassignments, sure assignedSet) *ir.Block {
	around, outer := c.body, c.openScope()
	for _, local := range names.locals {
		_, isSure := sure[local.Name]
		c.bind(names.byName[local.Name].name, local).unsure = !isSure
	}
	c.body.inListener, c.body.outerLoops = true, len(c.body.loops)
	out := c.block(b)
	c.closeScope(outer)
	c.body = around
	return out
}

// coassign returns where a value of type t goes, and the local that this assigns if "as" declares one.
func (c *checker) coassign(w *ast.Coassign, t *types.Type, names *coassignments) (ir.Expr, assignedSet) {
	if !w.Declares {
		if _, missing := c.undeclared(w.Name); !missing {
			return c.existingTarget(w.Name, t), nil
		}
		c.errUndeclaredCoassignment(w.Name)
	}
	co, again := names.byName[w.Name.Name]
	if !again {
		co = coassigned{w.Name, &ir.Local{Name: w.Name.Name, Type: t}}
		if names.byName == nil {
			names.byName = map[string]coassigned{}
		}
		names.byName[w.Name.Name], names.locals = co, append(names.locals, co.local)
	} else if co.local.Type != t {
		c.errCoassignedTypes(w.Name, co.local.Type, t)
		co.local.Type = c.invalid
	}
	return localRef(w.Name, co.local), assignedSet{w.Name.Name: co}
}

func (c *checker) existingTarget(name *ast.Ident, t *types.Type) ir.Expr {
	x := c.target(name)
	if has := x.ResultType(); has != t && has != types.Any {
		c.errCoassignmentType(name, has, t)
	}
	c.assigned(name)
	return x
}

func (c *checker) pattern(p ast.Pattern, names *coassignments) (*ir.Pattern, assignedSet) {
	out := &ir.Pattern{At: at(p)}
	var sure assignedSet
	switch p := p.(type) {
	case *ast.Template:
		out.Op = ir.Match
		var t *types.Type
		if out.Template, t = c.template(p); p.Coassign != nil {
			out.Template.Target, sure = c.coassign(p.Coassign, t, names)
		}
	case *ast.Wait:
		out.Op, out.Seconds = ir.Wait, c.valueAs(p.Seconds, types.Float, asSeconds())
	case *ast.At:
		out.Op, out.Schedule = ir.Calendar, c.schedule(p)
	case *ast.Within:
		out.Op = ir.Within
		out.X, sure = c.pattern(p.X, names)
		out.Seconds = c.valueAs(p.Seconds, types.Float, asSeconds())
	case *ast.UnaryPattern:
		out.Op = ir.All
		if out.X, sure = c.pattern(p.X, names); p.Op == ast.Not {
			out.Op, sure = ir.Not, nil
		}
	case *ast.BinaryPattern:
		return c.binaryPattern(p, names)
	}
	return out, sure
}

func (c *checker) binaryPattern(p *ast.BinaryPattern, names *coassignments) (*ir.Pattern, assignedSet) {
	if p.Op == ast.FollowedBy {
		defer c.closeScope(c.openScope())
		return c.steps(p, names)
	}
	x, left := c.pattern(p.X, names)
	y, right := c.pattern(p.Y, names)
	out := &ir.Pattern{At: at(p), Op: ir.Or, X: x, Y: y}
	switch p.Op {
	case ast.And:
		out.Op = ir.And
		return out, union(left, right)
	case ast.Xor:
		out.Op = ir.Xor
	}
	maps.DeleteFunc(left, func(name string, _ coassigned) bool { return right[name].local == nil })
	return out, left
}

// steps checks a chain of "->". Each step is true before the next starts, so it brings what it has
// assigned into the open scope.
func (c *checker) steps(p ast.Pattern, names *coassignments) (*ir.Pattern, assignedSet) {
	if chain, ok := p.(*ast.BinaryPattern); ok && chain.Op == ast.FollowedBy {
		x, left := c.steps(chain.X, names)
		y, right := c.steps(chain.Y, names)
		return &ir.Pattern{At: at(p), Op: ir.FollowedBy, X: x, Y: y}, union(left, right)
	}
	out, sure := c.pattern(p, names)
	for name, co := range sure {
		if v := c.vars.visible[name]; v == nil || v.local != co.local {
			c.bind(co.name, co.local)
		}
	}
	return out, sure
}

// union may change and return either set.
func union(a, b assignedSet) assignedSet {
	if len(a) < len(b) {
		a, b = b, a
	}
	maps.Copy(a, b)
	return a
}

func (c *checker) schedule(p *ast.At) [][]ir.CalendarItem {
	number := func(e ast.Expr) ir.Expr {
		if e == nil {
			return nil
		}
		return c.valueAs(e, types.Integer, asCalendarValue())
	}
	lists := make([][]ir.CalendarItem, len(p.Args))
	for i, arg := range p.Args {
		for _, w := range arg {
			var item ir.CalendarItem
			if w.From != nil && w.To == nil {
				item.From = c.calendarValue(w.From)
			} else {
				item = ir.CalendarItem{From: number(w.From), To: number(w.To), Step: number(w.Step)}
			}
			lists[i] = append(lists[i], item)
		}
	}
	return lists
}

func (c *checker) calendarValue(e ast.Expr) ir.Expr {
	list := types.SequenceOf(types.Integer)
	x := c.value(e, list)
	if t := x.ResultType(); t == types.String || t == list {
		return x
	}
	return c.convert(e, x, types.Integer, asCalendarValue())
}
