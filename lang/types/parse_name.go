package types

import (
	"fmt"
	"strings"
)

const (
	// MaxNesting is how deep a type name, or a value in text, can nest.
	MaxNesting = 1000
	// maxNameBytes bounds the work that one name causes: each level of nesting keeps a name of its own.
	maxNameBytes = 64 << 10

	blanks = " \t\r\n"
)

// UnknownTypeError says that no loaded event type has the name.
type UnknownTypeError struct{ Name string }

func (e *UnknownTypeError) Error() string { return fmt.Sprintf("unknown type %.200q", e.Name) }

// ParseName returns the type that a name such as "dictionary<string,shop.Sale>" spells. lookup finds an
// event type by its full name, or returns nil; it may itself be nil.
func ParseName(name string, lookup func(string) *Type) (*Type, error) {
	if len(name) > maxNameBytes {
		return nil, fmt.Errorf("a type name is limited to %d bytes", maxNameBytes)
	}
	r := nameReader{rest: name, lookup: lookup}
	t, err := r.readType(0)
	if err != nil {
		return nil, err
	}
	if r.skipBlanks(); r.rest != "" {
		return nil, r.expected("nothing more")
	}
	return t, nil
}

type nameReader struct {
	rest   string
	lookup func(string) *Type
}

func (r *nameReader) readType(depth int) (*Type, error) {
	word := r.word()
	switch word {
	case "":
		return nil, r.expected("a type")
	case "sequence", "optional", "stream", "dictionary", "action":
		if depth == MaxNesting {
			return nil, fmt.Errorf("a type name is limited to %d levels of nesting", MaxNesting)
		}
		args, err := r.readArguments(depth + 1)
		if err != nil {
			return nil, err
		}
		if word == "action" {
			return r.readResult(args, depth+1)
		}
		return containerNamed(word, args)
	}
	if t := Predeclared(word); t != nil {
		return t, nil
	}
	if r.lookup != nil {
		if t := r.lookup(word); t != nil && t.Kind == KindEvent {
			return t, nil
		}
	}
	return nil, &UnknownTypeError{word}
}

func (r *nameReader) readArguments(depth int) ([]*Type, error) {
	if !r.take("<") {
		return nil, r.expected(`"<"`)
	}
	var args []*Type
	for !r.take(">") {
		if args != nil && !r.take(",") {
			return nil, r.expected(`"," or ">"`)
		}
		t, err := r.readType(depth)
		if err != nil {
			return nil, err
		}
		args = append(args, t)
	}
	return args, nil
}

func (r *nameReader) readResult(params []*Type, depth int) (*Type, error) {
	if ahead := *r; ahead.word() != "returns" {
		return ActionOf(params, nil), nil
	}
	r.word()
	result, err := r.readType(depth)
	if err != nil {
		return nil, err
	}
	return ActionOf(params, result), nil
}

func containerNamed(word string, args []*Type) (*Type, error) {
	switch {
	case word == "dictionary" && len(args) != 2:
		return nil, fmt.Errorf("dictionary takes a key type and a value type, found %d types", len(args))
	case word == "dictionary" && !args[0].Comparable():
		return nil, fmt.Errorf("%s cannot be a dictionary key, because it is not comparable", args[0])
	case word == "dictionary":
		return DictionaryOf(args[0], args[1]), nil
	case len(args) != 1:
		return nil, fmt.Errorf("%s takes one type, found %d", word, len(args))
	case word == "sequence":
		return SequenceOf(args[0]), nil
	case word == "stream":
		return StreamOf(args[0]), nil
	case args[0].CanBeEmpty():
		return nil, fmt.Errorf("%s cannot be optional, because it can already be empty", args[0])
	}
	return OptionalOf(args[0]), nil
}

func (r *nameReader) skipBlanks() { r.rest = strings.TrimLeft(r.rest, blanks) }

func (r *nameReader) word() string {
	r.skipBlanks()
	end := strings.IndexAny(r.rest, "<>,"+blanks)
	if end < 0 {
		end = len(r.rest)
	}
	word := r.rest[:end]
	r.rest = r.rest[end:]
	return word
}

func (r *nameReader) take(mark string) (found bool) {
	r.skipBlanks()
	r.rest, found = strings.CutPrefix(r.rest, mark)
	return found
}

func (r *nameReader) expected(what string) error {
	if r.rest == "" {
		return fmt.Errorf("expected %s in the type name, found its end", what)
	}
	return fmt.Errorf("expected %s in the type name, found %.20q", what, r.rest)
}

// ShortName returns a full name without its package or monitor.
func ShortName(fullName string) string { return fullName[strings.LastIndexByte(fullName, '.')+1:] }
