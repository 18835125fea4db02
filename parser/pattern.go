package parser

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
)

func (p *parser) pattern() ast.Pattern { return p.binaryPattern(precFollowedBy) }

func (p *parser) binaryPattern(loosest int) ast.Pattern {
	outer, start := p.startChain(), p.here()
	x := p.unaryPattern()
	for o := p.peekOperator(); loosest <= o.prec && o.prec <= precAnd; o = p.peekOperator() {
		operator := p.take()
		y := p.binaryPattern(o.prec + 1)
		p.link(operator)
		x = &ast.BinaryPattern{Span: p.since(start), Op: o.op, X: x, Y: y}
	}
	p.endChain(outer)
	return x
}

func (p *parser) unaryPattern() ast.Pattern {
	first := p.tokens[p.next]
	if first.kind == kAll || first.kind == kNot {
		op := ast.Not
		if first.kind == kAll {
			op = ast.All
		}
		p.nest(p.take())
		x := p.unaryPattern()
		p.depth--
		return &ast.UnaryPattern{Span: p.since(first.Start), Op: op, X: x}
	}
	x := p.primaryPattern()
	for p.peek() == kWithin {
		p.link(p.tokens[p.next])
		seconds := p.seconds()
		x = &ast.Within{Span: p.since(first.Start), X: x, Seconds: seconds}
	}
	return x
}

// seconds parses "wait" or "within" with its argument.
func (p *parser) seconds() ast.Expr {
	keyword := p.take()
	if p.peek() != tLParen {
		panic(p.expected("'('").withHint("write " + quote(p.spelling(keyword)+"(seconds)")))
	}
	return p.enclosed(tRParen, "')'")
}

func (p *parser) primaryPattern() ast.Pattern {
	first := p.tokens[p.next]
	phase := ast.Normal
	switch first.kind {
	case tLParen:
		p.nest(p.take())
		x := p.pattern()
		p.expectCloser(first, tRParen, "')'")
		p.depth--
		return x
	case kWait:
		seconds := p.seconds()
		return &ast.Wait{Span: p.since(first.Start), Seconds: seconds}
	case kAt:
		return p.at()
	case kUnmatched:
		phase = ast.Unmatched
		p.next++
	case kCompleted:
		phase = ast.Completed
		p.next++
	}
	t := p.template()
	t.Phase, t.Coassign = phase, p.coassign()
	t.Span = p.since(first.Start)
	return t
}

// coassign returns nil if there is none.
func (p *parser) coassign() *ast.Coassign {
	if p.peek() != tColon && p.peek() != kAs {
		return nil
	}
	declares := p.take().kind == kAs
	return &ast.Coassign{Name: p.name(), Declares: declares}
}

func (p *parser) template() *ast.Template {
	first := p.tokens[p.next]
	t := &ast.Template{}
	switch {
	case first.kind == tName, first.kind == tDot:
		t.Type = p.qname()
	case p.spelling(first) == "any":
		t.Type = p.keywordAsTypeName()
	default:
		panic(p.expected("an event template such as 'Name()'"))
	}
	if p.peek() == tLParen {
		p.list(tRParen, "',' or ')'", func() { t.Qualifiers = append(t.Qualifiers, p.qualifier()) })
	} else {
		p.missingQualifiers(t.Type)
	}
	t.Span = p.since(first.Start)
	return t
}

// missingQualifiers reports a template that has no brackets, and fails unless the name is all there is to it.
func (p *parser) missingQualifiers(name *ast.QName) {
	f := p.expected("'('")
	if k := p.peek(); k == tLBrace || k == kAs || k == tColon {
		p.tolerate(f.withHint("write " + quote(name.Name+"()") + " to match every such event"))
		return
	}
	if meant := diag.Nearest(name.Name, []string{"all", "completed", "not", "unmatched"}); meant != "" {
		f = failure{span: name.Span, message: quote(name.Name) + " is not a keyword", hint: didYouMean(meant)}
	}
	panic(f)
}

