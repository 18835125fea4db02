package parser

import (
	"strings"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
)

const (
	actionForm = "an action is written 'action name(Type parameter) returns Type { ... }'"
	loopForms  = "write 'for item in items { ... }' or 'while condition { ... }'"
)

func noOperator(text string) string { return "EPL has no " + quote(text) + " operator" }

func operatorHint(text string) string {
	switch text {
	case "?:":
		return "use an 'if' statement"
	case "&":
		return "write 'and', which also works on the bits of integers"
	case "|":
		return "write 'or', which also works on the bits of integers"
	case "^":
		return "write 'xor', or 'x.pow(y)' for a power"
	case "~":
		return "write 'not', which also works on the bits of integers"
	case "++", "--":
		return "write 'x := x " + text[:1] + " 1;'"
	}
	return "write 'x := x " + text[:1] + " y;'"
}

// foreignWordHint returns what EPL has in place of a word that starts a statement or member in other languages.
func foreignWordHint(word string) string {
	switch word {
	case "def", "fn", "func", "function", "void":
		return actionForm
	case "class", "struct":
		return "a type is written 'event Name { ... }'"
	case "do", "foreach", "loop":
		return loopForms
	case "const", "final":
		return "a constant is written 'constant Type NAME := value;'"
	case "private", "protected", "public":
		return "there is no access control; remove it"
	case "finally":
		return "put the statements after the 'catch' block"
	}
	return ""
}

// leadingKeywords lists the keywords that can start an item.
func leadingKeywords(in place) []string {
	switch in {
	case inFile:
		return []string{"aggregate", "event", "monitor", "package", "persistent", "using"}
	case inMembers:
		return []string{"action", "aggregate", "constant", "event", "import", "static", "wildcard"}
	case inSwitch:
		return []string{"case", "default"}
	}
	return []string{
		"else", "emit", "enqueue", "for", "from", "if", "ifpresent", "log", "on", "print", "return", "route", "send",
		"spawn", "switch", "throw", "try", "while",
	}
}

// blameFirstWord replaces f if the likelier cause is that the item which starts at index start begins with a
// misspelt or foreign keyword. It also returns the keyword meant, if any.
func (p *parser) blameFirstWord(f failure, start int, in place) (failure, string) {
	first, second := p.tokens[start], p.tokens[start+1]
	if first.kind != tName || f.message == "" || f.overLimit || second.kind == tDot || second.kind == tLBracket {
		return f, ""
	}
	word := p.spelling(first)
	blamed := failure{span: first.Span, message: quote(word) + " is not a keyword", hint: foreignWordHint(word)}
	if blamed.hint != "" && (second.kind.isWord() || second.kind == tLBrace || word == "foreach") {
		return blamed, ""
	}
	// A call or an assignment that went wrong further on is no sign of a misspelling.
	for _, t := range p.tokens[start:p.next] {
		if t.kind == tAssign || t.kind == tLParen && p.peek() != tLBrace {
			return f, ""
		}
	}
	meant := diag.Nearest(word, leadingKeywords(in))
	if meant == "" {
		return f, ""
	}
	blamed.hint = didYouMean(meant)
	return blamed, meant
}

// nearWord returns a hint if the next token is a misspelling of one of words.
func (p *parser) nearWord(words ...string) string {
	if t := p.tokens[p.next]; t.kind.isWord() {
		if meant := diag.Nearest(p.spelling(t), words); meant != "" {
			return didYouMean(meant)
		}
	}
	return ""
}

func didYouMean(word string) string { return "did you mean " + quote(word) + "?" }

// atKeywordAsName reports whether the token n ahead is a keyword in a place that only a name could take.
func (p *parser) atKeywordAsName(n int) bool {
	if t := p.ahead(n); !t.kind.isKeyword() || !isLetter(p.text[t.Start]) {
		return false
	}
	switch p.ahead(n + 1).kind {
	case tAssign, tEq, tSemicolon, tComma, tRParen, tRBracket, tDot:
		return true
	}
	return false
}

