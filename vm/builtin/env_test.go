package builtin

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// testEnv runs built-in methods alone. What needs a real context is covered by the conformance cases.
type testEnv struct {
	World
	scratch Scratch
}

func (e *testEnv) Scratch() *Scratch             { return &e.scratch }
func (e *testEnv) Now() float64                  { return 0 }
func (e *testEnv) Random() *rand.Rand            { return rand.New(rand.NewPCG(1, 2)) }
func (e *testEnv) LookupType(string) *types.Type { return nil }

func (e *testEnv) Call(a *value.Action, args []value.Value) (value.Value, error) {
	return Lookup(a.Def)(e, a.Def, append([]value.Value{a.Receiver}, args...))
}

// call runs a method of t. The first of args is the receiver.
func (e *testEnv) call(t *types.Type, name string, args ...value.Value) (value.Value, error) {
	def := t.Action(name)
	return Lookup(def)(e, def, args)
}

func (e *testEnv) callOnStrings(name string, args ...string) (value.Value, error) {
	values := make([]value.Value, len(args))
	for i, s := range args {
		values[i] = value.String(s)
	}
	return e.call(types.String, name, values...)
}

// anyOf parses the text form of a value, and returns the value in an any.
func anyOf(t testing.TB, typeName, text string) value.Value {
	t.Helper()
	v, err := new(value.Parser).Parse(types.Any, "any("+typeName+","+text+")")
	require.NoError(t, err)
	return v
}

func requireFault(t *testing.T, err error, kind, message string) {
	t.Helper()
	var fault *value.Fault
	require.ErrorAs(t, err, &fault)
	require.Equal(t, kind, fault.Kind)
	require.Contains(t, fault.Message, message)
}

func repeated(s string, n int) value.Value { return value.String(strings.Repeat(s, n)) }
