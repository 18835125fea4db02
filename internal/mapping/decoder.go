package mapping

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// MaxSize is the most bytes in one event.
const MaxSize = 16 << 20

// The keys and columns that are not fields.
const (
	typeKey    = "_type"
	channelKey = "_channel"
	valueKey   = "_value" // what an any holds, beside its _type
	textKey    = "_text"  // an emitted string
)

const (
	// maxRemembered bounds each cache of names, since data can make up new ones for ever.
	maxRemembered = 4096
	// maxIgnored is how many names of unused keys are kept.
	maxIgnored = 20
	// maxName is the longest name that is remembered.
	maxName = 200
)

var errNoType = errors.New("the record has no _type; name its event type with --type")

// Decoder reads the records of one source. It is for one goroutine at a time.
type Decoder struct {
	// Survey, if set, is called once, at the first ambiguous value. It returns the habits of the whole source.
	Survey func() Habits
	// Surveying is set on the decoder that finds those. It takes any reading of an ambiguous value, and reads on.
	Surveying bool

	options Options
	loaded  correlator.Types
	habits  Habits
	ignored []string
	record  Record

	version uint64 // of the types that the caches are for
	named   map[string]*types.Type
	layouts map[*types.Type]*layout
	shapes  []*shape
	timed   *layout // of the latest event whose time was asked for

	parser   value.Parser
	source   bytes.Buffer
	tokens   jsontext.Decoder
	members  []member // of the latest object at the top
	unquoted []byte
	digits   []byte
}

// NewDecoder returns a decoder for whichever types are loaded when it is used.
func NewDecoder(loaded correlator.Types, options Options) *Decoder {
	return &Decoder{
		options: options, loaded: loaded, parser: value.Parser{Lookup: loaded.Event, Names: loaded.Names},
		named: map[string]*types.Type{}, layouts: map[*types.Type]*layout{},
	}
}

// Ignored lists the first few keys and columns that matched no field.
func (d *Decoder) Ignored() []string { return d.ignored }

func (d *Decoder) ignore(name string) {
	if name = name[:min(len(name), maxName)]; len(d.ignored) < maxIgnored && !slices.Contains(d.ignored, name) {
		d.ignored = append(d.ignored, strings.Clone(name))
	}
}

// refresh drops what is known of types if they have changed.
func (d *Decoder) refresh() {
	if v := d.loaded.Version(); v != d.version {
		d.version, d.shapes = v, nil
		clear(d.named)
		clear(d.layouts)
		d.parser.Forget()
	}
}

// CheckType reports why Options.Type, if it is set, cannot be read.
func (d *Decoder) CheckType() (err error) {
	if d.refresh(); d.options.Type != "" {
		_, err = d.eventType(nil)
	}
	return err
}

// eventType finds the type of a record, whose _type may be empty.
func (d *Decoder) eventType(name []byte) (*types.Type, error) {
	if t := d.named[string(name)]; t != nil {
		return t, nil
	}
	wanted := string(name)
	if wanted == "" {
		if wanted = d.options.Type; wanted == "" {
			return nil, errNoType
		}
	}
	t, err := d.findEvent(wanted)
	if err != nil {
		return nil, err
	}
	if !t.Parseable() {
		return nil, fmt.Errorf("events of type %s cannot come from outside the correlator", t)
	}
	d.named[string(name)] = t
	return t, nil
}

// findEvent takes a name without its package too, if only one type has it.
func (d *Decoder) findEvent(name string) (*types.Type, error) {
	if t := d.loaded.Event(name); t != nil {
		return t, nil
	}
	all := d.loaded.Names()
	short := slices.DeleteFunc(slices.Clone(all), func(full string) bool { return !strings.HasSuffix(full, "."+name) })
	if len(short) > 1 {
		return nil, fmt.Errorf("event type %s could be %s; give its full name", name, strings.Join(short, " or "))
	}
	if len(short) == 1 {
		if t := d.loaded.Event(short[0]); t != nil {
			return t, nil
		}
	}
	if near := diag.Nearest(name[:min(len(name), maxName)], all); near != "" {
		return nil, fmt.Errorf("unknown event type %.200q; did you mean %q?", name, near)
	}
	return nil, fmt.Errorf("unknown event type %.200q", name)
}

