package compile

import (
	"fmt"
	"slices"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

// maxNodes is the size limit of a pattern.
const maxNodes = 4000

// onStatement is the state of compiling one on statement.
type onStatement struct {
	*function
	listener *bytecode.Listener
	params   []*ir.Local // of the body and the late operands
	deferred []ir.Node   // the body and the late operands
	late     map[ir.Expr]bool
}

// listen compiles an on statement. handle is the local that its value is assigned to, if any.
func (f *function) listen(e *ir.Listen, dst reg, handle *ir.Local) {
	s := &onStatement{function: f, listener: &bytecode.Listener{Site: bytecode.NewSite("on", f.fn, f.line()), Pos: e.Pos}}
	body := e.Body
	if f.optimise {
		body = f.splitEvents(e)
	}
	s.late, s.deferred = lateOperands(e), []ir.Node{body}
	var targets []ir.Node // coassignments to fields of self need self
	ir.Inspect(e.Pattern, func(n ir.Node) bool {
		switch n := n.(type) {
		case *ir.Pattern:
			if n.Template != nil {
				if field, ok := n.Template.Target.(*ir.Field); ok {
					targets = append(targets, field)
				}
			}
		case ir.Expr:
			if s.late[n] {
				s.deferred = append(s.deferred, n)
			}
			return false
		}
		return true
	})

	first, l := f.top, s.listener
	var declared []*ir.Local
	for _, local := range f.mentioned(slices.Concat(s.deferred, targets)) {
		if slices.Contains(e.Declared, local) {
			declared = append(declared, local)
		} else if r, outer := f.registers[local]; outer {
			s.params, l.Captured = append(s.params, local), append(l.Captured, types.Field{Name: local.Name, Type: local.Type})
			f.move(local.Type, f.reserve(1), r)
		}
	}
	l.Captures, l.Handle = len(s.params), slices.Index(s.params, handle)
	s.params = append(s.params, declared...)

	f.bodies[f.fn.Owner]++
	l.Body = f.newFunc(f.fn.Owner, fmt.Sprintf("::listenerAction::%d", f.bodies[f.fn.Owner]), e.Pos)
	f.function(l.Body, e.Pos, nil, s.params, body)
	if s.node(e.Pattern) >= maxNodes {
		f.tooBig = fmt.Sprintf("%d templates, timers and operators in one event expression", maxNodes)
	}
	f.reserve(1) // so that first is inside the frame
	f.emit(bytecode.Listen, dst.offset(), first.offset(), shortIndex(f, &f.fn.Listeners, nil, l))
}

// mentioned returns the locals that the nodes name, in order of first mention.
func (c *compiler) mentioned(nodes []ir.Node) []*ir.Local {
	var list []*ir.Local
	seen := map[*ir.Local]bool{}
	for _, root := range nodes {
		ir.Inspect(root, func(n ir.Node) bool {
			if field, ok := n.(*ir.Field); ok {
				n = c.resolve(field)
			}
			ref, ok := n.(*ir.LocalRef)
			if ok && !seen[ref.Local] {
				seen[ref.Local] = true
				list = append(list, ref.Local)
			}
			return !ok
		})
	}
	return list
}

// variable identifies what a coassignment writes: a local, a global, or a field of a local.
type variable struct {
	local *ir.Local
	index int
}

func variableOf(n ir.Node) (v variable, ok bool) {
	switch n := n.(type) {
	case *ir.LocalRef:
		return variable{n.Local, -1}, true
	case *ir.GlobalRef:
		return variable{nil, n.Index}, true
	case *ir.Field:
		if self, ok := n.X.(*ir.LocalRef); ok {
			return variable{self.Local, n.Index}, true
		}
	}
	return v, false
}

// lateOperands finds the operands that must wait until their node is active, because they name a variable
// that the statement declares, or that is coassigned on the left of a "->" before them.
func lateOperands(e *ir.Listen) map[ir.Expr]bool {
	late := map[ir.Expr]bool{}
	earlier := map[variable]int{}
	for _, local := range e.Declared {
		earlier[variable{local, -1}]++
	}
	var visit func(p *ir.Pattern) (assigned []variable)
	visit = func(p *ir.Pattern) (assigned []variable) {
		if p == nil {
			return nil
		}
		for _, operand := range p.Operands() {
			ir.Inspect(operand, func(n ir.Node) bool {
				if v, ok := variableOf(n); ok && earlier[v] > 0 {
					late[operand] = true
				}
				return true
			})
		}
		if p.Template != nil && p.Template.Target != nil {
			v, _ := variableOf(p.Template.Target)
			return []variable{v}
		}
		left := visit(p.X)
		if p.Op != ir.FollowedBy {
			return append(left, visit(p.Y)...)
		}
		for _, v := range left {
			earlier[v]++
		}
		right := visit(p.Y)
		for _, v := range left {
			earlier[v]--
		}
		return append(left, right...)
	}
	visit(e.Pattern)
	return late
}

// node appends a pattern's nodes, evaluating their early operands, and returns the position of its root.
func (s *onStatement) node(p *ir.Pattern) int {
	if p == nil {
		return -1
	}
	l := s.listener
	n := bytecode.Node{Op: p.Op, X: s.node(p.X), Y: s.node(p.Y), Parent: -1, Schedule: calendarItems(p)}
	for _, e := range p.Operands() {
		n.Operands = append(n.Operands, s.operandOf(e))
	}
	if t := p.Template; t != nil {
		n.Phase, n.Event, n.Target = t.Phase, t.Event, s.target(t.Target)
		for _, test := range t.Tests {
			n.Tests = append(n.Tests, bytecode.Test{
				Field: test.Field, Equal: test.Equal != nil, Low: test.Low != nil, High: test.High != nil,
				LowOpen: test.LowOpen, HighOpen: test.HighOpen,
			})
		}
	}
	for _, child := range [...]int{n.X, n.Y} {
		if child >= 0 {
			l.Nodes[child].Parent = len(l.Nodes)
		}
	}
	l.Nodes = append(l.Nodes, n)
	return len(l.Nodes) - 1
}

func (s *onStatement) operandOf(e ir.Expr) bytecode.Operand {
	l := s.listener
	if !s.late[e] {
		s.push(e)
		l.Operands = append(l.Operands, e.ResultType())
		return bytecode.Operand{Index: len(l.Operands) - 1}
	}
	at := ir.At{Pos: e.Position()}
	fn := s.newFunc(s.fn.Owner, l.Body.Name+"::operand", at.Pos)
	s.compiler.function(fn, at.Pos, nil, s.params, &ir.Block{At: at, Stmts: []ir.Stmt{&ir.Return{At: at, Value: e}}})
	return bytecode.Operand{Late: fn}
}

func (s *onStatement) target(e ir.Expr) bytecode.Target {
	var t bytecode.Target
	switch e := e.(type) {
	case nil:
		return t
	case *ir.LocalRef:
		if t.Index = slices.Index(s.params, e.Local); t.Index < 0 {
			return bytecode.Target{} // nothing reads it
		}
		t.Kind, t.Borrow = bytecode.ToParameter, s.optimise && s.readsOnly(e.Local, s.deferred...)
	case *ir.GlobalRef:
		t.Kind, t.Index = bytecode.ToGlobal, e.Index
	case *ir.Field:
		t.Kind, t.Index, t.Self = bytecode.ToField, e.Index, slices.Index(s.params, e.X.(*ir.LocalRef).Local)
	}
	return t
}

func calendarItems(p *ir.Pattern) (list []bytecode.CalendarItem) {
	for field, items := range p.Schedule {
		for _, item := range items {
			form := bytecode.List
			switch {
			case item.Step != nil:
				form = bytecode.Step
			case item.To != nil:
				form = bytecode.Range
			case item.From == nil:
				form = bytecode.Every
			case item.From.ResultType() == types.Integer:
				form = bytecode.Single
			case item.From.ResultType() == types.String:
				form = bytecode.Text
			}
			list = append(list, bytecode.CalendarItem{Field: field, Form: form})
		}
	}
	return list
}
