package compat

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// option is one row of a tool's flag table. Apama's flags include single-dash words such as -Xclock and -sp, so
// a word is matched whole and short flags never combine.
type option struct {
	// names has the spellings, with spaces between.
	names string
	// values names the words that follow the flag, with spaces between. The first can be joined on with "=".
	values string
	help   string
	set    func(values []string) error
	// prefix makes the rest of the word the value, as in -Dkey=value.
	prefix bool
	// refusal says why weir does not take the flag.
	refusal string
}

func action(names, help string, do func()) option {
	return option{names: names, help: help, set: func([]string) error { do(); return nil }}
}

func toggle(names, help string, target *bool) option {
	return action(names, help, func() { *target = true })
}

// always is a flag that asks for what weir does anyway.
func always(names, help string) option { return action(names, help, func() {}) }

func refused(names, why string) option { return option{names: names, refusal: why} }

func parsed(names, value, help string, parse func(string) error) option {
	return option{names: names, values: value, help: help, set: func(v []string) error { return parse(v[0]) }}
}

func text(names, value, help string, target *string) option {
	return parsed(names, value, help, func(s string) error { *target = s; return nil })
}

func list(names, value, help string, target *[]string) option {
	return parsed(names, value, help+" Repeatable.", func(s string) error { *target = append(*target, s); return nil })
}

func integer(names, value, help string, target *int, low, high int) option {
	return parsed(names, value, help, func(s string) (err error) {
		*target, err = parseInteger(s, low, high)
		return err
	})
}

func parseInteger(s string, low, high int) (int, error) {
	n, err := strconv.Atoi(s)
	if err != nil || n < low || n > high {
		return 0, fmt.Errorf("%q is not a whole number from %d to %d", s, low, high)
	}
	return n, nil
}

func number(names, value, help string, target *float64, low, high float64) option {
	return parsed(names, value, help, func(s string) (err error) {
		*target, err = parseNumber(s, low, high)
		return err
	})
}

func parseNumber(s string, low, high float64) (float64, error) {
	if x, err := strconv.ParseFloat(s, 64); err == nil && low <= x && x <= high {
		return x, nil
	}
	return 0, fmt.Errorf("%q is not a number from %v to %.0f", s, low, high)
}

// usageError is a call that is wrong in itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// parseFlags applies the flags, which can stand anywhere before "--", and returns the other words.
func parseFlags(table []option, args []string) (operands []string, err error) {
	for len(args) > 0 {
		word := args[0]
		args = args[1:]
		switch {
		case word == "--":
			return append(operands, args...), nil
		case word == "-" || !strings.HasPrefix(word, "-"):
			operands = append(operands, word)
		default:
			if args, err = applyFlag(table, word, args); err != nil {
				return nil, err
			}
		}
	}
	return operands, nil
}

func applyFlag(table []option, word string, args []string) (rest []string, err error) {
	name, value, joined := strings.Cut(word, "=")
	if slices.ContainsFunc(table, func(o option) bool { return slices.Contains(strings.Fields(o.names), word) }) {
		name, joined = word, false // as with -Pclear=true, whose value is part of its name
	}
	at := slices.IndexFunc(table, func(o option) bool {
		return slices.Contains(strings.Fields(o.names), name) || o.prefix && strings.HasPrefix(word, o.names)
	})
	if at < 0 {
		return nil, usagef("unknown flag %s", name)
	}
	o := table[at]
	if o.refusal != "" {
		return nil, fmt.Errorf("%s is not supported: %s", name, o.refusal)
	}
	if o.prefix {
		name, value = o.names, strings.TrimPrefix(word, o.names)
		joined = value != ""
	}
	count := len(strings.Fields(o.values))
	if joined && count == 0 {
		return nil, usagef("%s takes no value", name)
	} else if joined {
		args = slices.Concat([]string{value}, args)
	}
	if len(args) < count {
		return nil, usagef("%s must be followed by %s", name, o.values)
	}
	if err := o.set(args[:count]); err != nil {
		return nil, usagef("%s: %w", name, err)
	}
	return args[count:], nil
}

func noOperands(operands []string) error {
	if len(operands) > 0 {
		return usagef("unexpected argument %q", operands[0])
	}
	return nil
}

func flagHelp(table []option) string {
	var help strings.Builder
	for _, o := range table {
		if o.refusal == "" {
			fmt.Fprintf(&help, "  %-38s  %s\n", strings.ReplaceAll(o.names, " ", ", ")+" "+o.values, o.help)
		}
	}
	return help.String()
}
