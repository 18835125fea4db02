package config

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/weir-epl/weir/lang/diag"
)

// maxErrors is how many faults of one document are reported.
const maxErrors = 20

// decoder merges one YAML document into the settings. The library's own decoding cannot substitute, merge or
// say where a value came from.
type decoder struct {
	config     *Config
	properties *properties
	file       string
	errs       []error
}

// field is a place in the schema.
type field struct {
	key    string // dotted
	tag    reflect.StructTag
	inList bool // every item of a list has the same keys, so they do not compete
}

func (f field) child(name string, tag reflect.StructTag) field {
	if f.key != "" {
		name = f.key + "." + name
	}
	return field{name, tag, f.inList}
}

func (d *decoder) position(n *yaml.Node) position { return position{d.file, n.Line} }

func (d *decoder) failf(n *yaml.Node, format string, args ...any) {
	d.errs = append(d.errs, fmt.Errorf("%s: %w", d.position(n), fmt.Errorf(format, args...)))
}

func (d *decoder) decode(n *yaml.Node, to reflect.Value, f field) {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if len(d.errs) >= maxErrors || n.ShortTag() == "!!null" && !f.inList {
		return
	}
	switch kind := to.Kind(); {
	case kind == reflect.Slice:
		d.decodeList(n, to, f)
	case kind == reflect.Map || isSection(to):
		d.decodeMapping(n, to, f)
	default:
		d.decodeScalar(n, to, f)
	}
}

// isSection is true of a struct whose fields are keys, unlike one that stands for a single value.
func isSection(v reflect.Value) bool {
	return v.Kind() == reflect.Struct && v.Type().Field(0).Tag.Get("yaml") != ""
}

func (d *decoder) decodeList(n *yaml.Node, to reflect.Value, f field) {
	if n.Kind != yaml.SequenceNode {
		d.failf(n, "%s must be a list, with a dash before each item", f.key)
		return
	}
	d.claim(n, f)
	f.inList = true
	for _, item := range n.Content {
		v := reflect.New(to.Type().Elem()).Elem()
		d.decode(item, v, f)
		to.Set(reflect.Append(to, v))
	}
}

func (d *decoder) decodeMapping(n *yaml.Node, to reflect.Value, f field) {
	if n.Kind != yaml.MappingNode {
		found := "a list"
		if to.Type() == reflect.TypeFor[Secret]() {
			found = "the secret itself; write {file: PATH} or {env: NAME}"
		} else if n.Kind == yaml.ScalarNode {
			found = fmt.Sprintf("%.60q", n.Value) // this shows a no-break space after a colon
		}
		d.failf(n, "%s must be made of key: value lines, not %s", cmp.Or(f.key, "a configuration"), found)
		return
	}
	before, lines := len(d.errs), map[string]int{}
	for i := 0; i < len(n.Content) && len(d.errs) < maxErrors; i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		if line, twice := lines[key.Value]; twice {
			d.failf(key, "%s is already given on line %d", f.child(key.Value, "").key, line)
			continue
		}
		if lines[key.Value] = key.Line; to.Kind() == reflect.Map {
			d.decodeEntry(key, value, to, f)
		} else if f.key != "" || key.Value != includesKey {
			d.decodeField(key, value, to, f)
		}
	}
	if v, ok := to.Addr().Interface().(interface{ check() error }); ok && len(d.errs) == before {
		if err := v.check(); err != nil {
			d.failf(n, "%s: %w", f.key, err)
		}
	}
}

func (d *decoder) decodeEntry(key, value *yaml.Node, to reflect.Value, f field) {
	name, err := d.properties.expand(key.Value, d.file)
	if err != nil {
		d.failf(key, "%s: %w", f.key, err)
		return
	}
	updateEntry(to, reflect.ValueOf(name), func(entry reflect.Value) { d.decode(value, entry, f.child(name, "")) })
}