// checkAssignOperator reports the token just consumed unless it is ":=".
func (p *parser) checkAssignOperator() {
	switch t := p.tokens[p.next-1]; t.kind {
	case tEq:
		p.report(t.Span, "'=' compares; it does not assign", "write ':='")
	case tCompound:
		p.reportUpdate(t)
	}
}

func (p *parser) reportUpdate(operator token) {
	text := p.spelling(operator)
	p.report(operator.Span, noOperator(text), operatorHint(text))
}

// update returns the assignment that "target += operand" and its like stand for.
func (p *parser) update(start diag.Pos, target ast.Expr, operator token, operand ast.Expr) ast.Stmt {
	whole := p.since(start)
	value := &ast.Binary{Span: whole, Op: ast.Op(p.spelling(operator)[:1]), OpSpan: operator.Span, X: target, Y: operand}
	return &ast.Assign{Span: whole, Target: target, Value: value}
}

// increment reports "x++" or "++x", and ends the statement.
func (p *parser) increment(start diag.Pos, target ast.Expr, operator token) ast.Stmt {
	p.reportUpdate(operator)
	p.semicolon()
	return p.update(start, target, operator, &ast.IntLit{Span: operator.Span, Value: 1})
}

// acceptElif reads a word that other languages have for "else if" as a plain "if", and reports it.
func (p *parser) acceptElif() bool {
	if !p.atWord("elif") && !p.atWord("elsif") && !p.atWord("elseif") {
		return false
	}
	for _, t := range p.tokens[p.next:] {
		if t.kind == tLBrace {
			break
		}
		if t.kind == tSemicolon || t.kind == tAssign || t.kind == tRBrace {
			return false // it is a name after all
		}
	}
	t := p.take()
	p.report(t.Span, quote(p.spelling(t))+" is not a keyword", "write 'else if'")
	return true
}

// rejectForeignLoop fails at a "for" that has brackets or declares its variable.
func (p *parser) rejectForeignLoop() {
	second := p.ahead(1)
	switch {
	case second.kind == tLParen:
		f := p.misplaced("a 'for' loop takes no brackets", "write 'for item in items { ... }'")
		// Recovery would stop at the semicolons between the brackets.
		for ; p.peek() != tLBrace && p.peek() != tRBrace && p.peek() != tEOF; p.next++ {
			if p.peek() == tSemicolon {
				f.message, f.hint = "EPL has no 'for (start; test; step)' loop", loopForms
			}
		}
		panic(f)
	case second.kind.isWord() && p.ahead(2).kind == tName && p.ahead(3).kind == kIn:
		panic(failure{
			span: second.Span, message: "a 'for' loop does not declare its variable",
			hint: "write " + quote(p.spelling(second)+" "+p.spelling(p.ahead(2))+";") + " before the loop",
		})
	}
}

// newWithArguments reports "new T(...)", and reads it as "new T" or as the constructor call.
func (p *parser) newWithArguments(n *ast.New) ast.Expr {
	opener := p.tokens[p.next]
	args := p.arguments()
	name := shorten(p.text[n.Type.Start:n.Type.End])
	hint := "write 'new " + name + "'"
	if len(args) > 0 {
		hint = "write '" + name + "(...)' to give the fields values"
	}
	p.report(p.since(opener.Start), "'new' takes no arguments", hint)
	if len(args) == 0 {
		return n
	}
	return &ast.Call{Span: p.since(n.Start), Fn: calleeOf(n.Type), Args: args}
}

// calleeOf returns the expression that names a type's constructor.
func calleeOf(t *ast.Type) ast.Expr {
	if keywords[t.Name.Name].isKeyword() {
		return t
	}
	var callee ast.Expr
	for part := range strings.SplitSeq(t.Name.Name, ".") {
		name := &ast.Ident{Span: t.Span, Name: part}
		if callee == nil && !t.Name.Rooted {
			callee = name
		} else {
			callee = &ast.Select{Span: t.Span, X: callee, Name: name}
		}
	}
	return callee
}
