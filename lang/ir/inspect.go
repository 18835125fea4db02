package ir

// Inspect calls visit for n and, if that returns true, for each part of n in source order.
func Inspect(n Node, visit func(Node) bool) { inspector(visit).node(n) }

type inspector func(Node) bool

func (v inspector) exprs(list ...Expr) {
	for _, e := range list {
		if e != nil {
			v.node(e)
		}
	}
}

func (v inspector) blocks(list ...*Block) {
	for _, b := range list {
		if b != nil {
			v.node(b)
		}
	}
}

func (v inspector) node(n Node) {
	if !v(n) {
		return
	}
	switch n := n.(type) {
	case Expr:
		v.expr(n)
	case Stmt:
		v.stmt(n)
	case *Pattern:
		v.exprs(n.Operands()...)
		if n.Template != nil {
			v.exprs(n.Template.Target)
		}
		for _, child := range [...]*Pattern{n.X, n.Y} {
			if child != nil {
				v.node(child)
			}
		}
	}
}

func (v inspector) expr(e Expr) {
	switch e := e.(type) {
	case *Field:
		v.node(e.X)
	case *Index:
		v.exprs(e.X, e.Key)
	case *Call:
		v.exprs(e.Receiver)
		v.exprs(e.Args...)
	case *CallValue:
		v.node(e.Fn)
		v.exprs(e.Args...)
	case *Bind:
		v.exprs(e.Receiver)
	case *Construct:
		v.exprs(e.Fields...)
	case *SeqLit:
		v.exprs(e.Elems...)
	case *DictLit:
		for i := range e.Keys {
			v.exprs(e.Keys[i], e.Values[i])
		}
	case *Unary:
		v.node(e.X)
	case *Binary:
		v.exprs(e.X, e.Y)
	case *Wrap:
		v.node(e.X)
	case *Cast:
		v.node(e.X)
	case *Listen:
		v.node(e.Pattern)
		v.node(e.Body)
	case *Source:
		v.node(e.Pattern)
	case *From:
		v.node(e.Stream)
		v.node(e.Body)
	case *Query:
		for _, in := range e.Inputs {
			v.node(in.Stream)
		}
		v.exprs(e.Clauses()...)
	}
}

func (v inspector) stmt(s Stmt) {
	switch s := s.(type) {
	case *Block:
		for _, inner := range s.Stmts {
			v.node(inner)
		}
	case *Declare:
		v.exprs(s.Init)
	case *Assign:
		v.exprs(s.Target, s.Value)
	case *Eval:
		v.node(s.X)
	case *If:
		v.node(s.Cond)
		v.blocks(s.Then, s.Else)
	case *IfPresent:
		for _, b := range s.Bindings {
			v.node(b.Value)
		}
		v.blocks(s.Then, s.Else)
	case *Switch:
		v.node(s.Subject)
		for _, c := range s.Cases {
			v.node(c.Body)
		}
		if s.Default != nil {
			v.node(s.Default.Body)
		}
	case *While:
		v.node(s.Cond)
		v.node(s.Body)
	case *For:
		v.exprs(s.Var, s.Seq)
		v.node(s.Body)
	case *Try:
		v.blocks(s.Body, s.Catch)
	case *Return:
		v.exprs(s.Value)
	case *Throw:
		v.node(s.Value)
	case *Print:
		v.node(s.Value)
	case *Log:
		v.node(s.Value)
	case *Send:
		v.exprs(s.Value, s.To)
	case *Spawn:
		v.node(s.Fn)
		v.exprs(s.Args...)
		v.exprs(s.To)
	}
}

// Operands returns the node's own expressions, without its coassignment target: a template's in the order of
// its Tests, low bound first; a calendar's item by item.
func (p *Pattern) Operands() []Expr {
	var list []Expr
	add := func(exprs ...Expr) {
		for _, e := range exprs {
			if e != nil {
				list = append(list, e)
			}
		}
	}
	add(p.Seconds)
	if t := p.Template; t != nil {
		add(t.TypeName, t.Values)
		for _, test := range t.Tests {
			add(test.Equal, test.Low, test.High)
		}
	}
	for _, items := range p.Schedule {
		for _, item := range items {
			add(item.From, item.To, item.Step)
		}
	}
	return list
}
