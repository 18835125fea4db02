package parser

// place is the kind of list that an item stands in.
type place uint8

const (
	inFile place = iota
	inMembers
	inBlock
	inSwitch
)

// body parses the items between a pair of braces.
func (p *parser) body(in place, item func()) {
	opener := p.tokens[p.next]
	closer := int(opener.closer)
	if opener.kind != tLBrace {
		f := p.expected("'{'").withHint(p.nearWord("returns", "then"))
		if closer = p.strayCloser(); closer == 0 || !opener.startsLine && !p.atStatement() {
			panic(f)
		}
		p.tolerate(f)
	}
	p.nest(opener)
	if opener.kind == tLBrace {
		p.next++
	}
	p.items(closer, in, item)
	p.next++
	p.depth--
}

// items calls item until the token at index end is next. An error in one item does not affect the others.
func (p *parser) items(end int, in place, item func()) {
	for p.next < end {
		start, depth, outer := p.next, p.depth, p.startChain()
		switch t := p.tokens[start]; t.kind {
		case tSemicolon:
			p.report(p.take().Span, "unexpected ';'", "remove it")
			for p.accept(tSemicolon) {
			}
		case tStrayBrace:
			p.next++
			if !p.textLost() {
				p.reportLoss(t.Span, "this '}' closes nothing", "remove it, or add the matching '{'")
			}
		default:
			if f, failed := attempt(item); failed {
				p.depth, p.file.Incomplete = depth, true
				f, meant := p.blameFirstWord(f, start, in)
				p.tolerate(f)
				p.skipItem(start, end, p.bodyOf(start, in, meant), f.overLimit)
			}
		}
		p.endChain(outer)
	}
}

func attempt(item func()) (f failure, failed bool) {
	defer func() {
		if r := recover(); r != nil {
			if f, failed = r.(failure); !failed {
				panic(r)
			}
		}
	}()
	item()
	return f, false
}

// bodyOf guesses what the braces of a failed item hold. Meant is the keyword it was meant to start with, if any.
func (p *parser) bodyOf(start int, in place, meant string) place {
	k := p.tokens[start].kind
	if meant != "" {
		k = keywords[meant]
	}
	switch {
	case k == kSwitch:
		return inSwitch
	case k == kEvent, k == kMonitor, k == kPersistent, k == kAggregate:
		return inMembers
	case k == kAction, k == kStatic, k.startsStatement(), in == inBlock, in == inSwitch:
		return inBlock
	}
	for _, t := range p.tokens[start:] {
		if t.kind == tLBrace || t.kind == tSemicolon {
			break
		}
		switch t.kind {
		case kEvent, kMonitor:
			return inMembers
		case kAction:
			return inBlock
		case tLParen:
			if k != tAtSign {
				return inBlock
			}
		}
	}
	if in == inFile {
		return inMembers
	}
	return inBlock
}

// skipItem moves past the item that starts at index start and failed at the next token. Unless the item is over
// a limit, the bodies that it had yet to reach are parsed for their errors.
func (p *parser) skipItem(start, end int, holds place, overLimit bool) {
	failedAt := p.next
	for i := start; i < end; {
		t := p.tokens[i]
		switch {
		case t.kind == tLBrace && (i < failedAt || p.opensLiteral(i) && !p.holdsStatements(i)):
			i = int(t.closer) + 1
		case t.kind == tLBrace:
			if !overLimit {
				p.next = i
				p.discardBody(holds)
			}
			i = int(t.closer) + 1
			if p.tokens[i].kind == tSemicolon {
				p.next = i + 1
				return
			}
			if k := p.tokens[i].kind; k != kElse && k != kCatch {
				p.next = i
				return
			}
		case i < failedAt:
			i++
		case t.kind == tSemicolon:
			p.next = i + 1
			return
		case i > start && !overLimit && opensItem(t, holds):
			p.next = i
			return
		default:
			i++
		}
	}
	p.next = end
}

// opensItem reports whether t is more likely to start an item than to continue a failed one.
func opensItem(t token, holds place) bool {
	return t.startsLine && (t.kind.startsDeclaration() || t.kind.startsStatement() && t.kind != kFrom && holds != inMembers)
}

// holdsStatements reports whether the "{" at index i is plainly that of a block.
func (p *parser) holdsStatements(i int) bool {
	first := p.tokens[i+1].kind
	return p.tokens[p.tokens[i].closer-1].kind == tSemicolon || first.startsStatement() && first != kFrom
}

func (p *parser) discardBody(holds place) {
	switch holds {
	case inMembers:
		p.members()
	case inSwitch:
		p.cases()
	default:
		p.block()
	}
}
