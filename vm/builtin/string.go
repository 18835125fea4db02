package builtin

import (
	"strings"
	"unicode"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

var stringMethods = methods{
	"clone":    receiver,
	"toString": receiver,
	"intern":   intern,
	"empty":    query(stringIsEmpty),
	"isEmpty":  query(stringIsEmpty),

	"contains":   stringTest(strings.Contains),
	"startsWith": stringTest(strings.HasPrefix),
	"endsWith":   stringTest(strings.HasSuffix),
	"find":       stringFind(strings.Index),
	"rfind":      stringFind(strings.LastIndex),
	"ltrim":      stringTrim(trimLeft),
	"rtrim":      stringTrim(func(s string) string { return strings.TrimRightFunc(s, unicode.IsSpace) }),
	"trim":       stringTrim(strings.TrimSpace),
	"toLower":    stringCase(strings.ToLower),
	"toUpper":    stringCase(strings.ToUpper),

	"length":        stringLength,
	"findFrom":      stringFindFrom,
	"substring":     substring,
	"substringFrom": substring,
	"join":          stringJoin,
	"split":         stringSplit,
	"tokenize":      stringTokenize,
	"replaceAll":    stringReplaceAll,
	"quote":         stringQuote,

	"matches":     refereed(stringMatches),
	"search":      refereed(stringSearch),
	"groupSearch": refereed(stringGroupSearch),
	"replace":     refereed(stringReplace),

	"toInteger": query(stringToInteger),
	"toFloat":   query(stringToFloat),
	"toDecimal": query(stringToDecimal),
	"toBoolean": query(func(s value.Value) value.Value { return value.Bool(s.Str() == "true") }),
}

func intern(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
	env.Intern(args[0].Str())
	return args[0], nil
}

func stringIsEmpty(s value.Value) value.Value { return value.Bool(s.Str() == "") }

func trimLeft(s string) string { return strings.TrimLeftFunc(s, unicode.IsSpace) }

func stringTest(test func(s, text string) bool) Func {
	return func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return value.Bool(test(args[0].Str(), args[1].Str())), nil
	}
}

func stringFind(find func(s, text string) int) Func {
	return func(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
		offset := find(args[0].Str(), args[1].Str())
		if offset <= 0 {
			return intValue(offset), nil
		}
		if offset < longString { // cheaper than scanning the rest
			return intValue(countCharacters(args[0].Str()[:offset])), nil
		}
		return intValue(env.Scratch().characters(args[0].Str()).index(offset)), nil
	}
}

func stringTrim(trim func(string) string) Func {
	return func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return value.String(detach(trim(args[0].Str()), args[0].Str())), nil
	}
}

func stringCase(convert func(string) string) Func {
	return func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		s := convert(args[0].Str())
		if len(s) > value.MaxBytes { // a few letters are longer in the other case
			return value.Value{}, value.TooLarge("string")
		}
		return value.String(s), nil
	}
}

func stringLength(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
	return intValue(env.Scratch().Length(args[0].Str())), nil
}

// fromEnd applies the rule that a negative position counts from the end.
func fromEnd(position int64, length int) int64 {
	if position < 0 {
		return position + int64(length)
	}
	return position
}

func stringFindFrom(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
	c := env.Scratch().characters(args[0].Str())
	start := max(fromEnd(args[2].Int(), c.count), 0)
	if start > int64(c.count) {
		return value.Int(-1), nil
	}
	offset := c.offset(int(start))
	found := strings.Index(c.text[offset:], args[1].Str())
	if found < 0 {
		return value.Int(-1), nil
	}
	return intValue(c.index(offset + found)), nil
}

func substring(env Env, def *types.Action, args []value.Value) (value.Value, error) {
	scratch := env.Scratch()
	c := scratch.characters(args[0].Str())
	last := int64(c.count)
	if len(def.ParamNames) == 2 {
		last = args[2].Int()
	}
	start, end := fromEnd(args[1].Int(), c.count), fromEnd(last, c.count)
	if start < 0 || start > end || end > int64(c.count) {
		return throw(value.IndexOutOfBoundsException,
			"cannot take the substring from %d to %d of a string of length %d", args[1].Int(), last, c.count)
	}
	part := detach(c.text[c.offset(int(start)):c.offset(int(end))], c.text)
	if len(part) >= longString && c.oneByteEach() { // spares a scan when a loop eats a string from one end
		scratch.remember(characters{text: part, count: len(part)}, len(scratch.scanned)-1)
	}
	return value.String(part), nil
}

func stringJoin(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
	separator, items := args[0].Str(), args[1].Sequence().Strings()
	size := int64(len(separator)) * int64(len(items)-1)
	for _, item := range items {
		size += int64(len(item))
	}
	if size > value.MaxBytes {
		return value.Value{}, value.TooLarge("string")
	}
	return value.String(strings.Join(items, separator)), nil
}

func stringSplit(_ Env, def *types.Action, args []value.Value) (value.Value, error) {
	separator, text := args[0].Str(), args[1].Str()
	if separator == "" {
		return throw(value.IllegalArgumentException, `split needs a separator, and is called on it: ",".split(text)`)
	}
	pieces := value.NewSequence(def.Type.Result)
	if err := pieces.SetSize(strings.Count(text, separator)+1, 0); err != nil {
		return value.Value{}, err
	}
	slots, rest := pieces.Strings(), text
	for i := range slots {
		slots[i], rest, _ = strings.Cut(rest, separator)
		slots[i] = detach(slots[i], text)
	}
	return pieces.Value(), nil
}

func stringTokenize(_ Env, def *types.Action, args []value.Value) (value.Value, error) {
	separators, text := args[0].Str(), args[1].Str()
	pieces := value.NewSequence(def.Type.Result)
	for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if err := pieces.Append(value.String(detach(piece, text))); err != nil {
			return value.Value{}, err
		}
	}
	return pieces.Value(), nil
}

func stringReplaceAll(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
	s, old, replacement := args[0].Str(), args[1].Str(), args[2].Str()
	if old == "" {
		return throw(value.IllegalArgumentException, "replaceAll needs some text to look for, not the empty string")
	}
	length, growth := int64(len(s)), int64(len(replacement)-len(old))
	if length+length*growth > value.MaxBytes && length+int64(strings.Count(s, old))*growth > value.MaxBytes {
		return value.Value{}, value.TooLarge("string")
	}
	return value.String(strings.ReplaceAll(s, old, replacement)), nil
}

func stringQuote(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
	scratch := env.Scratch()
	return scratch.keep(value.AppendQuoted(scratch.buffer[:0], args[0].Str()))
}