func (d *decoder) decodeField(key, value *yaml.Node, to reflect.Value, f field) {
	var known []string
	for member, v := range to.Fields() {
		name := member.Tag.Get("yaml")
		if name == key.Value {
			d.decode(value, v, f.child(name, member.Tag))
			return
		}
		known = append(known, name)
	}
	if f.key == "" {
		known = append(known, includesKey)
	}
	full := f.child(key.Value, "").key
	if why := unsupported(full); why != "" {
		d.failf(key, "%s is not supported: %s", full, why)
	} else {
		d.failf(key, "unknown key %s%s", full, remedy(key.Value, known, "the keys here are "+strings.Join(known, ", ")))
	}
}

// remedy ends an error about a name with a near spelling, or else with the given advice.
func remedy(name string, known []string, advice string) string {
	if near := diag.Nearest(name, known); near != "" {
		return "; did you mean " + near + "?"
	}
	return ": " + advice
}

// claim notes where a key is first given. It is false if that was elsewhere.
func (d *decoder) claim(n *yaml.Node, f field) bool {
	_, taken := d.config.origins[f.key]
	if !taken && !f.inList {
		d.config.origins[f.key] = d.position(n)
	}
	return !taken || f.inList
}

func (d *decoder) decodeScalar(n *yaml.Node, to reflect.Value, f field) {
	if n.Kind != yaml.ScalarNode || n.ShortTag() == "!!null" {
		d.failf(n, "%s needs a single value here", f.key)
		return
	}
	v := reflect.New(to.Type()).Elem()
	if err := d.convert(n, v, f); err != nil {
		d.failf(n, "%s: %w", f.key, err)
	} else if d.claim(n, f) {
		to.Set(v)
	} else if !reflect.DeepEqual(to.Interface(), v.Interface()) {
		d.config.notef("Option %s: ignoring the value at %s, as %s sets it first", f.key, d.position(n), d.config.origins[f.key])
	}
}

func (d *decoder) convert(n *yaml.Node, to reflect.Value, f field) error {
	text, err := d.properties.expand(n.Value, d.file)
	if err != nil {
		return err
	}
	if to.Kind() == reflect.Pointer {
		to.Set(reflect.New(to.Type().Elem()))
		to = to.Elem()
	}
	if step, ok := to.Addr().Interface().(*Step); ok {
		*step, err = d.step(text)
		return err
	}
	if strings.Contains(text, unsetHome) {
		return errNoStandIn(text)
	}
	if err := parseScalar(text, to); err != nil {
		return err
	}
	return f.allows(to)
}

func parseScalar(text string, to reflect.Value) error {
	if v, ok := to.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return v.UnmarshalText([]byte(text))
	}
	var err error
	expected := "a whole number"
	switch {
	case to.Kind() == reflect.String:
		to.SetString(text)
	case to.CanInt():
		var n int64
		n, err = strconv.ParseInt(text, 10, 64)
		to.SetInt(n)
	case to.CanUint():
		var n uint64
		n, err = strconv.ParseUint(text, 10, 64)
		to.SetUint(n)
		expected = "a whole number from 0 up"
	default:
		err = (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).Decode(to.Addr().Interface())
		if err == nil && (text == "" || text == "~" || strings.EqualFold(text, "null")) {
			err = errors.ErrUnsupported
		}
		if expected = "a number"; to.Kind() == reflect.Bool {
			expected = "true or false"
		}
	}
	if err != nil {
		return fmt.Errorf("%q is not %s", text, expected)
	}
	return nil
}

// allows checks a value against the field's range or oneof tag.
func (f field) allows(v reflect.Value) error {
	if choices := strings.Fields(f.tag.Get("oneof")); len(choices) > 0 && !slices.Contains(choices, v.String()) {
		return fmt.Errorf("%q is not supported: use %s", v.String(), strings.Join(choices, " or "))
	}
	if least, most, ok := strings.Cut(f.tag.Get("range"), " "); ok {
		low, _ := strconv.ParseFloat(least, 64)
		high, _ := strconv.ParseFloat(most, 64)
		if n := v.Convert(reflect.TypeFor[float64]()).Float(); !(n >= low && n <= high) {
			return fmt.Errorf("%v is out of range: use %s to %s", v, least, most)
		}
	}
	return nil
}
