package parser

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir-epl/weir/lang/diag"
)

// failure is the panic that abandons a statement or member.
type failure struct {
	span          diag.Span
	message, hint string // the message is empty if the cause has been reported
	overLimit     bool
}

// tooManyErrors is the panic that abandons the file.
type tooManyErrors struct{}

// report records an error that leaves the tree whole.
func (p *parser) report(at diag.Span, message, hint string) {
	for _, e := range p.errors {
		if e.Span == at {
			return
		}
	}
	full := len(p.errors) == MaxErrors
	if full {
		message, hint = fmt.Sprintf("more than %d errors; the rest are not shown", MaxErrors), ""
	}
	p.errors = append(p.errors, &diag.Error{Source: p.file.Source, Span: at, Message: message, Hint: hint})
	if full {
		panic(tooManyErrors{})
	}
}

// reportLoss records an error for which something is left out of the tree.
func (p *parser) reportLoss(at diag.Span, message, hint string) {
	p.file.Incomplete = true
	p.report(at, message, hint)
}

// reportBreak records an error after which the lexer cannot tell what is code.
func (p *parser) reportBreak(at diag.Span, message, hint string) {
	p.brokenLines = append(p.brokenLines, p.file.Source.Line(at.Start))
	p.reportLoss(at, message, hint)
}

func (p *parser) textLost() bool { return len(p.brokenLines) > 0 }

func (p *parser) stopAtErrorLimit() {
	switch r := recover().(type) {
	case nil:
	case tooManyErrors:
		p.file.Incomplete = true
	default:
		panic(r)
	}
}

// misplaced describes a fault in the next token.
func (p *parser) misplaced(message, hint string) failure {
	return failure{span: p.tokens[p.next].Span, message: message, hint: hint}
}

// unexpected describes finding the next token in place of what is wanted.
func (p *parser) unexpected(wanted string) failure {
	t := p.tokens[p.next]
	text := p.spelling(t)
	switch {
	case t.kind == tIllegal, t.kind == tRBrace && text == "", t.kind == tEOF && p.textLost():
		return failure{}
	case t.kind == tForeign, t.kind == tIncrement, t.kind == tCompound:
		if text == "?" {
			text = "?:"
		}
		return p.misplaced(noOperator(text), operatorHint(text))
	}
	f := p.misplaced("expected "+wanted+", found "+p.describe(t), "")
	if t.kind == tAssign {
		f.hint = "':=' assigns, and only as a statement; '=' compares"
	}
	return f
}

// expected is like unexpected, but points at the end of the line if that is where something is lacking.
func (p *parser) expected(wanted string) failure {
	f := p.unexpected(wanted)
	if t := p.tokens[p.next]; t.startsLine && t.kind != tForeign {
		f.span = p.gap()
	}
	return f
}

// gap returns the place just after the last token consumed.
func (p *parser) gap() diag.Span { return p.since(p.tokens[p.next-1].End) }

func (f failure) withHint(hint string) failure {
	if f.hint == "" {
		f.hint = hint
	}
	return f
}

// tolerate reports a failure without abandoning anything.
func (p *parser) tolerate(f failure) {
	if _, broken := slices.BinarySearch(p.brokenLines, p.file.Source.Line(f.span.Start)); f.message != "" && !broken {
		p.report(f.span, f.message, f.hint)
	}
}

func (p *parser) expect(k kind, wanted string) token {
	if p.peek() != k {
		panic(p.expected(wanted))
	}
	return p.take()
}

func (p *parser) expectWord(word string) {
	if !p.acceptWord(word) {
		panic(p.expected(quote(word)).withHint(p.nearWord(word)))
	}
}

// expectCloser consumes the bracket that matches opener.
func (p *parser) expectCloser(opener token, k kind, wanted string) {
	if p.accept(k) {
		return
	}
	if k == tRBrace && p.spelling(p.tokens[opener.closer]) == "" {
		panic(failure{}) // pairBraces has reported it
	}
	f := p.expected(wanted)
	switch p.peek() {
	case tSemicolon, tLBrace, tRBrace, tRParen, tRBracket, tEOF:
		source := p.file.Source
		f.hint = fmt.Sprintf("the %s at line %d, column %d is not closed",
			quote(p.spelling(opener)), source.Line(opener.Start), source.Column(opener.Start))
	}
	panic(f)
}

// semicolon ends a statement or member. One that is missing at the end of a line is taken as read.
func (p *parser) semicolon() {
	if p.accept(tSemicolon) {
		return
	}
	t := p.tokens[p.next]
	f := p.expected("';'")
	if t.kind == tRBrace || t.startsLine && (t.kind.isWord() || t.kind == tAtSign || t.kind == tEOF) {
		f.span = p.gap()
		p.tolerate(f)
		return
	}
	if t.kind.isWord() {
		f.span = p.gap()
	}
	panic(f)
}

// nest counts a level of nesting that starts at t. The caller undoes it with p.depth--.
func (p *parser) nest(t token) {
	if p.depth++; p.depth > MaxNesting {
		panic(failure{
			span: t.Span, overLimit: true,
			message: fmt.Sprintf("nesting is deeper than the limit of %d", MaxNesting),
			hint:    "move the inner parts into variables or actions",
		})
	}
}

// link counts one more link, at t, of the present chain.
func (p *parser) link(t token) {
	if p.chain++; p.chain > MaxChain {
		panic(failure{
			span: t.Span, overLimit: true,
			message: fmt.Sprintf("chain of operators or 'else if's is longer than the limit of %d", MaxChain),
			hint:    "split it into several statements",
		})
	}
}

// startChain starts counting the links of a new operand or statement. Its result goes to endChain.
func (p *parser) startChain() (outer int) {
	outer, p.chain = p.chain, 0
	return outer
}

func (p *parser) endChain(outer int) { p.chain = max(p.chain, outer) }

func (p *parser) describe(t token) string {
	switch {
	case t.kind == tEOF:
		return "the end of the file"
	case t.kind == tString:
		return "a string"
	case t.kind.isKeyword() && isLetter(p.text[t.Start]):
		return "keyword " + quote(p.spelling(t))
	}
	return quote(p.spelling(t))
}

func quote(text string) string { return "'" + shorten(text) + "'" }

// shorten cuts source text to a length that suits a message.
func shorten(text string) string {
	const most = 40
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
