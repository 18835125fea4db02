package types

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func eventWithField(field *Type) *Type {
	event := Declare(KindEvent, "E", &Declaration{})
	event.Fields = []Field{{Name: "f", Type: field}}
	return event
}

func TestEveryMethodRowInstantiates(t *testing.T) {
	owners := append(AllPredeclared(), MonitorStatics, eventWithField(Integer), ActionOf(nil, nil),
		SequenceOf(Float), OptionalOf(Float), StreamOf(Float), DictionaryOf(String, Float))
	all := []*Action{GenericAction()}
	for _, owner := range owners {
		all = append(append(all, owner.AllActions()...), owner.Constructors()...)
	}
	rows := map[int]bool{}
	for _, a := range all {
		rows[a.Row] = true
		m := methodTable[a.Row]
		assert.Equal(t, BuiltIn, a.Origin)
		assert.Equal(t, m.result == "", a.Type.Result == nil, a.Name)
		assert.Len(t, a.ParamNames, len(strings.Fields(m.params))/2, a.Name)
	}
	assert.Len(t, rows, len(MethodRows()), "a row is unreachable or hidden by another")
}

func TestMethodsTakeTheReceiversTypeArguments(t *testing.T) {
	d := DictionaryOf(String, Float)
	getOr := d.Action("getOr")
	assert.Equal(t, "action<string,float> returns float", getOr.Type.Name)
	assert.Equal(t, []string{"key", "fallback"}, getOr.ParamNames)
	assert.Same(t, d, getOr.Owner)
	assert.Same(t, getOr, d.Action("getOr"))
	assert.Equal(t, getOr.Row, DictionaryOf(Integer, Any).Action("getOr").Row)
	assert.True(t, getOr.SideEffectFree)
	assert.False(t, d.Action("getOrAdd").SideEffectFree)
	assert.True(t, d.Action("parse").Static)
	assert.Same(t, Context.Constructors()[1], Context.Constructors()[1])
}

func TestMethodsThatATypeCannotHaveAreAbsent(t *testing.T) {
	opaque := eventWithField(Listener)
	assert.Nil(t, opaque.Action("parse"))
	assert.Nil(t, SequenceOf(opaque).Action("sort"))
	assert.Nil(t, SequenceOf(opaque).Action("hash"))
	assert.NotNil(t, SequenceOf(opaque).Action("reverse"))
	assert.Nil(t, eventWithField(Integer).Action("hash"))
	assert.Nil(t, Location.Action("new"))
	assert.Nil(t, Any.Action(GenericAction().Name))
	assert.Empty(t, Declare(KindMonitor, "M", &Declaration{}).AllActions())
	assert.Empty(t, Declare(KindAggregate, "A", &Declaration{}).AllActions())
}

func TestAWrittenActionHidesABuiltInMethod(t *testing.T) {
	event := eventWithField(Integer)
	written := &Action{Name: "toString", Owner: event}
	event.Actions = []*Action{written}
	assert.Same(t, written, event.Action("toString"))
	all := event.AllActions()
	require.Same(t, written, all[0])
	for _, a := range all[1:] {
		assert.NotEqual(t, "toString", a.Name)
	}
}
