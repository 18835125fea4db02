package parser

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
)

// The levels of precedence, loosest first. Patterns use those up to precAnd.
const (
	precNone = iota
	precFollowedBy
	precOr
	precXor
	precAnd
	precCompare // "not" is just looser than this
	precShift
	precAdd
	precMultiply
)

// operator is a binary operator that is made of the next width tokens.
type operator struct {
	op          ast.Op
	prec, width int
}

func (p *parser) peekOperator() operator {
	switch p.peek() {
	case tArrow:
		return operator{ast.FollowedBy, precFollowedBy, 1}
	case kOr:
		return operator{ast.Or, precOr, 1}
	case kXor:
		return operator{ast.Xor, precXor, 1}
	case kAnd:
		return operator{ast.And, precAnd, 1}
	case tEq:
		return operator{ast.Eq, precCompare, 1}
	case tNe:
		return operator{ast.Ne, precCompare, 1}
	case tLt:
		return operator{ast.Lt, precCompare, 1}
	case tLe:
		return operator{ast.Le, precCompare, 1}
	case tGt:
		second := p.ahead(1)
		switch touching := second.Start == p.tokens[p.next].End; {
		case touching && second.kind == tEq:
			return operator{ast.Ge, precCompare, 2}
		case touching && second.kind == tGt:
			return operator{ast.Shr, precShift, 2}
		}
		return operator{ast.Gt, precCompare, 1}
	case tShl:
		return operator{ast.Shl, precShift, 1}
	case tPlus:
		return operator{ast.Add, precAdd, 1}
	case tMinus:
		return operator{ast.Sub, precAdd, 1}
	case tStar:
		return operator{ast.Mul, precMultiply, 1}
	case tSlash:
		return operator{ast.Div, precMultiply, 1}
	case tPercent:
		return operator{ast.Rem, precMultiply, 1}
	}
	return operator{prec: precNone}
}

func (p *parser) expr() ast.Expr { return p.binary(precOr) }

// binary parses an expression whose operators are no looser than loosest.
func (p *parser) binary(loosest int) ast.Expr {
	outer, start := p.startChain(), p.here()
	x := p.binaryFrom(start, p.operand(), loosest)
	p.endChain(outer)
	return x
}

// binaryFrom continues an expression whose first operand is x.
func (p *parser) binaryFrom(start diag.Pos, x ast.Expr, loosest int) ast.Expr {
	for {
		o := p.peekOperator()
		if o.prec < loosest {
			return x
		}
		first := p.tokens[p.next]
		p.next += o.width
		if o.op == ast.Lt && p.peek() == tGt {
			p.next++
			o.op = ast.Ne
			p.report(p.since(first.Start), noOperator("<>"), "write '!='")
		}
		opSpan := p.since(first.Start)
		y := p.binary(o.prec + 1)
		p.link(first)
		x = &ast.Binary{Span: p.since(start), Op: o.op, OpSpan: opSpan, X: x, Y: y}
	}
}

// operand parses an expression with its prefixes and suffixes.
func (p *parser) operand() ast.Expr {
	first := p.tokens[p.next]
	if k := first.kind; k != kNot && k != tPlus && k != tMinus && k != tLt {
		return p.suffixes(first.Start, p.primary())
	}
	if x := p.minIntLit(); x != nil {
		return x
	}
	p.nest(p.take())
	var x ast.Expr
	switch first.kind {
	case kNot:
		inner := p.binary(precCompare)
		x = &ast.Unary{Span: p.since(first.Start), Op: ast.Not, X: inner}
	case tLt:
		to := p.typ()
		p.expectCloser(first, tGt, "'>'")
		inner := p.operand()
		x = &ast.Cast{Span: p.since(first.Start), Type: to, X: inner}
	default:
		inner := p.operand()
		x = &ast.Unary{Span: p.since(first.Start), Op: ast.Op(p.spelling(first)), X: inner}
	}
	p.depth--
	return x
}

func (p *parser) suffixes(start diag.Pos, x ast.Expr) ast.Expr {
	for {
		first := p.tokens[p.next]
		switch first.kind {
		case tDot:
			p.next++
			name := p.ident(p.nameAfterDot())
			x = &ast.Select{Span: p.since(start), X: x, Name: name}
		case tLBracket:
			index := p.enclosed(tRBracket, "']'")
			x = &ast.Index{Span: p.since(start), X: x, Index: index}
		case tLParen:
			args := p.arguments()
			x = &ast.Call{Span: p.since(start), Fn: x, Args: args}
		default:
			return x
		}
		p.link(first)
	}
}

func (p *parser) primary() ast.Expr {
	first := p.tokens[p.next]
	switch first.kind {
	case tName, kCurrentTime:
		return p.ident(p.take())
	case tInt:
		return p.intLit()
	case tFloat:
		return p.floatLit()
	case tDecimal:
		return p.decimalLit()
	case tString:
		return p.stringLit()
	case kBool:
		return &ast.BoolLit{Span: first.Span, Value: p.spelling(p.take()) == "true"}
	case tLParen:
		p.rejectBracketedCast()
		return p.enclosed(tRParen, "')'")
	case tLBracket:
		p.nest(p.take())
		return p.seqLitFrom(first, nil)
	case tLBrace:
		if !p.holdsStatements(p.next) {
			return p.dictLit()
		}
	case tDot:
		p.next++
		name := p.name()
		return &ast.Select{Span: p.since(first.Start), Name: name}
	default:
		return p.keywordPrimary()
	}
	panic(p.expected("an expression"))
}

