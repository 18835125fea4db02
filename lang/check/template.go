package check

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// template checks a template, apart from its coassignment. It also returns the type of what it matches.
func (c *checker) template(w *ast.Template) (*ir.Template, *types.Type) {
	out := &ir.Template{Phase: w.Phase}
	t := c.namedType(w.Type)
	switch {
	case t == types.Any:
		c.anyQualifiers(w, out)
		return out, t
	case t.Kind != types.KindEvent:
		c.errTemplateType(w.Type, t)
		t = c.invalid
	case !t.Routable():
		c.errUnroutable(w.Type, t)
	}
	if t == c.invalid || !c.positionsFit(w, t) {
		for _, q := range w.Qualifiers {
			c.discard(q.Value, q.High)
		}
		return out, t
	}
	out.Event = t
	tested := make(map[int]bool, len(w.Qualifiers))
	for position, q := range w.Qualifiers {
		field, ok := c.qualifiedField(q, position, t)
		switch {
		case q.Value == nil:
			continue
		case !ok || !c.testable(q, t.Fields[field]):
		case tested[field]:
			c.errTestedTwice(q, t.Fields[field])
		default:
			tested[field] = true
			out.Tests = append(out.Tests, c.test(q, t, field))
			continue
		}
		c.discard(q.Value, q.High)
	}
	return out, t
}

// positionsFit checks that positional qualifiers come first and, if no named one follows, cover every field.
func (c *checker) positionsFit(w *ast.Template, t *types.Type) bool {
	positional := 0
	for i, q := range w.Qualifiers {
		if q.Field != nil {
			continue
		}
		if i > positional {
			c.errPositionalAfterNamed(q)
			return false
		}
		positional++
	}
	if positional > len(t.Fields) || positional > 0 && positional == len(w.Qualifiers) && positional < len(t.Fields) {
		c.errQualifierCount(w, positional, t)
		return false
	}
	return true
}

func (c *checker) qualifiedField(q *ast.Qualifier, position int, t *types.Type) (index int, ok bool) {
	if q.Field == nil {
		return position, true
	}
	m := c.table(t)[q.Field.Name]
	if m.kind != fieldMember {
		c.errNoField(q.Field, t)
	}
	return m.index, m.kind == fieldMember
}

func (c *checker) testable(q *ast.Qualifier, f types.Field) bool {
	switch {
	case f.Type == c.invalid:
	case f.Wildcard:
		c.errWildcardTested(q, f)
	case !f.Type.Indexable():
		c.errNotTestable(q, f)
	case q.Op != ast.Eq && !f.Type.IsNumber() && f.Type != types.String:
		c.errNotOrdered(q, f)
	default:
		return true
	}
	return false
}

func (c *checker) test(q *ast.Qualifier, t *types.Type, field int) ir.Test {
	f := t.Fields[field]
	test := ir.Test{Field: field}
	x := c.valueAs(q.Value, f.Type, asField(f.Name, t))
	switch q.Op {
	case ast.Eq:
		test.Equal = x
	case ast.Lt, ast.Le:
		test.High, test.HighOpen = x, q.Op == ast.Lt
	case ast.Gt, ast.Ge:
		test.Low, test.LowOpen = x, q.Op == ast.Gt
	default:
		test.Low, test.LowOpen = x, q.LowOpen
		test.High, test.HighOpen = c.valueAs(q.High, f.Type, asField(f.Name, t)), q.HighOpen
	}
	return test
}

func (c *checker) anyQualifiers(w *ast.Template, out *ir.Template) {
	valid := true
	for _, q := range w.Qualifiers {
		name := ""
		if q.Field != nil && q.Op == ast.Eq {
			name = q.Field.Name
		}
		switch {
		case name == "typeName" && out.TypeName == nil:
			out.TypeName = c.valueAs(q.Value, types.String, asVariable(name))
		case name == "values" && out.Values == nil:
			out.Values = c.valueAs(q.Value, types.DictionaryOf(types.String, types.Any), asVariable(name))
		default:
			c.errAnyQualifier(q)
			c.discard(q.Value, q.High)
			valid = false
		}
	}
	if valid && out.Values != nil && out.TypeName == nil {
		c.errValuesWithoutTypeName(w.Qualifiers[0])
	}
}
