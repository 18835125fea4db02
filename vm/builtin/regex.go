package builtin

import (
	"errors"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

const (
	matchTimeLimit = time.Second
	// A call that finds many matches gets this much more time for each character of its text.
	timePerCharacter = 10 * time.Microsecond
	maxBacktracking  = 4 << 20 // stack slots
	maxCachedRegexes = 256
	everyMatchPrefix = "(!g)"
)

type regexKey struct {
	pattern string
	whole   bool // the pattern must cover the whole text
}

// regex compiles a pattern, or finds it in the cache.
func (s *Scratch) regex(pattern string, whole bool) (*regexp2.Regexp, error) {
	pattern = strings.TrimPrefix(pattern, everyMatchPrefix)
	if re, ok := s.regexes[regexKey{pattern, whole}]; ok {
		return s.limit(re), nil
	}
	pattern = strings.Clone(pattern)
	re, err := compileRegex(translateICU(pattern))
	if err == nil && whole {
		// The line break ends a trailing comment, and (?x) makes it no part of the pattern if there is none.
		re, err = compileRegex(`\A(?:` + re.String() + "(?x)\n" + `)\z`)
	}
	if err != nil {
		if mistake, ok := errors.AsType[*syntax.Error](err); ok {
			mistake.Expr = excerpt(pattern)
		}
		return nil, value.Throw(value.IllegalArgumentException, "%v", err)
	}
	if s.regexes == nil || len(s.regexes) >= maxCachedRegexes {
		s.regexes = map[regexKey]*regexp2.Regexp{}
	}
	s.regexes[regexKey{pattern, whole}] = re
	return s.limit(re), nil
}

func compileRegex(pattern string) (*regexp2.Regexp, error) {
	return regexp2.Compile(pattern,
		regexp2.OptionMaintainCaptureOrder(), regexp2.OptionMaxBacktrackingStackSize(maxBacktracking))
}

func (s *Scratch) matchFault(err error, pattern string) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, regexp2.ErrMatchTimeout):
		s.timedOut = true
		return value.Throw(value.IllegalStateException,
			"regular expression %q took more than %v; simplify it or shorten the text", excerpt(pattern), matchTimeLimit)
	}
	return value.Throw(value.IllegalStateException,
		"regular expression %q backtracks too deeply; simplify it or shorten the text", excerpt(pattern))
}

// match is one place where a pattern was found. It is valid only while it is being visited.
type match struct {
	regexp2.MatchView
	text []rune
}

// group returns what a group captured, which is nothing if it took no part in the match.
func (m match) group(number int) []rune {
	start, length, _ := m.GroupRange(number)
	return m.text[start : start+length]
}

// eachMatch visits the matches of pattern in text until visit returns false.
func (s *Scratch) eachMatch(pattern string, text []rune, visit func(match) bool) error {
	re, err := s.regex(pattern, false)
	if err != nil {
		return err
	}
	started, allowed := time.Now(), matchTimeLimit+time.Duration(len(text))*timePerCharacter
	late := false
	err = re.FindRunesMatches(text, 0, func(view regexp2.MatchView) bool {
		if !visit(match{view, text}) {
			return false
		}
		late = !s.unlimited && time.Since(started) > allowed
		return !late
	})
	if late {
		err = regexp2.ErrMatchTimeout
	}
	return s.matchFault(err, pattern)
}

func stringMatches(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
	re, err := env.Scratch().regex(args[1].Str(), true)
	if err != nil {
		return value.Value{}, err
	}
	found, err := re.MatchString(args[0].Str())
	return value.Bool(found), env.Scratch().matchFault(err, args[1].Str())
}

func stringSearch(env Env, def *types.Action, args []value.Value) (value.Value, error) {
	found := value.NewSequence(def.Type.Result)
	var full error
	err := env.Scratch().eachMatch(args[1].Str(), []rune(args[0].Str()), func(m match) bool {
		full = found.Append(value.String(string(m.group(0))))
		return full == nil
	})
	if full != nil {
		err = full
	}
	return found.Value(), err
}

func stringGroupSearch(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
	var groups []string
	err := env.Scratch().eachMatch(args[1].Str(), []rune(args[0].Str()), func(m match) bool {
		for i := 1; i < m.GroupCount(); i++ {
			groups = append(groups, string(m.group(i)))
		}
		return false
	})
	return value.SequenceOfStrings(groups), err
}

func stringReplace(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
	scratch, pattern := env.Scratch(), args[1].Str()
	re, err := scratch.regex(pattern, false)
	if err != nil {
		return value.Value{}, err
	}
	parts, err := parseReplacement(args[2].Str(), re)
	if err != nil {
		return value.Value{}, err
	}
	text, copied := []rune(args[0].Str()), 0
	var out boundedText
	err = scratch.eachMatch(pattern, text, func(m match) bool {
		start, length, _ := m.GroupRange(0)
		out.add(string(text[copied:start]))
		copied = start + length
		out.addReplacement(parts, m)
		return out.err == nil && strings.HasPrefix(pattern, everyMatchPrefix)
	})
	if err != nil {
		return value.Value{}, err
	}
	out.add(string(text[copied:]))
	return out.result()
}

func (b *boundedText) addReplacement(parts []replacementPart, m match) {
	least := 0
	for _, part := range parts {
		least += len(part.literal) + len(m.group(part.group))
	}
	for i := 0; i < len(parts) && b.fits(least); i++ {
		literal, group := parts[i].literal, m.group(parts[i].group)
		b.add(literal)
		b.add(string(group))
		least -= len(literal) + len(group)
	}
}

// replacementPart is some text followed by a group's capture.
type replacementPart struct {
	literal string
	group   int
}

const noGroup = -1

// parseReplacement reads $1 and ${name} as groups. A backslash makes the next character plain, and so is any other $.
func parseReplacement(text string, re *regexp2.Regexp) ([]replacementPart, error) {
	var parts []replacementPart
	var literal []byte
	for rest := text; rest != ""; {
		switch {
		case len(rest) > 1 && rest[0] == '\\':
			literal, rest = append(literal, rest[1]), rest[2:]
		case len(rest) > 1 && rest[0] == '$' && (isDigit(rest[1]) || rest[1] == '{'):
			var group int
			if group, rest = cutGroup(rest[1:], re); group == noGroup {
				return nil, value.Throw(value.IllegalArgumentException,
					`replacement %q names a group that the pattern lacks; write \$ for a dollar sign`, excerpt(text))
			}
			parts, literal = append(parts, replacementPart{string(literal), group}), literal[:0]
		default:
			literal, rest = append(literal, rest[0]), rest[1:]
		}
	}
	return append(parts, replacementPart{string(literal), noGroup}), nil
}

// cutGroup reads a name in braces, or as many digits as still number a group.
func cutGroup(text string, re *regexp2.Regexp) (group int, rest string) {
	if text[0] == '{' {
		name, rest, closed := strings.Cut(text[1:], "}")
		if !closed || name == "" {
			return noGroup, ""
		}
		return re.GroupNumberFromName(name), rest
	}
	group = noGroup
	for text != "" && isDigit(text[0]) {
		longer := max(group, 0)*10 + int(text[0]-'0')
		if re.GroupNameFromNumber(longer) == "" {
			break
		}
		group, text = longer, text[1:]
	}
	return group, text
}