func (p *parser) keywordPrimary() ast.Expr {
	first, second := p.tokens[p.next], p.ahead(1).kind
	switch k := first.kind; {
	case k == kMonitor && second == tDot:
		return p.ident(p.take())
	case second == tLParen && p.spelling(first) == "any":
		return p.anyConstructor()
	case k == kSimpleType && (second == tDot || second == tLParen), (k == kGenericType || k == kAction) && second == tLt:
		t := p.typ()
		if p.peek() != tDot && p.peek() != tLParen {
			panic(failure{span: t.Span, message: "expected an expression, found a type", hint: "'new' makes a value of a type"})
		}
		return t
	case p.atKeywordAsName(0) && (second != tDot || k != kNew && k != kAll) && !p.atNextStatement():
		return p.name()
	case k == kNew:
		p.next++
		t := p.typ()
		n := &ast.New{Span: p.since(first.Start), Type: t}
		if p.peek() == tLParen {
			return p.newWithArguments(n)
		}
		return n
	case k == kAll:
		p.next++
		template := p.template()
		return &ast.Source{Span: p.since(first.Start), Template: template}
	case k == kFrom:
		return p.query()
	}
	if before := p.tokens[p.next-1].kind; before == tSemicolon || before == tLBrace || before == tRBrace {
		panic(p.unexpected("a statement"))
	}
	panic(p.expected("an expression"))
}

// anyConstructor parses "any()" or "any(T, value)", whose first argument is a type.
func (p *parser) anyConstructor() ast.Expr {
	start := p.here()
	call := &ast.Call{Fn: p.typ()}
	p.list(tRParen, "',' or ')'", func() {
		if len(call.Args) == 0 {
			call.Args = append(call.Args, p.typ())
		} else {
			call.Args = append(call.Args, p.expr())
		}
	})
	call.Span = p.since(start)
	return call
}

// atNextStatement reports whether the next line is a whole statement such as "break;".
func (p *parser) atNextStatement() bool {
	t := p.tokens[p.next]
	return t.startsLine && t.kind.startsStatement() && p.ahead(1).kind == tSemicolon
}

// rejectBracketedCast fails at a cast such as "(integer) x".
func (p *parser) rejectBracketedCast() {
	if to := p.ahead(1); to.kind == kSimpleType && p.ahead(2).kind == tRParen {
		panic(failure{
			span: diag.Span{Start: p.here(), End: p.ahead(2).End}, message: "a cast takes angle brackets",
			hint: "write " + quote("<"+p.spelling(to)+">") + " to unpack an 'any', or call a method such as toFloat() to convert",
		})
	}
}

// enclosed parses one expression between the next token and its closer.
func (p *parser) enclosed(closer kind, wanted string) ast.Expr {
	opener := p.take()
	p.nest(opener)
	x := p.expr()
	p.expectCloser(opener, closer, wanted)
	p.depth--
	return x
}

// moreItems consumes the comma before a list's next item, and reports whether there is one.
func (p *parser) moreItems(closer kind) bool {
	comma := p.tokens[p.next]
	if !p.accept(tComma) {
		return false
	}
	if p.peek() == closer {
		p.report(comma.Span, "a list cannot end with ','", "remove it")
		return false
	}
	return true
}

// list calls item for each of the comma-separated items between the next token and its closer.
func (p *parser) list(closer kind, wanted string, item func()) {
	opener := p.take()
	p.nest(opener)
	for more := p.peek() != closer; more; more = p.moreItems(closer) {
		item()
	}
	p.expectCloser(opener, closer, wanted)
	p.depth--
}

func (p *parser) arguments() (args []ast.Expr) {
	p.list(tRParen, "',' or ')'", func() { args = append(args, p.expr()) })
	return args
}

// seqLitFrom finishes a sequence whose "[" has been consumed and nested, as has its first element if elems has one.
func (p *parser) seqLitFrom(opener token, elems []ast.Expr) ast.Expr {
	if len(elems) == 0 && p.peek() != tRBracket {
		elems = append(elems, p.expr())
	}
	for p.moreItems(tRBracket) {
		elems = append(elems, p.expr())
	}
	p.expectCloser(opener, tRBracket, "',' or ']'")
	p.depth--
	return &ast.SeqLit{Span: p.since(opener.Start), Elems: elems}
}

func (p *parser) dictLit() ast.Expr {
	start := p.here()
	d := &ast.DictLit{}
	p.list(tRBrace, "',' or '}'", func() {
		d.Keys = append(d.Keys, p.expr())
		if p.peek() != tColon {
			panic(p.expected("':'").withHint("a dictionary is written {key: value}, and a sequence [a, b]"))
		}
		p.next++
		d.Values = append(d.Values, p.expr())
	})
	d.Span = p.since(start)
	return d
}
