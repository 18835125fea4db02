package mapping

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/value"
)

// describe says what a value of a type looks like in data.
func describe(t *types.Type) string {
	switch t.Kind {
	case types.KindBoolean:
		return "true or false"
	case types.KindInteger:
		return "a whole number"
	case types.KindFloat, types.KindDecimal:
		return "a number"
	case types.KindSequence:
		return "a JSON array"
	case types.KindDictionary, types.KindEvent, types.KindLocation:
		return "a JSON object"
	}
	return "a string"
}

func notA(t *types.Type, text []byte) error {
	if !utf8.Valid(text) {
		return errNotUTF8
	}
	return fmt.Errorf("expected %s, found %.40q", describe(t), text)
}

// text makes a string.
func (d *Decoder) text(text []byte) (value.Value, error) {
	for i, c := range text {
		if c-1 < utf8.RuneSelf-1 {
			continue
		}
		if !utf8.Valid(text[i:]) {
			return value.Value{}, errNotUTF8
		}
		if bytes.IndexByte(text[i:], 0) >= 0 {
			return value.Value{}, errors.New("a string cannot contain NUL")
		}
		break
	}
	return value.String(d.parser.Keep(text)), nil
}

// fromLiteral converts a JSON number, true, false or null.
func (d *Decoder) fromLiteral(t *types.Type, text []byte) (value.Value, error) {
	switch isNumber := text[0] <= '9'; {
	case text[0] == 'n' && canBeMissing(t):
		return value.Value{}, nil
	case text[0] == 'n':
		return value.Value{}, errMissing
	case t.Kind == types.KindOptional:
		v, err := d.fromLiteral(t.Elem, text)
		return value.Wrap(t.Elem, v), err
	case t.Kind == types.KindString:
		return d.text(text)
	case t.Kind == types.KindBoolean:
		return fromBoolean(text)
	case isNumber && t.IsPrimitive():
		return fromPlainNumber(t, text)
	}
	return value.Value{}, fmt.Errorf("expected %s, found %.40s", describe(t), text)
}

// fromString converts a JSON string, or the text of a cell.
func (d *Decoder) fromString(t *types.Type, text []byte, isTime bool) (value.Value, error) {
	switch t.Kind {
	case types.KindString:
		return d.text(text)
	case types.KindAny:
		v, err := d.text(text)
		return value.Wrap(types.String, v), err
	case types.KindOptional:
		if t.Elem != types.String && isMissing(text) {
			return value.Value{}, nil
		}
		v, err := d.fromString(t.Elem, text, isTime)
		return value.Wrap(t.Elem, v), err
	}
	switch text = bytes.TrimSpace(text); {
	case len(text) == 0:
		return value.Value{}, errMissing
	case t.Kind == types.KindBoolean:
		return fromBoolean(text)
	case t.IsPrimitive():
		return d.fromNumberOrDate(t, text, isTime)
	case t.Kind > types.KindLocation:
		return d.parser.Parse(t, string(text))
	}
	return value.Value{}, notA(t, text)
}

// isMissing reports whether text is what programs write for no value.
func isMissing(text []byte) bool {
	return isOneOf(bytes.TrimSpace(text), "", "-", "na", "n/a", "#n/a", "null", "none", `\n`)
}

func isOneOf(text []byte, words ...string) bool {
	for _, word := range words {
		if len(text) == len(word) && strings.EqualFold(string(text), word) {
			return true
		}
	}
	return false
}

func fromBoolean(text []byte) (value.Value, error) {
	switch {
	case isOneOf(text, "true", "1", "yes", "t", "y"):
		return value.Bool(true), nil
	case isOneOf(text, "false", "0", "no", "f", "n"):
		return value.Bool(false), nil
	}
	return value.Value{}, notA(types.Boolean, text)
}

// fromNumberOrDate takes a date for seconds since 1970. An integer may count another unit, so only the time field
// takes one.
func (d *Decoder) fromNumberOrDate(t *types.Type, text []byte, isTime bool) (value.Value, error) {
	if written, isDate := scanDate(text); isDate && (isTime || t != types.Integer) {
		if unit := d.options.TimeUnit; isTime && unit != "" && unit != Seconds {
			return value.Value{}, fmt.Errorf("expected a number, which --time-unit %s asks for, found the date %.60q", unit, text)
		}
		seconds, err := d.seconds(&written, text)
		if err != nil {
			return value.Value{}, err
		}
		return fromPlainNumber(t, seconds)
	}
	return d.fromNumber(t, text)
}

// fromWord converts the names that programs give to what is not a number.
func fromWord(t *types.Type, text []byte) (v value.Value, ok bool) {
	var f float64
	switch {
	case t == types.Integer:
		return v, false
	case isOneOf(text, "nan"):
		f = math.NaN()
	case isOneOf(text, "infinity", "+infinity", "inf", "+inf"):
		f = math.Inf(1)
	case isOneOf(text, "-infinity", "-inf"):
		f = math.Inf(-1)
	default:
		return v, false
	}
	if t == types.Float {
		return value.Float(f), true
	}
	special, ok := decimal.Parse(string(value.AppendFloat(nil, f)))
	return value.Decimal(special), ok
}
