package check

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/types"
)

type memberKind uint8

const (
	noMember memberKind = iota
	fieldMember
	constantMember
	actionMember
	pluginMember
)

// member is something that a type has under a name. The kind says which of the last four is set.
type member struct {
	kind     memberKind
	name     *ast.Ident // nil unless it is written in this file
	index    int
	constant *types.Constant
	action   *types.Action
	plugin   *types.Plugin // nil if it is missing
}

// memberTable holds a type's written members.
type memberTable map[string]member

type memberKey struct {
	owner *types.Type
	name  string
}

// hasVisibleFields reports whether programs can name the type's fields after a dot.
func hasVisibleFields(t *types.Type) bool {
	return t.Kind == types.KindEvent || t.Kind == types.KindLocation
}

// member finds a written or built-in member.
func (c *checker) member(t *types.Type, name string) member {
	if t.IsRecord() {
		if m, ok := c.table(t)[name]; ok {
			return m
		}
	}
	key := memberKey{t, name}
	m, ok := c.builtIns[key]
	if !ok {
		if a := t.Action(name); a != nil {
			m = member{kind: actionMember, action: a}
		} else if k := t.Constant(name); k != nil {
			m = member{kind: constantMember, constant: k}
		}
		c.builtIns[key] = m
	}
	return m
}

func (c *checker) table(t *types.Type) memberTable {
	table, ok := c.tables[t]
	if ok {
		return table
	}
	table = make(memberTable, len(t.Fields)+len(t.Constants)+len(t.Actions))
	if hasVisibleFields(t) {
		for i, f := range t.Fields {
			table[f.Name] = member{kind: fieldMember, index: i}
		}
	}
	for _, k := range t.Constants {
		table[k.Name] = member{kind: constantMember, constant: k}
	}
	for _, a := range t.Actions {
		table[a.Name] = member{kind: actionMember, action: a}
	}
	c.tables[t] = table
	return table
}