func (p *parser) qualifier() *ast.Qualifier {
	start := p.here()
	q := &ast.Qualifier{}
	if p.atFieldTest() {
		q.Field = p.name()
	}
	switch o := p.peekOperator(); {
	case q.Field != nil && p.accept(kIn):
		if p.peek() != tLParen && p.peek() != tLBracket {
			panic(p.expected("a range such as '[low : high]'"))
		}
		p.rangeOrValue(q)
	case o.op == ast.Mul, o.op == ast.Eq && p.ahead(1).kind == tStar:
		p.accept(tEq)
		p.next++
	case o.prec == precCompare && (q.Field != nil || !p.atCast()):
		q.Op = o.op
		if o.op == ast.Ne {
			q.Op = ast.Eq
			p.report(p.tokens[p.next].Span, "a template cannot test with '!='",
				"match every value, and test it with 'if' in the listener")
		}
		p.next += o.width
		q.Value = p.expr()
	case p.peek() == tLParen, p.peek() == tLBracket:
		p.rangeOrValue(q)
	default:
		q.Op, q.Value = ast.Eq, p.expr()
	}
	q.Span = p.since(start)
	return q
}

func (p *parser) atFieldTest() bool {
	switch p.ahead(1).kind {
	case tEq, tNe, tLe, tGt, kIn:
		return p.peek().isWord()
	case tLt:
		return p.peek().isWord() && p.peek() != kGenericType && p.peek() != kNot
	}
	return false
}

// atCast reports whether a cast is next, where "<" could also be a qualifier's operator.
func (p *parser) atCast() bool {
	return p.peek() == tLt && p.ahead(1).kind == kSimpleType && p.ahead(2).kind == tGt
}

// rangeOrValue parses a qualifier that starts with a bracket. Which it is shows only after the first expression.
func (p *parser) rangeOrValue(q *ast.Qualifier) {
	opener := p.take()
	p.nest(opener)
	outer := p.startChain()
	x := p.expr()
	isRange := p.accept(tColon)
	switch {
	case isRange:
		q.Value, q.High = x, p.expr()
		q.LowOpen, q.HighOpen = opener.kind == tLParen, p.accept(tRParen)
		if !q.HighOpen {
			p.expectCloser(opener, tRBracket, "']' or ')'")
		}
		p.depth--
	case q.Field != nil:
		panic(p.expected("':'").withHint("a range is written '[low : high]'"))
	case opener.kind == tLParen:
		p.expectCloser(opener, tRParen, "')'")
		p.depth--
	default:
		x = p.seqLitFrom(opener, []ast.Expr{x})
	}
	if !isRange {
		q.Op, q.Value = ast.Eq, p.binaryFrom(opener.Start, p.suffixes(opener.Start, x), precOr)
	}
	p.endChain(outer)
}

func (p *parser) at() ast.Pattern {
	start := p.take().Start
	const form = "write 'at(minutes, hours, days of the month, months, days of the week)', and seconds last if needed"
	if p.peek() != tLParen {
		panic(p.expected("'('").withHint(form))
	}
	at := &ast.At{}
	p.list(tRParen, "',' or ')'", func() {
		var items []*ast.AtItem
		item := func() { items = append(items, p.atItem()) }
		if p.peek() == tLBracket && p.ahead(1).kind != tRBracket {
			p.list(tRBracket, "',' or ']'", item)
		} else {
			item()
		}
		at.Args = append(at.Args, items)
	})
	at.Span = p.since(start)
	if n := len(at.Args); n != 5 && n != 6 {
		panic(failure{span: at.Span, message: "'at' takes five or six arguments", hint: form})
	}
	return at
}

func (p *parser) atItem() *ast.AtItem {
	start := p.here()
	item := &ast.AtItem{}
	if !p.accept(tStar) {
		item.From = p.expr()
		if p.accept(tColon) {
			item.To = p.expr()
		}
	} else if p.accept(tSlash) {
		item.Step = p.expr()
	}
	item.Span = p.since(start)
	return item
}
