package parser

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
)

// block parses statements in braces. A single statement without them is reported and read as a block.
func (p *parser) block() *ast.Block {
	if k := p.peek(); k != tLBrace && p.strayCloser() == 0 && (k.startsStatement() && k != kReturn || p.atBareBody()) {
		p.tolerate(p.expected("'{'").withHint("a body needs braces even if it is one statement"))
		return p.looseBlock()
	}
	block := &ast.Block{}
	start := p.here()
	p.body(inBlock, func() { block.Stmts = p.statement(block.Stmts) })
	block.Span = p.since(start)
	return block
}

// atBareBody reports whether a statement that has no body of its own, and ends on this line, is next.
func (p *parser) atBareBody() bool {
	if k := p.peek(); k != tName && k != kReturn {
		return false
	}
	for _, t := range p.tokens[p.next+1:] {
		if t.kind == tSemicolon || t.kind == tLBrace || t.startsLine {
			return t.kind == tSemicolon
		}
	}
	return false
}

// looseBlock parses the body of a loop or listener, which needs no braces.
func (p *parser) looseBlock() *ast.Block {
	first := p.tokens[p.next]
	if first.kind == tLBrace || first.startsLine && p.strayCloser() != 0 {
		return p.block()
	}
	if p.accept(tSemicolon) {
		return &ast.Block{Span: first.Span}
	}
	if !p.atStatement() {
		panic(p.expected("'{'"))
	}
	p.nest(first)
	outer := p.startChain()
	stmts := p.statement(nil)
	p.endChain(outer)
	p.depth--
	return &ast.Block{Span: p.since(first.Start), Stmts: stmts}
}

// atStatement reports whether the next token can start a statement that does something.
func (p *parser) atStatement() bool {
	switch k := p.peek(); k {
	case tName, tDot, tLParen, tLBracket, tString, kSimpleType, kGenericType, kAction, kMonitor, kNew:
		return true
	default:
		return k.startsStatement()
	}
}

// statement appends the next statement to list. A declaration of several names makes several.
func (p *parser) statement(list []ast.Stmt) []ast.Stmt {
	start := p.here()
	switch {
	case p.peek().isKeyword() && p.ahead(1).kind == tAssign:
		return append(list, p.simpleStmt())
	case p.peek().startsStatement():
		return append(list, p.keywordStmt())
	case p.peek() == tLBrace:
		return append(list, p.block())
	case p.atVariables():
		g := p.variables()
		for _, v := range g.Vars {
			list = append(list, &ast.VarDecl{Span: p.since(start), Type: asType(g.Type), Name: asName(v.Name), Init: v.Init})
		}
		return list
	}
	p.rejectNonStatement()
	return append(list, p.simpleStmt())
}

// rejectNonStatement fails at a token that belongs somewhere other than the start of a statement.
func (p *parser) rejectNonStatement() {
	switch k := p.peek(); {
	case p.atKeywordAsName(0):
	case k == kElse:
		panic(p.misplaced("this 'else' follows no 'if'", ""))
	case k == kCatch:
		panic(p.misplaced("this 'catch' follows no 'try'", "a 'try' has exactly one 'catch'"))
	case k.startsDeclaration() && (k != kMonitor || p.ahead(1).kind != tDot) && p.ahead(1).kind != tLt:
		if p.unclosed > 0 {
			panic(failure{})
		}
		panic(p.unexpected("a statement").withHint("it cannot be declared inside an action"))
	case k == tRParen, k == tRBracket, k == tComma, k == tColon, k == tAssign:
		panic(p.unexpected("a statement"))
	}
}

// simpleStmt parses an assignment, or an expression on its own.
func (p *parser) simpleStmt() ast.Stmt {
	first := p.tokens[p.next]
	if second := p.ahead(1); (first.kind == tPlus || first.kind == tMinus) && second.kind == first.kind {
		p.next += 2
		first.End = second.End
		return p.increment(first.Start, p.operand(), first)
	}
	g := match[simpleStmt](p)
	if g.Value == nil && p.peek() == tIncrement {
		return p.increment(first.Start, g.Target, p.take())
	}
	operator := p.assignOperator
	p.endStatement(g.Value)
	switch {
	case g.Value == nil:
		return &ast.ExprStmt{Span: p.since(first.Start), X: g.Target}
	case operator.kind == tCompound && !ast.IsListener(g.Value):
		return p.update(first.Start, g.Target, operator, g.Value)
	}
	return &ast.Assign{Span: p.since(first.Start), Target: g.Target, Value: g.Value}
}

// target parses the expression that starts a statement. An "=" after its first operand is meant to assign.
func (p *parser) target() ast.Expr {
	start := p.here()
	x := p.operand()
	if p.peek() == tEq {
		return x
	}
	return p.binaryFrom(start, x, precOr)
}

// value parses what follows ":=".
func (p *parser) value() ast.Expr {
	p.assignOperator = p.tokens[p.next-1]
	p.checkAssignOperator()
	return p.listenerOrExpr()
}

func (p *parser) listenerOrExpr() ast.Expr {
	start := p.here()
	switch {
	case p.peek() == kOn && !p.atKeywordAsName(0), p.peek() == kOn && p.ahead(1).kind == tDot:
		g := match[onStmt](p)
		return &ast.On{Span: p.since(start), Pattern: g.Pattern, Body: asBlock(g.Body)}
	case p.peek() == kFrom && !p.atKeywordAsName(0):
		return p.streamListenerOrQuery()
	}
	return p.expr()
}

