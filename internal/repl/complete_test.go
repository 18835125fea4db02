package repl

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir-epl/weir/correlator"
)

func TestComplete(t *testing.T) {
	s := &session{out: &output{seen: map[string]bool{"alerts": true}}}
	s.members = map[string]member{"order": {typeName: ".shop.Order"}, "orders": {typeName: "sequence<.shop.Order>"}}
	s.update(correlator.Inventory{
		Monitors: []correlator.MonitorInfo{{Name: "shop.Till"}, {Name: sessionPrefix + "0_1"}},
		EventTypes: []correlator.EventTypeInfo{
			{Name: "shop.Item", Fields: []correlator.FieldInfo{{Name: "name", Type: "string"}}},
			{Name: "shop.Order", Fields: []correlator.FieldInfo{{Name: "id", Type: "integer"}, {Name: "item", Type: "shop.Item"}}},
			{Name: "depot.Item"}, {Name: sessionPrefix + "0"},
		},
	})
	for _, c := range []struct {
		earlier, line string
		want          []string
	}{
		{"", "Or", []string{"Order"}},
		{"", "It", nil},
		{"", "shop.", []string{"shop.Item", "shop.Order"}},
		{"", "we", nil},
		{"", "order.i", []string{"order.id", "order.item"}},
		{"", "order.item.n", []string{"order.item.name"}},
		{"", "order.item.name.toUp", []string{"order.item.name.toUpper("}},
		{"", "orders.siz", []string{"orders.size("}},
		{"", "on Order(id = 1, ", []string{"id", "item"}},
		{"", "on Order(id = ord", []string{"order", "orders"}},
		{"on Order(id = (1)) as o {\n", "print o.it", []string{"o.item"}},
		{"", "from o in all Order() select o.it", []string{"o.item"}},
		{"", `send order to "al`, []string{`"alerts"`}},
		{"", ":watch a", []string{"alerts"}},
		{"", ":delete shop.T", []string{"shop.Till"}},
		{"", "monitor Ti", []string{"Till"}},
		{"", ":profile s", []string{"save", "show"}},
		{"if true {\n", "", []string{indentation}},
	} {
		_, got := s.complete(c.earlier, c.line)
		assert.ElementsMatch(t, c.want, got, c.line)
	}
}

// Completion and classification see every prefix of whatever is typed.
func TestUnfinishedLinesAreHarmless(t *testing.T) {
	s := &session{out: &output{}}
	for _, line := range []string{`"c\"",T((1), x.y) as t { t.a } /* é */ ) ] :x.`, `: load "a b`, `(as x.(,`, `.#a.`} {
		for end := range len(line) + 1 {
			assert.NotPanics(t, func() {
				s.complete("", line[:end])
				e := &entry{}
				e.addLine(line[:end])
				e.asEvent()
				_ = e.imbalance()
			}, line[:end])
		}
	}
}
