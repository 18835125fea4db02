package value

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/types"
)

// Parser reads values from the text that AppendText writes. It serves one goroutine at a time.
// Its errors are ParseExceptions, and what it returns never points into the text.
type Parser struct {
	// Lookup returns the loaded event type with this full name, or nil.
	Lookup func(name string) *types.Type
	// Names, if set, lists the loaded event types, to suggest one for a misspelt name.
	Names func() []string
	// Now is the time that events are stamped with.
	Now float64

	text      string // may be the caller's buffer, so any part that is kept must be copied
	at        int
	depth     int
	external  bool
	numbering bool    // whether objects take numbers here, for @n
	objects   []Value // by number

	// The first failure, and the innermost field around it. Methods that fail set it and return false.
	problem, field string

	cache *eventCache // nil until ParseEvent is used
}

// eventCache is what makes a stream of events cheap to read.
type eventCache struct {
	recent      [4]recentType
	records     map[string]*Record     // the one that is reused for each type
	held        map[string]*types.Type // by their spelling in any(...)
	interned    [internSlots]string
	evictSecond bool
}

func newEventCache() *eventCache {
	return &eventCache{records: map[string]*Record{}, held: map[string]*types.Type{}}
}

type recentType struct {
	name   string
	record *Record
	cyclic bool
}

// maxHeldNames bounds eventCache.held, since one type has endless spellings.
const maxHeldNames = 256

// Parse reads a value of type t. A number must take up the whole text apart from white space. As in Apama,
// whatever follows any other value is ignored.
func (p *Parser) Parse(t *types.Type, text string) (Value, error) {
	p.start(text, false)
	var v Value
	number := t.Kind == types.KindInteger || t.Kind == types.KindFloat || t.Kind == types.KindDecimal
	ok := p.beginRoot(t) && p.read(t, &v) && (!number || p.readEnd())
	if err := p.finish(ok); err != nil {
		return Value{}, err
	}
	return v, nil
}

// ParseEvent reads an event of any loaded type, and marks it as external.
// The next call may overwrite the record, but not its strings or the objects in its fields. To keep it, use
// Clone, since a potentially cyclic event can refer to itself.
func (p *Parser) ParseEvent(line []byte) (*Record, error) {
	if p.cache == nil {
		p.cache = newEventCache()
	}
	p.start(unsafe.String(unsafe.SliceData(line), len(line)), true)
	p.depth++
	r := p.readEventName()
	ok := r != nil && p.readFields(r)
	if ok && p.at < len(p.text) {
		ok = p.skipAfterEvent()
	}
	if err := p.finish(ok); err != nil {
		return nil, err
	}
	return r, nil
}

// skipAfterEvent ignores the rest of a line, as Apama does, unless that would lose a second event.
func (p *Parser) skipAfterEvent() bool {
	_ = p.take(';') || p.take(',')
	name, start := p.word(), p.at
	if p.at += len(name); name == "" || name[0] == '/' || name[0] == '#' || p.peek() != '(' {
		return true
	}
	p.at = start
	return p.expected("one event on a line")
}

// Forget drops the types that have been cached since ParseEvent was first used. Call it when one is deleted.
func (p *Parser) Forget() {
	if c := p.cache; c != nil {
		clear(c.recent[:])
		clear(c.records)
		clear(c.held)
	}
}

func (p *Parser) start(text string, external bool) {
	p.text, p.at, p.depth, p.external = text, 0, 0, external
}

func (p *Parser) beginRoot(t *types.Type) bool {
	p.numbering = t.Cyclic()
	return t.Parseable() || p.unparseable(t)
}

func (p *Parser) readEnd() bool {
	p.peek()
	return p.at == len(p.text) || p.expected("nothing more")
}

func (p *Parser) finish(ok bool) error {
	p.text = ""
	if len(p.objects) > 0 {
		clear(p.objects)
		p.objects = p.objects[:0]
	}
	if ok {
		return nil
	}
	return &Fault{Kind: ParseException, Message: p.field + p.problem}
}

