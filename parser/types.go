package parser

import (
	"strings"

	"github.com/weir-epl/weir/lang/ast"
)

// name parses a name that is being declared or used on its own.
func (p *parser) name() *ast.Ident {
	t := p.tokens[p.next]
	if t.kind != tName {
		after := p.ahead(1).kind
		opensDefinition := t.kind.isKeyword() && isLetter(p.text[t.Start]) && !t.startsLine &&
			(after == tLParen || after == tLBrace || after == kIn || after == tLt || after == tGt || after == tLe)
		if !p.atKeywordAsName(0) && !opensDefinition {
			panic(p.expected("a name"))
		}
		word := p.spelling(t)
		p.report(t.Span, quote(word)+" is a keyword, so it cannot be a name", "write "+quote("#"+word)+", or choose another name")
	}
	return p.ident(p.take())
}

// nameAfterDot parses the name of a member, where a keyword can mean nothing else.
func (p *parser) nameAfterDot() token {
	t := p.tokens[p.next]
	if t.kind != tName && (!t.kind.isKeyword() || t.startsLine || !isLetter(p.text[t.Start])) {
		panic(p.expected("a name after '.'"))
	}
	return p.take()
}

func (p *parser) ident(t token) *ast.Ident { return &ast.Ident{Span: t.Span, Name: p.bare(t)} }

func (p *parser) bare(t token) string { return strings.TrimPrefix(p.spelling(t), "#") }

func (p *parser) qname() *ast.QName {
	start := p.here()
	rooted := p.accept(tDot)
	first := p.next
	if p.peek() == tName {
		p.next++
	} else {
		p.name()
	}
	for p.accept(tDot) {
		if p.peek() == tStar {
			panic(p.misplaced("a name cannot end in '*'", "write one 'using' line for each type"))
		}
		p.nameAfterDot()
	}
	if parts := (p.next - first + 1) / 2; parts > MaxChain {
		p.chain = parts
		p.link(p.tokens[first])
	}
	return &ast.QName{Span: p.since(start), Name: p.joined(p.tokens[first:p.next]), Rooted: rooted}
}

// joined returns the text of tokens without what lies between them, and without any '#'.
func (p *parser) joined(tokens []token) string {
	text := p.text[tokens[0].Start:tokens[len(tokens)-1].End]
	length := 0
	for _, t := range tokens {
		length += len(p.bare(t))
	}
	if length == len(text) {
		return text
	}
	var name strings.Builder
	for _, t := range tokens {
		name.WriteString(p.bare(t))
	}
	return name.String()
}

func (p *parser) typ() *ast.Type {
	first := p.tokens[p.next]
	t := &ast.Type{}
	switch first.kind {
	case kSimpleType:
		t.Name = p.keywordAsTypeName()
	case kGenericType, kAction:
		t.Name = p.keywordAsTypeName()
		p.typeArguments(t)
	case tName, tDot:
		t.Name = p.qname()
		if p.peek() == tLt {
			panic(p.misplaced(quote(t.Name.Name)+" takes no type arguments",
				"the containers are sequence<T>, dictionary<K, V> and optional<T>"))
		}
	default:
		panic(p.expected("a type"))
	}
	t.Span = p.since(first.Start)
	if p.peek() == tLBracket && p.ahead(1).kind == tRBracket {
		p.next += 2
		element := shorten(p.text[t.Start:t.End])
		p.report(p.since(t.Start), "EPL has no array types", "write 'sequence<"+element+">'")
		return &ast.Type{Span: p.since(t.Start), Name: &ast.QName{Span: t.Span, Name: "sequence"}, Args: []*ast.Type{t}}
	}
	return t
}

func (p *parser) keywordAsTypeName() *ast.QName {
	t := p.take()
	return &ast.QName{Span: t.Span, Name: p.spelling(t)}
}

func (p *parser) typeArguments(t *ast.Type) {
	name := t.Name.Name
	form, count := name+"<T>", 1
	switch name {
	case "dictionary":
		form, count = "dictionary<K, V>", 2
	case "action":
		form = "action<T, U> returns R"
	}
	if p.peek() != tLt {
		panic(p.expected("'<'").withHint("the type is written " + form))
	}
	opener := p.take()
	p.nest(opener)
	for more := p.peek() != tGt; more; more = p.accept(tComma) {
		t.Args = append(t.Args, p.typ())
	}
	p.expectCloser(opener, tGt, "'>'")
	if name != "action" && len(t.Args) != count {
		panic(failure{
			span: p.since(t.Name.Start), message: "wrong number of type arguments", hint: "the type is written " + form,
		})
	}
	if name == "action" && p.accept(kReturns) {
		t.Result = p.typ()
	}
	p.depth--
}

// atVariables reports whether a declaration of variables is next, rather than an expression.
func (p *parser) atVariables() bool {
	n := 1
	switch p.peek() {
	case kAction:
		return p.ahead(1).kind == tLt
	case kGenericType:
		n = p.afterTypeArguments()
		fallthrough
	case kSimpleType:
		return p.ahead(n).kind != tDot && p.ahead(n).kind != tLParen
	case tDot:
		n = 0
	case tName:
	default:
		return false
	}
	for p.ahead(n).kind == tDot && p.ahead(n+1).kind.isWord() {
		n += 2
	}
	switch after := p.ahead(n + 1).kind; p.ahead(n).kind {
	case tName:
		return true
	case tLBracket:
		return after == tRBracket
	case tLt:
		return after == kSimpleType || after == kGenericType || p.ahead(n+2).kind == tGt
	}
	return !p.ahead(n).startsLine && p.atKeywordAsName(n)
}

// afterTypeArguments returns how far ahead the angle brackets that follow the next token end.
func (p *parser) afterTypeArguments() int {
	for n, open := 1, 0; ; n++ {
		switch k := p.ahead(n).kind; {
		case k == tLt:
			open++
		case k == tGt && open == 1:
			return n + 1
		case k == tGt:
			open--
		case open == 0, !k.isWord() && k != tDot && k != tComma:
			return n
		}
	}
}