// What a name stands for, when it is not the number of a field.
const (
	unused = -1 - iota
	typeRole
	channelRole
	timeRole
)

// layout finds the fields of one type by name.
type layout struct {
	typ    *types.Type
	folded map[string][]int
	roles  map[string]int // by the spellings that have been met
	time   int            // the field that Options.TimeField names, or unused
}

func (d *Decoder) layout(t *types.Type) *layout {
	l := d.layouts[t]
	if l == nil {
		l = &layout{typ: t, folded: map[string][]int{}, roles: map[string]int{}, time: unused}
		for i, f := range t.Fields {
			l.folded[fold(f.Name)] = append(l.folded[fold(f.Name)], i)
		}
		if d.options.TimeField != "" {
			l.time, _ = l.field(d.options.TimeField) // a name that fits two fields is that of neither
		}
		d.layouts[t] = l
	}
	return l
}

// fold drops what does not matter in a name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func isKey(name []byte, key string) bool { return bytes.EqualFold(bytes.TrimSpace(name), []byte(key)) }

// keyOf returns the name that a field is written under, which is never that of a label.
func keyOf(field string) string {
	if field[0] == '_' && (isKey([]byte(field), typeKey) || isKey([]byte(field), channelKey)) {
		return "_" + field
	}
	return field
}

func (l *layout) field(name string) (int, error) {
	fits := l.folded[fold(name)]
	if len(fits) == 1 {
		return fits[0], nil
	}
	for _, i := range fits {
		if keyOf(l.typ.Fields[i].Name) == name {
			return i, nil
		}
	}
	if len(fits) == 0 {
		return unused, nil
	}
	return unused, fmt.Errorf("%.200q could be field %s or %s of %s; spell it as the field is spelt",
		name, l.typ.Fields[fits[0]].Name, l.typ.Fields[fits[1]].Name, l.typ)
}

// role says what a key or column stands for.
func (d *Decoder) role(l *layout, name []byte) (role int, err error) {
	if role, known := l.roles[string(name)]; known {
		return role, nil
	}
	switch {
	case isKey(name, typeKey):
		role = typeRole
	case isKey(name, channelKey):
		role = channelRole
	default:
		if role, err = l.field(string(name)); err != nil {
			return unused, err
		}
		if role == unused && d.options.TimeField != "" && fold(string(name)) == fold(d.options.TimeField) {
			role = timeRole
		}
	}
	if len(l.roles) < maxRemembered && len(name) <= maxName {
		l.roles[string(name)] = role
	}
	return role, nil
}

// canBeMissing reports whether a type has a value that stands for none.
func canBeMissing(t *types.Type) bool { return t.Kind == types.KindOptional || t.Kind == types.KindAny }

// fieldError says where a failure was.
type fieldError struct {
	typ   *types.Type
	field int
	cause error
}

func (e *fieldError) Error() string {
	return fmt.Sprintf("field %s of %s: %v", e.typ.Fields[e.field].Name, e.typ, e.cause)
}

// inField names the field of an error, unless one further in already has.
func inField(t *types.Type, i int, err error) error {
	_, named := errors.AsType[*fieldError](err)
	if _, syntax := errors.AsType[*jsontext.SyntacticError](err); named || syntax {
		return err
	}
	return &fieldError{t, i, err}
}

var errMissing = errors.New("the value is missing; give one, or declare the field optional")

func newRecord(t *types.Type) *value.Record {
	r := value.NewRecord(t)
	r.Stamp(0, true)
	return r
}