// readEventName does what beginRoot does, and returns the record to reuse for the type that the text names, or nil.
func (p *Parser) readEventName() *Record {
	c := p.cache
	for i := range c.recent {
		known := &c.recent[i]
		if n := len(known.name); n > 0 && len(p.text) > n && p.text[n] == '(' && p.text[:n] == known.name {
			p.at, p.numbering = n, known.cyclic
			return known.record
		}
	}
	name := p.word()
	if name == "" {
		p.expected("the name of an event type")
		return nil
	}
	r := c.records[name]
	if r == nil {
		t := p.typeNamed(name)
		if t == nil {
			return nil
		}
		if t.Kind != types.KindEvent {
			p.fail("%s is not an event type", t)
			return nil
		}
		r = NewRecord(t)
		c.records[t.Name] = r
	}
	if !p.beginRoot(r.typ) {
		return nil
	}
	p.at += len(name)
	copy(c.recent[1:], c.recent[:])
	c.recent[0] = recentType{r.typ.Name, r, p.numbering}
	return r
}

// typeNamed returns the type that a part of the text spells, or nil.
func (p *Parser) typeNamed(name string) *types.Type {
	for _, t := range [...]*types.Type{types.String, types.Float, types.Integer, types.Boolean, types.Decimal} {
		if name == t.Name {
			return t
		}
	}
	if p.cache != nil {
		if t := p.cache.held[name]; t != nil {
			return t
		}
	}
	name = strings.Clone(name)
	t, err := types.ParseName(name, p.Lookup)
	if err != nil {
		p.fail("%v%s", err, p.suggestion(err))
		return nil
	}
	if p.cache != nil {
		if len(p.cache.held) == maxHeldNames {
			clear(p.cache.held)
		}
		p.cache.held[name] = t
	}
	return t
}

func (p *Parser) suggestion(err error) string {
	if unknown, ok := errors.AsType[*types.UnknownTypeError](err); ok && p.Names != nil {
		if near := diag.Nearest(unknown.Name, p.Names()); near != "" {
			return fmt.Sprintf("; did you mean %q?", near)
		}
	}
	return ""
}

var blank = [256]bool{' ': true, '\t': true, '\r': true, '\n': true}

// peek skips white space, and returns the next byte, or 0 at the end.
func (p *Parser) peek() byte {
	for ; uint(p.at) < uint(len(p.text)); p.at++ {
		if c := p.text[p.at]; !blank[c] {
			return c
		}
	}
	return 0
}

// take consumes the mark if it is next.
func (p *Parser) take(mark byte) bool {
	if p.peek() != mark {
		return false
	}
	p.at++
	return true
}

func (p *Parser) require(mark byte) bool {
	return p.take(mark) || p.expected(`"`+string(rune(mark))+`"`)
}

// endsWord marks the bytes that no name or number contains.
var endsWord = [256]bool{
	' ': true, '\t': true, '\r': true, '\n': true, ',': true, ':': true, ';': true, '"': true,
	'(': true, ')': true, '[': true, ']': true, '{': true, '}': true,
}

// word returns the name or number that comes next, without consuming it.
func (p *Parser) word() string {
	p.peek()
	end := p.at
	for end < len(p.text) && !endsWord[p.text[end]] {
		end++
	}
	return p.text[p.at:end]
}

func (p *Parser) takeWord(word string) bool {
	if p.word() != word {
		return false
	}
	p.at += len(word)
	return true
}

func (p *Parser) fail(format string, args ...any) bool {
	p.problem, p.field = fmt.Sprintf(format, args...), ""
	return false
}

func (p *Parser) unparseable(t *types.Type) bool {
	return p.fail("a value of type %s cannot be read from text", t)
}

func (p *Parser) expected(what string) bool {
	found := p.word()
	switch {
	case p.at == len(p.text):
		return p.fail("expected %s, found the end of the text", what)
	case p.text[p.at] == '"':
		return p.fail("expected %s, found a string at column %d", what, p.column())
	case found == "":
		found = p.text[p.at : p.at+1]
	}
	return p.fail("expected %s, found %.40q at column %d", what, found, p.column())
}

func (p *Parser) column() int { return utf8.RuneCountInString(p.text[:p.at]) + 1 }

// inField says where a failure was, unless a field further in already has.
func (p *Parser) inField(t *types.Type, i int) bool {
	if p.field == "" {
		p.field = fmt.Sprintf("field %s of %s: ", t.Fields[i].Name, t)
	}
	return false
}
