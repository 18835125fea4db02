package stdlib

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/plugin"
	"github.com/weir-epl/weir/vm/value"
)

func base64Plugin(p *plugin.Plugin) *plugin.Plugin {
	p.Func("encode", func(text string) (string, error) {
		if base64.StdEncoding.EncodedLen(len(text)) > value.MaxBytes {
			return "", value.TooLarge("string")
		}
		return base64.StdEncoding.EncodeToString([]byte(text)), nil
	}, plugin.Pure)
	return p.Func("decode", func(encoded string) (string, error) {
		text, err := base64.StdEncoding.DecodeString(encoded)
		if err == nil && !utf8.Valid(text) {
			err = errors.New("the decoded bytes are not UTF-8 text")
		}
		return string(text), err
	}, plugin.Pure)
}

// The methods take the data, a path, and what is wanted there: a primitive type, "sequence", "dictionary" or "any".
func anyExtractorPlugin(p *plugin.Plugin) *plugin.Plugin {
	p.Raw("get", "action<any,string,string> returns any", func(_ plugin.Call, args []value.Value) (value.Value, error) {
		return extract(args[0], args[1].Str(), args[2].Str())
	}, plugin.Pure)
	return p.Raw("getOr", "action<any,string,string,any> returns any", func(_ plugin.Call, args []value.Value) (value.Value, error) {
		if found, err := extract(args[0], args[1].Str(), args[2].Str()); err == nil {
			return found, nil
		}
		return args[3], nil
	}, plugin.Pure)
}

func extract(data value.Value, path, wanted string) (value.Value, error) {
	t, v := contentOf(types.Any, data)
	for step := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '.' || c == '[' || c == ']' }) {
		memberType, member := memberOf(t, v, step)
		if member == nil {
			return value.Value{}, fmt.Errorf("cannot follow the path %.200q: %s has no %.200q", path, describe(t), step)
		}
		t, v = contentOf(memberType, *member)
	}
	if t == nil && wanted == "any" {
		return value.Value{}, nil
	}
	if family, _, _ := strings.Cut(describe(t), "<"); wanted != "any" && wanted != family {
		return value.Value{}, fmt.Errorf("expected %s at the path %.200q, found %s", wanted, path, describe(t))
	}
	return value.Wrap(t, v), nil
}

func describe(t *types.Type) string {
	if t == nil {
		return "an empty value"
	}
	return t.Name
}

// memberOf returns a nil value if there is no such member.
func memberOf(t *types.Type, v value.Value, step string) (*types.Type, *value.Value) {
	switch {
	case t == nil:
	case t.Kind == types.KindSequence:
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < v.Sequence().Len {
			return t.Elem, new(v.Sequence().Get(i))
		}
	case t.Kind == types.KindDictionary && t.Key == types.String:
		return t.Elem, v.Dictionary().FindString(step)
	case t.Kind == types.KindDictionary && t.Key == types.Any:
		member, _ := v.Dictionary().Find(value.Wrap(types.String, value.String(step))) // a string always compares
		return t.Elem, member
	case t.Kind == types.KindEvent || t.Kind == types.KindLocation:
		if i := t.FieldIndex(step); i >= 0 {
			return t.Fields[i].Type, v.Record().Field(i)
		}
	}
	return nil, nil
}
