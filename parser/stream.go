package parser

import "github.com/weir-epl/weir/lang/ast"

// streamListenerOrQuery parses what starts with "from" where a listener may stand.
func (p *parser) streamListenerOrQuery() ast.Expr {
	start := p.here()
	isQuery := p.ahead(2).kind == kIn
	if !isQuery {
		p.next++
	}
	stream := p.expr()
	coassign := p.coassign()
	switch {
	case coassign != nil:
		body := p.looseBlock()
		return &ast.From{Span: p.since(start), Stream: stream, Coassign: coassign, Body: body}
	case isQuery && p.peek() != tLBrace:
		return stream
	}
	panic(p.expected("'as' and a name for each item"))
}

func (p *parser) query() ast.Expr {
	first := p.take()
	p.nest(first)
	q := &ast.Query{Inputs: []*ast.QueryInput{p.queryInput()}}
	switch {
	case p.accept(kFrom):
		q.Inputs = append(q.Inputs, p.queryInput())
	case p.acceptWord("join"):
		q.Inputs = append(q.Inputs, p.queryInput())
		p.expect(kOn, "'on'")
		q.LeftKey = p.expr()
		p.expectWord("equals")
		q.RightKey = p.expr()
	}
	if p.peek() == kFrom || p.atWord("join") {
		panic(p.misplaced("a query has at most two inputs", "nest one query in another"))
	}
	q.Filter = p.clause("where")
	q.GroupBy = p.keys("group")
	q.Having = p.clause("having")
	if !p.acceptWord("select") {
		panic(p.expected("'select'").
			withHint(p.nearWord("every", "group", "having", "join", "partition", "retain", "select", "where", "within")).
			withHint("the order is: from, window, join, where, group by, having, select"))
	}
	q.RStream = p.acceptWord("rstream")
	q.Select = p.expr()
	q.Span = p.since(first.Start)
	p.depth--
	return q
}

func (p *parser) queryInput() *ast.QueryInput {
	item := p.name()
	p.expect(kIn, "'in'")
	return &ast.QueryInput{Item: item, Stream: p.expr(), Window: p.window()}
}

// window returns nil if there is none.
func (p *parser) window() *ast.Window {
	start := p.here()
	w := &ast.Window{PartitionBy: p.keys("partition")}
	switch {
	case p.accept(kWithin):
		w.Within = p.expr()
		w.Every = p.clause("every")
		p.rejectRetainAll()
		w.Retain = p.clause("retain")
	case w.PartitionBy == nil && p.atWord("retain") && p.ahead(1).kind == kAll:
		p.next += 2
		return &ast.Window{Span: p.since(start), RetainAll: true}
	case p.atWord("retain"):
		p.rejectRetainAll()
		w.Retain = p.clause("retain")
		w.Every = p.clause("every")
	case w.PartitionBy != nil:
		panic(p.expected("'within' or 'retain'"))
	default:
		return nil
	}
	if p.acceptWord("with") {
		p.expectWord("unique")
		w.Unique = p.expr()
	}
	w.Span = p.since(start)
	return w
}

func (p *parser) rejectRetainAll() {
	if p.atWord("retain") && p.ahead(1).kind == kAll {
		panic(p.misplaced("'retain all' cannot be combined with 'partition by' or 'within'", ""))
	}
}

// clause parses "word expression", and returns nil if word is not next.
func (p *parser) clause(word string) ast.Expr {
	if !p.acceptWord(word) {
		return nil
	}
	return p.expr()
}

// keys parses "word by a, b", and returns nil if word is not next.
func (p *parser) keys(word string) (keys []ast.Expr) {
	if !p.acceptWord(word) {
		return nil
	}
	p.expectWord("by")
	for more := true; more; more = p.accept(tComma) {
		keys = append(keys, p.expr())
	}
	return keys
}
