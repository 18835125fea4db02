package check

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// variables are the locals in scope. Finding one costs the same at any depth.
type variables struct {
	visible map[string]*variable
	stack   []*variable  // in order of declaration
	start   int          // where the innermost scope begins in stack
	ended   []*ast.Ident // the names in this action whose scopes have closed, for hints
}

// variable is a local while it is in scope.
type variable struct {
	local *ir.Local
	name  *ast.Ident
	hides *variable
	slot  int // in variables.stack
	loops int // how many loops enclose its declaration

	// unset says that no assignment precedes this point in the text. A read while it is set is a fault,
	// unless an assignment starts before excusedBefore: the end of a loop that holds the read.
	unset         bool
	earlyRead     *ast.Ident
	excusedBefore diag.Pos

	// unsure is set on a name given by "as" when its listener can trigger without assigning it.
	unsure bool
}

// openScope starts a scope. Its result is for closeScope.
func (c *checker) openScope() (outer int) {
	outer, c.vars.start = c.vars.start, len(c.vars.stack)
	return outer
}

func (c *checker) closeScope(outer int) {
	vars := &c.vars
	for i := len(vars.stack) - 1; i >= vars.start; i-- {
		v := vars.stack[i]
		vars.visible[v.local.Name] = v.hides
		vars.ended = append(vars.ended, v.name)
		if v.earlyRead != nil {
			c.errUnassigned(v.earlyRead, v)
		}
	}
	vars.stack, vars.start = vars.stack[:vars.start], outer
}

func (c *checker) declare(name *ast.Ident, t *types.Type) *variable {
	return c.bind(name, &ir.Local{Name: name.Name, Type: t})
}

// bind makes a local visible until the innermost scope closes.
func (c *checker) bind(name *ast.Ident, local *ir.Local) *variable {
	vars := &c.vars
	v := &variable{local: local, name: name, hides: vars.visible[name.Name], slot: len(vars.stack), loops: len(c.body.loops)}
	if v.hides != nil && v.hides.slot >= vars.start && v.hides.local.Type != c.invalid {
		c.errRedeclared(name, v.hides.name)
	}
	vars.visible[name.Name] = v
	vars.stack = append(vars.stack, v)
	return v
}

func (c *checker) read(v *variable, use *ast.Ident) {
	if v.unsure {
		c.errUnsureCoassignment(use)
		v.unsure = false
	}
	if v.unset && v.earlyRead == nil {
		v.earlyRead = use
		if len(c.body.loops) > v.loops {
			v.excusedBefore = c.body.loops[v.loops].end
		}
	}
}

// assigned notes that target has been given a value.
func (c *checker) assigned(target ast.Expr) {
	name, ok := target.(*ast.Ident)
	if !ok {
		return
	}
	if v := c.vars.visible[name.Name]; v != nil {
		v.unset, v.unsure = false, false
		if name.Start < v.excusedBefore {
			v.earlyRead = nil
		}
	}
}
