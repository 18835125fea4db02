package mapping_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/mapping"
)

const declarations = `package t;
event F { float v; }
event I { integer v; }
event D { decimal v; }
event B { boolean v; }
event S { string v; }
event A { any v; }
event L { location v; }
event OF { optional<float> v; }
event OS { optional<string> v; }
event Seq { sequence<integer> v; }
event Dict { dictionary<integer,string> v; }
event Keyed { dictionary<I,float> v; }
event Nested { I v; }
event Link { optional<Link> next; }
event Twins { integer id; integer ID; }
event Opaque { action<> v; }
event Tick { string symbol; float unitPrice; optional<integer> volume; }`

func loadTypes(t testing.TB) correlator.Types {
	c := correlator.New(correlator.Config{})
	t.Cleanup(c.Close)
	require.NoError(t, c.Inject(correlator.Source{Name: "t.mon", Data: []byte(declarations)}))
	return c.Types()
}

// outcome is an event's text, or "error: " and the cause.
func outcome(r *mapping.Record, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	return r.Event.String()
}