// endStatement consumes the ";" after last, unless that is a listener, which ends with its body.
func (p *parser) endStatement(last ast.Expr) {
	if !ast.IsListener(last) {
		p.semicolon()
	}
}

func (p *parser) keywordStmt() ast.Stmt {
	start := p.here()
	switch p.peek() {
	case kIf, kIfPresent:
		return p.ifChain()
	case kOn, kFrom:
		x := p.listenerOrExpr()
		p.endStatement(x)
		return &ast.ExprStmt{Span: p.since(start), X: x}
	case kSwitch:
		g := match[switchStmt](p)
		s := g.Cases.(*ast.Switch)
		s.Span, s.Subject = p.since(start), g.Subject.node()
		return s
	case kWhile:
		g := match[whileStmt](p)
		return &ast.While{Span: p.since(start), Cond: g.Cond, Body: asBlock(g.Body)}
	case kFor:
		p.rejectForeignLoop()
		g := match[forStmt](p)
		return &ast.For{Span: p.since(start), Var: asName(g.Var), Seq: g.Seq, Body: asBlock(g.Body)}
	case kTry:
		g := match[tryStmt](p)
		return &ast.Try{
			Span: p.since(start), Body: asBlock(g.Body),
			CatchType: asType(g.Caught.Type), CatchVar: asName(g.Caught.Name), Catch: asBlock(g.Catch),
		}
	}
	return p.oneLineStmt()
}

// oneLineStmt parses a statement that starts with a keyword and ends with ";".
func (p *parser) oneLineStmt() ast.Stmt {
	keyword := p.tokens[p.next]
	switch keyword.kind {
	case kBreak:
		return &ast.Break{Span: p.through(p.take())}
	case kContinue:
		return &ast.Continue{Span: p.through(p.take())}
	case kDie:
		return &ast.Die{Span: p.through(p.take())}
	case kReturn:
		g := match[returnStmt](p)
		return &ast.Return{Span: p.through(keyword), Value: g.Value}
	case kThrow:
		g := match[throwStmt](p)
		return &ast.Throw{Span: p.through(keyword), Value: g.Value}
	case kPrint:
		g := match[printStmt](p)
		return &ast.Print{Span: p.through(keyword), Value: g.Value}
	case kLog:
		g := match[logStmt](p)
		return &ast.Log{Span: p.through(keyword), Value: g.Value, Level: asName(g.Level)}
	case kRoute:
		g := match[routeStmt](p)
		if p.spelling(p.ahead(0)) == "to" {
			panic(p.misplaced("'route' takes no destination", "use 'send ... to' to reach a channel or context"))
		}
		return &ast.Send{Span: p.through(keyword), Verb: "route", Value: g.Value}
	case kSend:
		g := match[sendStmt](p)
		return &ast.Send{Span: p.through(keyword), Verb: "send", Value: g.Value, To: g.To}
	case kEmit:
		g := match[emitStmt](p)
		return &ast.Send{Span: p.through(keyword), Verb: p.spelling(keyword), Value: g.Value, To: g.To}
	}
	g := match[spawnStmt](p)
	return &ast.Spawn{Span: p.through(keyword), Call: g.Call, To: g.To}
}

// through consumes a statement's ";" and returns its span.
func (p *parser) through(first token) diag.Span {
	p.semicolon()
	return p.since(first.Start)
}

// ifChain parses "if" or "ifpresent" with all its "else" parts. It loops, so that they do not count as nesting.
func (p *parser) ifChain() ast.Stmt {
	var head ast.Stmt
	var spans []*diag.Span
	tail := &head
	for keyword := p.take(); ; keyword = p.tokens[p.next-1] {
		var clause *diag.Span
		if keyword.kind == kIfPresent {
			g := match[ifPresentClause](p)
			s := &ast.IfPresent{Then: asBlock(g.Then)}
			for _, b := range g.Bindings {
				s.Bindings = append(s.Bindings, b.node())
			}
			*tail, tail, clause = s, &s.Else, &s.Span
		} else {
			g := match[ifClause](p)
			s := &ast.If{Cond: g.Cond, Then: asBlock(g.Then)}
			*tail, tail, clause = s, &s.Else, &s.Span
		}
		clause.Start = keyword.Start
		spans = append(spans, clause)

		if p.accept(kElse) {
			if !p.accept(kIf) && !p.accept(kIfPresent) {
				*tail = p.block()
				break
			}
		} else if !p.acceptElif() {
			break
		}
		p.link(p.tokens[p.next-1])
	}
	for _, s := range spans {
		*s = p.since(s.Start)
	}
	return head
}

func (b binding) node() *ast.Binding { return &ast.Binding{Value: b.Value, Name: asName(b.Name)} }

// cases parses the body of a switch.
func (p *parser) cases() *ast.Switch {
	s := &ast.Switch{}
	p.body(inSwitch, func() {
		keyword := p.tokens[p.next]
		if !p.atWord("case") && !p.atWord("default") {
			panic(p.unexpected("'case' or 'default'"))
		}
		if value := p.ahead(1); value.kind >= tInt && value.kind <= tString || value.kind == kBool {
			panic(failure{
				span: value.Span, message: "a 'case' names a type, not a value",
				hint: "use 'if' and 'else if' to choose by value",
			})
		}
		switch g := match[caseClause](p); {
		case g.Type != nil:
			s.Cases = append(s.Cases, &ast.Case{Type: asType(g.Type), Body: asBlock(g.Body)})
		case s.Default != nil:
			p.reportLoss(keyword.Span, "a 'switch' has only one 'default'", "")
		default:
			s.Default = asBlock(g.Body)
		}
	})
	return s
}
