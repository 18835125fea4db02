package stdlib

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/plugin"
	"github.com/weir-epl/weir/vm/value"
)

var (
	jsonArray  = types.SequenceOf(types.Any)
	jsonObject = types.DictionaryOf(types.Any, types.Any)
)

func jsonPlugin(p *plugin.Plugin) *plugin.Plugin {
	p.Raw("toJSON", "action<any> returns string", func(_ plugin.Call, args []value.Value) (value.Value, error) {
		text, err := toJSON(args[0])
		return value.String(text), err
	}, plugin.Pure)
	return p.Raw("fromJSON", "action<string> returns any", func(_ plugin.Call, args []value.Value) (value.Value, error) {
		return fromJSON(args[0].Str())
	}, plugin.Pure)
}

func fromJSON(text string) (value.Value, error) {
	in := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))
	v, err := readJSON(in)
	if errors.Is(err, io.EOF) {
		return v, errors.New("bad JSON: the text is empty")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return v, fmt.Errorf("bad JSON at byte %d: %w", syntax.ByteOffset, syntax.Err)
	}
	if err == nil && strings.TrimLeft(text[in.InputOffset():], " \t\r\n") != "" {
		err = fmt.Errorf("bad JSON at byte %d: more text follows the value", in.InputOffset())
	}
	return v, err
}

// readJSON returns the next value as an any.
func readJSON(in *jsontext.Decoder) (value.Value, error) {
	token, err := in.ReadToken()
	if err != nil {
		return value.Value{}, err
	}
	if in.StackDepth() > types.MaxNesting {
		return value.Value{}, fmt.Errorf("JSON is limited to %d levels of nesting", types.MaxNesting)
	}
	switch token.Kind() {
	case 't', 'f':
		return value.Wrap(types.Boolean, value.Bool(token.Bool())), nil
	case '"':
		return value.Wrap(types.String, value.String(token.String())), nil
	case '0':
		return jsonNumber(token.String())
	case '[':
		items := value.NewSequence(jsonArray)
		return value.Wrap(jsonArray, items.Value()), readMembers(in, ']', items.Append)
	case '{':
		members := value.NewDictionary(jsonObject)
		return value.Wrap(jsonObject, members.Value()), readMembers(in, '}', func(name value.Value) error {
			member, err := readJSON(in)
			if err != nil {
				return err
			}
			return members.Put(name, member)
		})
	}
	return value.Value{}, nil
}

func readMembers(in *jsontext.Decoder, end jsontext.Kind, take func(value.Value) error) error {
	for in.PeekKind() != end {
		v, err := readJSON(in)
		if err == nil {
			err = take(v)
		}
		if err != nil {
			return err
		}
	}
	_, err := in.ReadToken()
	return err
}

func jsonNumber(text string) (value.Value, error) {
	if !strings.ContainsAny(text, ".eE") {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return value.Wrap(types.Integer, value.Int(n)), nil
		}
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return value.Value{}, fmt.Errorf("the JSON number %.40s is too large for a float", text)
	}
	return value.Wrap(types.Float, value.Float(f)), nil
}

func toJSON(v value.Value) (string, error) {
	var text strings.Builder
	err := writeJSON(jsontext.NewEncoder(&text), types.Any, v)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = fmt.Errorf("cannot write JSON: %w", syntax.Err)
	}
	return strings.TrimSuffix(text.String(), "\n"), err
}

// contentOf looks inside an any or an optional. The type is nil if that is empty.
func contentOf(t *types.Type, v value.Value) (*types.Type, value.Value) {
	for t.Kind == types.KindAny || t.Kind == types.KindOptional {
		if t = v.HeldType(); t == nil {
			return nil, value.Value{}
		}
		v = v.Unwrap(t)
	}
	return t, v
}

func writeJSON(out *jsontext.Encoder, t *types.Type, v value.Value) error {
	if out.OutputOffset() > value.MaxBytes {
		return value.TooLarge("string")
	}
	if t, v = contentOf(t, v); t == nil {
		return out.WriteToken(jsontext.Null)
	}
	switch t.Kind {
	case types.KindBoolean:
		return out.WriteToken(jsontext.Bool(v.Bool()))
	case types.KindInteger:
		return out.WriteToken(jsontext.Int(v.Int()))
	case types.KindFloat:
		return writeJSONFloat(out, v.Float())
	case types.KindDecimal:
		return writeJSONFloat(out, v.Decimal().Float())
	case types.KindString:
		return out.WriteToken(jsontext.String(v.Str()))
	case types.KindSequence:
		return writeNested(out, jsontext.BeginArray, jsontext.EndArray, func() (err error) {
			for i, items := 0, v.Sequence(); i < items.Len && err == nil; i++ {
				err = writeJSON(out, t.Elem, items.Get(i))
			}
			return err
		})
	case types.KindDictionary:
		return writeNested(out, jsontext.BeginObject, jsontext.EndObject, func() error {
			return writeEntries(out, v.Dictionary())
		})
	case types.KindEvent, types.KindLocation:
		return writeNested(out, jsontext.BeginObject, jsontext.EndObject, func() (err error) {
			for i := 0; i < len(t.Fields) && err == nil; i++ {
				err = writeMember(out, t.Fields[i].Name, t.Fields[i].Type, *v.Record().Field(i))
			}
			return err
		})
	}
	return fmt.Errorf("%s has no JSON form", t)
}

func writeNested(out *jsontext.Encoder, begin, end jsontext.Token, members func() error) error {
	if out.StackDepth() == types.MaxNesting {
		return fmt.Errorf("the value contains itself, or has more than %d levels of nesting", types.MaxNesting)
	}
	if err := out.WriteToken(begin); err != nil {
		return err
	}
	if err := members(); err != nil {
		return err
	}
	return out.WriteToken(end)
}

func writeEntries(out *jsontext.Encoder, d *value.Dictionary) error {
	for key, v := range d.All() {
		keyType, key := contentOf(d.Type().Key, key)
		if keyType == nil || !keyType.IsPrimitive() {
			return errors.New("a key in JSON must be a string, a number or a boolean")
		}
		if err := writeMember(out, value.ToString(keyType, key), d.Type().Elem, v); err != nil {
			return err
		}
	}
	return nil
}

func writeMember(out *jsontext.Encoder, name string, t *types.Type, v value.Value) error {
	if err := out.WriteToken(jsontext.String(name)); err != nil {
		return err
	}
	return writeJSON(out, t, v)
}

// writeJSONFloat gives a whole number a point, so that it is read back as a float.
func writeJSONFloat(out *jsontext.Encoder, f float64) error {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return out.WriteToken(jsontext.String(value.ToString(types.Float, value.Float(f))))
	}
	if f != math.Trunc(f) || math.Abs(f) >= 1e21 {
		return out.WriteToken(jsontext.Float(f))
	}
	return out.WriteValue(strconv.AppendFloat(out.AvailableBuffer(), f, 'f', 1, 64))
}
