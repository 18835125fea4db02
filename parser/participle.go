package parser

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/weir-epl/weir/lang/ast"
)

// match parses the production G, or fails.
func match[G any](p *parser) *G {
	production, built := p.productions[reflect.TypeFor[G]()].(*participle.Parser[G])
	if !built {
		production = participle.MustBuild[G](append(p.plugIns(), participle.UseLookahead(0))...)
		p.productions[reflect.TypeFor[G]()] = production
	}
	cursor := *p.syncedCursor()
	result, err := production.ParseFromLexer(&cursor, participle.AllowTrailing(true))
	p.next = max(p.next, cursor.Cursor())
	if err != nil {
		panic(p.explain(err))
	}
	return result
}

func (p *parser) plugIns() []participle.Option {
	return []participle.Option{
		plugIn(p, p.expr),
		plugIn(p, p.pattern),
		plugIn(p, func() nameRule { return p.name() }),
		plugIn(p, func() qnameRule { return p.qname() }),
		plugIn(p, func() stringRule { return p.stringLit() }),
		plugIn(p, func() typeRule { return p.typ() }),
		plugIn(p, func() blockRule { return p.block() }),
		plugIn(p, func() bodyRule { return p.looseBlock() }),
		plugIn(p, func() casesRule { return p.cases() }),
		plugIn(p, func() targetRule { return p.target() }),
		plugIn(p, func() valueRule { return p.value() }),
		plugIn(p, func() membersRule { return p.members() }),
	}
}

func plugIn[T any](p *parser, parse func() T) participle.Option {
	return participle.ParseTypeWith(func(cursor *lexer.PeekingLexer) (T, error) {
		p.next = cursor.Cursor()
		result := parse()
		cursor.LoadCheckpoint(p.syncedCursor().MakeCheckpoint())
		return result, nil
	})
}

// syncedCursor brings participle's view up to the next token. Copies are made from this one cursor, so that each
// token is stepped over once however deep the productions nest.
func (p *parser) syncedCursor() *lexer.PeekingLexer {
	p.cursor.FastForward(lexer.RawCursor(p.next - 1))
	return p.cursor
}

// explain puts participle's error in the user's terms. Plug-ins fail by panicking, so the cause is a literal that
// did not match, which only the message names, or else a list that is too long.
func (p *parser) explain(err error) failure {
	if _, unexpected := errors.AsType[*participle.UnexpectedTokenError](err); !unexpected {
		f := p.misplaced(fmt.Sprintf("list reaches the limit of %d items", participle.MaxIterations), "")
		f.overLimit = true
		return f
	}
	message := err.Error()
	_, wanted, _ := strings.Cut(message[strings.LastIndex(message, "(expected")+1:], `"`)
	wanted, _, _ = strings.Cut(wanted, `"`)
	return p.expected(quote(wanted)).withHint(p.nearWord(wanted))
}

func (p *parser) participleTokens() *lexer.PeekingLexer {
	cursor, _ := lexer.Upgrade(&tokenFeed{text: p.text, tokens: p.tokens}) // fails only if the feed does
	return cursor
}

// tokenFeed hands tokens to participle, whose productions look only at their text.
type tokenFeed struct {
	text   string
	tokens []token
}

// Next implements lexer.Lexer.
func (f *tokenFeed) Next() (lexer.Token, error) {
	t := f.tokens[0]
	f.tokens = f.tokens[1:]
	switch t.kind {
	case tEOF:
		return lexer.Token{Type: lexer.EOF}, nil
	case tEq, tCompound:
		// A production meets these only where ":=" was meant; valueRule reports them.
		return lexer.Token{Value: ":="}, nil
	}
	return lexer.Token{Value: f.text[t.Start:t.End]}, nil
}

// These unwrap what a plug-in returned. A part that was left out gives nil.

func asName(r nameRule) *ast.Ident {
	name, _ := r.(*ast.Ident)
	return name
}

func asType(r typeRule) *ast.Type {
	t, _ := r.(*ast.Type)
	return t
}

func asBlock(r ast.Node) *ast.Block { return r.(*ast.Block) }

func asMembers(r membersRule) []ast.Decl { return r.([]ast.Decl) }
