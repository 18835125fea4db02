package types

import (
	"slices"
	"strings"
)

// Action returns the named action of t, or nil. One written in EPL hides a built-in method.
func (t *Type) Action(name string) *Action {
	for _, a := range t.Actions {
		if a.Name == name {
			return a
		}
	}
	if a, ok := t.methods.Load(name); ok {
		return a.(*Action)
	}
	for row := range methodTable {
		if m := &methodTable[row]; m.name == name && m.flags&unnamed == 0 && m.appliesTo(t) {
			return t.instantiate(row, name)
		}
	}
	return nil
}

// AllActions returns t's written actions in their order, then its built-in methods by name.
func (t *Type) AllActions() []*Action {
	all := slices.Clone(t.Actions)
	for row := range methodTable {
		if m := &methodTable[row]; m.flags&unnamed == 0 && m.appliesTo(t) {
			if a := t.Action(m.name); a.Origin == BuiltIn {
				all = append(all, a)
			}
		}
	}
	slices.SortFunc(all[len(t.Actions):], func(a, b *Action) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// Constructors returns the static actions that T(...) can mean for location, context, Channel and Exception.
func (t *Type) Constructors() []*Action {
	var all []*Action
	for row := range methodTable {
		if m := &methodTable[row]; m.flags&constructor == constructor && m.appliesTo(t) {
			all = append(all, t.instantiate(row, row))
		}
	}
	return all
}

// GenericAction returns the action behind any.getGenericAction. Its receiver is an any that holds an action,
// which it calls with a sequence<any> of arguments. Programs cannot name it.
func GenericAction() *Action {
	if a, ok := Any.methods.Load(genericRow); ok {
		return a.(*Action)
	}
	return Any.instantiate(genericRow, genericRow)
}

// MethodRow describes an entry of the table of built-in methods.
type MethodRow struct {
	// Name is the method's name. Constructors and the generic action have names that only the table uses.
	Name  string
	Kinds []Kind // the kinds of type that can have the method
}

// MethodRows lists the table of built-in methods. An entry's position is the Row of its actions.
func MethodRows() []MethodRow {
	rows := make([]MethodRow, len(methodTable))
	for i, m := range &methodTable {
		rows[i].Name = m.name
		for k := range KindAggregate {
			if m.on&(1<<k) != 0 {
				rows[i].Kinds = append(rows[i].Kinds, k)
			}
		}
	}
	return rows
}

func (m *method) appliesTo(t *Type) bool {
	switch {
	case m.on&(1<<t.Kind) == 0:
		return false
	case t.Kind == KindMonitor:
		return t == MonitorStatics
	case m.flags&ifParseable != 0:
		return t.Parseable()
	case m.flags&ifComparable != 0:
		return t.Comparable()
	}
	return true
}

// instantiate returns the one Action of this row for t, which is cached under key.
func (t *Type) instantiate(row int, key any) *Action {
	m := &methodTable[row]
	a := &Action{
		Name: m.name, Origin: BuiltIn, Owner: t, Row: row,
		Static: m.flags&static != 0, SideEffectFree: m.flags&changes == 0,
	}
	if m.flags&constructor == constructor {
		a.Name = ShortName(t.Name)
	}
	var params []*Type
	words := strings.Fields(m.params)
	for i := 0; i < len(words); i += 2 {
		params = append(params, t.resolve(words[i]))
		a.ParamNames = append(a.ParamNames, strings.TrimSuffix(words[i+1], ","))
	}
	a.Type = ActionOf(params, t.resolve(m.result))
	cached, _ := t.methods.LoadOrStore(key, a)
	return cached.(*Action)
}

// resolve returns the type that a word of the method table stands for when the receiver is a t.
func (t *Type) resolve(word string) *Type {
	if elem, ok := strings.CutPrefix(word, "[]"); ok {
		return SequenceOf(t.resolve(elem))
	}
	if pair, ok := strings.CutPrefix(word, "{}"); ok {
		return DictionaryOf(t.resolve(pair), t.resolve(pair))
	}
	switch word {
	case "self":
		return t
	case "key":
		return t.Key
	case "elem":
		return t.Elem
	case "frame":
		return StackTraceElement
	case "generic":
		return GenericAction().Type
	}
	return Predeclared(word)
}
