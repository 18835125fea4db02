package parser

import (
	"slices"

	"github.com/weir-epl/weir/lang/diag"
)

// pairBraces gives every "{" its closer. If the braces do not balance, it makes them: indentation shows which
// one is at fault, so the error is reported there, once, and the rest of the file parses as it was meant.
func (p *parser) pairBraces() {
	if missing, surplus := p.linkBraces(); missing+surplus > 0 {
		p.insertClosers(p.findFaultyBraces(missing, surplus))
		p.linkBraces()
	}
}

// linkBraces returns how many closing braces are lacking, and how many are left over.
func (p *parser) linkBraces() (missing, surplus int) {
	var open []int
	for i := range p.tokens {
		switch k := p.tokens[i].kind; {
		case k == tLBrace:
			open = append(open, i)
		case k == tRBrace && len(open) == 0:
			surplus++
		case k == tRBrace:
			p.tokens[open[len(open)-1]].closer = int32(i)
			open = open[:len(open)-1]
		}
	}
	return len(open), surplus
}

// findFaultyBraces marks the stray braces, and returns the indexes of the tokens that lack a "}" before them.
func (p *parser) findFaultyBraces(missing, surplus int) (gaps []int) {
	var open []int
	indentOf := func(fromTop int) uint16 { return p.tokens[open[len(open)-fromTop]].indent }
	closeInnermost := func(limit int) {
		opener := open[len(open)-1]
		open, missing = open[:len(open)-1], missing-1
		gaps = append(gaps, p.dedent(opener, limit))
		p.reportUnclosed(p.tokens[opener])
	}
	for i, t := range p.tokens {
		switch t.kind {
		case tLBrace:
			open = append(open, i)
		case tSemicolon:
			for missing > 0 && len(open) > 0 && p.opensLiteral(open[len(open)-1]) {
				closeInnermost(i)
			}
		case tRBrace:
			for missing > 0 && t.startsLine && len(open) > 1 && t.indent < indentOf(1) && t.indent <= indentOf(2) {
				closeInnermost(i)
			}
			if len(open) == 0 || surplus > 0 && t.indent > indentOf(1) && !p.opensLiteral(open[len(open)-1]) {
				p.tokens[i].kind = tStrayBrace
				surplus--
			} else {
				open = open[:len(open)-1]
			}
		case tEOF:
			for len(open) > 0 {
				closeInnermost(i)
			}
		}
	}
	return gaps
}

func (p *parser) reportUnclosed(opener token) {
	p.file.Incomplete = true
	if !p.textLost() {
		p.report(opener.Span, "this '{' is not closed", "add the matching '}'")
	}
	if p.unclosed++; p.unclosed > MaxErrors {
		panic(tooManyErrors{})
	}
}

// opensLiteral reports whether the "{" at index i stands where only a dictionary can.
func (p *parser) opensLiteral(i int) bool {
	if i == 0 {
		return false
	}
	k := p.tokens[i-1].kind
	return k == tAssign || k == tLParen || k == tLBracket || k == tComma || k == kReturn
}

// dedent returns the index of the token that ends the indented lines after the one at head, or else limit.
func (p *parser) dedent(head, limit int) int {
	indent := p.tokens[head].indent
	if first := p.tokens[head+1]; first.indent <= indent && (first.startsLine || indent == 0) {
		return limit // the layout says nothing
	}
	for i := head + 1; i < limit; i++ {
		if t := p.tokens[i]; t.startsLine && t.indent <= indent {
			return i
		}
	}
	return limit
}

func (p *parser) insertClosers(gaps []int) {
	slices.Sort(gaps)
	tokens := make([]token, 0, len(p.tokens)+len(gaps))
	copied := 0
	for _, gap := range gaps {
		end := p.tokens[gap-1].End
		tokens = append(tokens, p.tokens[copied:gap]...)
		tokens = append(tokens, token{Span: diag.Span{Start: end, End: end}, kind: tRBrace})
		copied = gap
	}
	p.tokens = append(tokens, p.tokens[copied:]...)
}

// strayCloser returns the index of the "}" of a body whose "{" was left out before the next token, or 0.
func (p *parser) strayCloser() int {
	indent := p.tokens[p.next-1].indent
	for i := p.next; ; i++ {
		switch t := p.tokens[i]; {
		case t.kind == tStrayBrace:
			return i
		case t.kind == tRBrace, t.startsLine && t.indent <= indent:
			return 0
		case t.kind == tLBrace:
			i = int(t.closer)
		}
	}
}
