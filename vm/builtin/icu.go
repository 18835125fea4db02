package builtin

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// icuPattern rewrites the parts of ICU's regular expression syntax that regexp2 lacks or reads differently:
// nested sets with their operators, POSIX class names, and a few escapes. Mistakes are left for regexp2 to report.
type icuPattern struct {
	rest    string
	nesting int
}

// maxSetNesting bounds the recursion. Deeper brackets are plain characters.
const maxSetNesting = 100

func translateICU(pattern string) string {
	p := icuPattern{rest: pattern}
	var out strings.Builder
	for p.rest != "" {
		switch p.rest[0] {
		case '[':
			out.WriteString(p.set())
		case '\\':
			text, _ := p.escape()
			out.WriteString(text)
		default:
			out.WriteString(p.take(1))
		}
	}
	return out.String()
}

func (p *icuPattern) take(n int) string {
	n = min(n, len(p.rest))
	taken := p.rest[:n]
	p.rest = p.rest[n:]
	return taken
}

func (p *icuPattern) skip(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

// escape reads a backslash sequence. If it has become a set, it cannot be put inside brackets.
func (p *icuPattern) escape() (text string, isSet bool) {
	switch text = p.take(2); text {
	case `\Q`:
		text, p.rest, _ = strings.Cut(p.rest, `\E`)
		return quoteMeta(text), false
	case `\_`:
		return "_", false
	case `\h`, `\H`:
		return setOf(posixClasses["blank"], text == `\H`), true
	case `\v`, `\V`:
		return setOf(`\n-\r\u0085\u2028\u2029`, text == `\V`), true
	case `\p`, `\P`:
		if members := p.className("{", "}"); members != "" {
			return setOf(members, text == `\P`), true
		}
	}
	return text, false
}

// quoteMeta makes text stand for itself, inside a set or outside.
func quoteMeta(text string) string {
	var quoted []byte
	for _, c := range []byte(text) {
		if c < utf8.RuneSelf {
			quoted = fmt.Appendf(quoted, `\x%02x`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(quoted)
}

// className reads a POSIX class name between two marks, and returns its members. Otherwise it reads nothing.
func (p *icuPattern) className(open, shut string) string {
	const longest = len("[:^xdigit:]")
	inside, opened := strings.CutPrefix(p.rest[:min(longest, len(p.rest))], open)
	name, _, closed := strings.Cut(inside, shut)
	members := posixClasses[strings.ToLower(name)]
	if !opened || !closed || members == "" {
		return ""
	}
	p.take(len(open) + len(name) + len(shut))
	return members
}

// set reads a bracketed set, and returns a pattern for one of its characters. && and -- become look-aheads.
func (p *icuPattern) set() string {
	if members := p.className("[:", ":]"); members != "" {
		return setOf(members, false)
	}
	if members := p.className("[:^", ":]"); members != "" {
		return setOf(members, true)
	}
	p.nesting++
	defer func() { p.nesting-- }()
	p.take(1)
	negated := p.skip("^")
	pattern, plain := p.union()
	for !p.skip("]") {
		if p.rest == "" {
			return "[" // unterminated
		}
		lookAhead := "(?!"
		if p.take(2) == "&&" {
			lookAhead = "(?="
		}
		right, _ := p.union()
		pattern, plain = "(?:"+lookAhead+right+")"+pattern+")", false
	}
	switch {
	case !negated:
		return pattern
	case plain:
		return "[^" + pattern[1:]
	}
	return "(?:(?!" + pattern + `)[\s\S])`
}

// union reads a set's members up to an operator or its end. A plain result is one pair of brackets.
func (p *icuPattern) union() (pattern string, plain bool) {
	var members strings.Builder
	var sets []string
	for first := true; p.rest != "" && (first || !p.atOperatorOrEnd()); first = false {
		switch c := p.rest[0]; {
		case c == '[' && p.nesting < maxSetNesting:
			sets = append(sets, p.set())
		case c == '\\':
			if text, isSet := p.escape(); isSet {
				sets = append(sets, text)
			} else {
				members.WriteString(text)
			}
		case c == '[' || c == ']' || c == '^':
			members.WriteString(`\` + p.take(1))
		default:
			members.WriteString(p.take(1))
		}
	}
	if len(sets) == 0 {
		return setOf(members.String(), false), true
	}
	if members.Len() > 0 {
		sets = append(sets, setOf(members.String(), false))
	}
	return "(?>" + strings.Join(sets, "|") + ")", false
}

func (p *icuPattern) atOperatorOrEnd() bool {
	return p.rest[0] == ']' || strings.HasPrefix(p.rest, "&&") || strings.HasPrefix(p.rest, "--")
}

func setOf(members string, negated bool) string {
	if negated {
		return "[^" + members + "]"
	}
	return "[" + members + "]"
}

var posixClasses = map[string]string{
	"alnum":  `\p{L}\p{Nl}\p{Nd}`,
	"alpha":  `\p{L}\p{Nl}`,
	"ascii":  `\x00-\x7f`,
	"blank":  `\t\p{Zs}`,
	"cntrl":  `\p{Cc}`,
	"digit":  `\d`,
	"graph":  `\p{L}\p{M}\p{N}\p{P}\p{S}`,
	"lower":  `\p{Ll}`,
	"print":  `\p{L}\p{M}\p{N}\p{P}\p{S}\p{Zs}`,
	"punct":  `\p{P}`,
	"space":  `\s`,
	"upper":  `\p{Lu}`,
	"word":   `\w`,
	"xdigit": `\da-fA-F`,
}
