// Package parser turns EPL source into a syntax tree, and reports every syntax error on the way.
//
// A hand-written lexer makes the tokens and pairs their braces. Declarations and statements are participle
// productions (grammar.go), each chosen by its first tokens so that nothing backtracks. Expressions, types,
// event patterns and stream queries are plugged into them and parsed by precedence climbing.
//
// A slip whose meaning is plain, such as "==" or a missing ";", is reported and read as it was meant. Any other
// error abandons the statement or member that holds it, and parsing resumes after that (recovery.go).
package parser

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/alecthomas/participle/v2/lexer"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
)

// The limits on one file. MaxNesting and MaxChain together bound the height of the tree, so that later passes
// can recurse over it.
const (
	// MaxSourceSize is the most bytes in a file.
	MaxSourceSize = 16 << 20
	// MaxNesting is how deep brackets, bodies, prefix operators and queries can lie within each other.
	MaxNesting = 1000
	// MaxChain is the most binary operators, suffixes (".x", "[i]", "(a)") and "else if"s that can be applied
	// one to the result of another.
	MaxChain = 10000
	// MaxErrors is how many errors are reported before the rest of a file is given up.
	MaxErrors = 1000
)

// Parse parses one file, which is UTF-8 or starts with a byte-order mark. It is safe for concurrent use.
// It always returns a tree, in which only the fields documented as optional can be nil, and the errors in order
// of position.
func Parse(name string, data []byte) (*ast.File, diag.List) {
	text, err := decode(data)
	file := &ast.File{Source: diag.NewSource(name, text)}
	if err != nil {
		file.Incomplete = true
		return file, diag.List{{Source: file.Source, Message: err.Error()}}
	}

	p := idleParsers.Get().(*parser)
	p.file, p.text = file, text
	p.run()
	errs := p.errors
	*p = parser{productions: p.productions}
	idleParsers.Put(p)

	errs.Sort()
	return file, errs
}

func decode(data []byte) (string, error) {
	if len(data) > MaxSourceSize {
		return "", fmt.Errorf("file is larger than the limit of %d MiB; split it", MaxSourceSize>>20)
	}
	// The fallback passes invalid UTF-8 through, so that the lexer can tell where it does harm.
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text), err
}

// idleParsers keeps built productions for the next file. They cannot be shared, because participle gives a
// plugged-in function no state but what it closes over.
var idleParsers = sync.Pool{New: func() any { return &parser{productions: map[reflect.Type]any{}} }}

type parser struct {
	productions map[reflect.Type]any // a *participle.Parser[G] for each G used so far

	file   *ast.File
	text   string
	errors diag.List
	// brokenLines lists, in order, the lines on which an unclosed string or comment starts. What else looks wrong
	// on them, or with the file's braces, follows from that.
	brokenLines []int
	// unclosed counts the "}" tokens that had to be made up.
	unclosed int

	tokens []token
	next   int                 // index into tokens; it never goes back
	cursor *lexer.PeekingLexer // participle's view of tokens, at or before next

	assignOperator token // the last one consumed

	depth int // present nesting
	chain int // the longest chain so far in the present operand or statement
}

func (p *parser) run() {
	defer p.stopAtErrorLimit()
	p.scan()
	p.pairBraces()
	p.cursor = p.participleTokens()
	p.items(len(p.tokens)-1, inFile, p.fileItem)
}

func (p *parser) peek() kind { return p.tokens[p.next].kind }

// ahead returns the token n after the next one, or the end of the file.
func (p *parser) ahead(n int) token { return p.tokens[min(p.next+n, len(p.tokens)-1)] }

// take consumes the next token, which must not be the end of the file.
func (p *parser) take() token {
	p.next++
	return p.tokens[p.next-1]
}

func (p *parser) accept(k kind) bool {
	if p.peek() != k {
		return false
	}
	p.next++
	return true
}

// atWord reports whether the next token is a word that is a keyword only in some places.
func (p *parser) atWord(word string) bool {
	return p.peek() == tName && p.spelling(p.tokens[p.next]) == word
}

func (p *parser) acceptWord(word string) bool { return p.atWord(word) && p.accept(tName) }

func (p *parser) spelling(t token) string { return p.text[t.Start:t.End] }

// here returns where the next token starts.
func (p *parser) here() diag.Pos { return p.tokens[p.next].Start }

// since returns the span from start to the end of the last token consumed.
func (p *parser) since(start diag.Pos) diag.Span {
	return diag.Span{Start: start, End: p.tokens[p.next-1].End}
}
