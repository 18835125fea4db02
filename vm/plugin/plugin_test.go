package plugin_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/builtin"
	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/plugin"
	"github.com/weir-epl/weir/vm/value"
)

// tape is a host that records its readings, or replays them.
type tape struct {
	readings  []string
	replaying bool
	sendError error
}

func (h *tape) Observe(_ string, read func() string) (text string) {
	if h.replaying {
		text, h.readings = h.readings[0], h.readings[1:]
		return text
	}
	text = read()
	h.readings = append(h.readings, text)
	return text
}

func (*tape) Zone() *time.Location                                    { return time.UTC }
func (*tape) Service(string) any                                      { return nil }
func (h *tape) Send(builtin.Env, *value.Context, *value.Record) error { return h.sendError }

type failingEnv struct {
	builtin.Env
	err error
}

func (failingEnv) LookupType(string) *types.Type { return nil }

func (e failingEnv) Call(*value.Action, []value.Value) (value.Value, error) {
	return value.Value{}, e.err
}

var errStopped = errors.New("stopped")

func invoke(m *types.Action, args ...value.Value) (value.Value, error) {
	return m.Code.(builtin.Func)(failingEnv{err: errStopped}, m, append([]value.Value{{}}, args...))
}

func methodOf(fn any) *types.Action { return plugin.New("P").Func("m", fn).Bind(&tape{}).Methods[0] }

func same[T any](x T) T { return x }

func TestValuesCrossInBothDirections(t *testing.T) {
	for _, c := range []struct {
		fn        any
		typ, text string
	}{
		{same[bool], "boolean", "true"},
		{same[int64], "integer", "-7"},
		{same[float64], "float", "2.5"},
		{same[decimal.Decimal], "decimal", "1.25"},
		{same[string], "string", `"é"`},
		{same[[][]int64], "sequence<sequence<integer>>", "[[1,2],[]]"},
		{same[map[string][]bool], "dictionary<string,sequence<boolean>>", `{"a":[true],"b":[]}`},
	} {
		m := methodOf(c.fn)
		require.Equal(t, fmt.Sprintf("action<%s> returns %[1]s", c.typ), m.Type.Name)
		arg, err := new(value.Parser).Parse(m.Type.Result, c.text)
		require.NoError(t, err)
		result, err := invoke(m, arg)
		require.NoError(t, err)
		assert.Equal(t, c.text, string(value.AppendText(nil, m.Type.Result, result)))
	}
}

type (
	counter struct{ n int64 }
	other   struct{}
)

func (c *counter) Clone() plugin.Chunk { return new(*c) }
func (o other) Clone() plugin.Chunk    { return o }

func (c *counter) Save() ([]byte, error) { return fmt.Append(nil, c.n), nil }

func (c *counter) Restore(saved []byte) error {
	_, err := fmt.Sscan(string(saved), &c.n)
	return err
}

func TestChunksAreChecked(t *testing.T) {
	made, err := invoke(methodOf(func() *counter { return &counter{4} }))
	require.NoError(t, err)
	assert.Equal(t, "P", made.Chunk().Owner)

	n, err := invoke(methodOf(func(c *counter) int64 { return c.n }), made)
	require.NoError(t, err)
	assert.EqualValues(t, 4, n.Int())

	_, err = invoke(methodOf(func(other) {}), made)
	require.ErrorContains(t, err, "not of the kind")
	_, err = invoke(methodOf(func(other) {}), value.Value{})
	require.ErrorContains(t, err, "the chunk is empty")

	none, err := invoke(methodOf(func() *counter { return nil }))
	require.NoError(t, err)
	assert.Nil(t, none.Chunk())
}

func TestFailuresBecomeExceptions(t *testing.T) {
	want := &value.Fault{Kind: value.PluginException, Message: "no luck (in plugin method m)"}
	_, err := invoke(methodOf(func() (int64, error) { return 0, errors.New("no luck") }))
	assert.Equal(t, want, err)
	_, err = invoke(methodOf(func() { panic("no luck") }))
	assert.Equal(t, want, err)

	chosen := value.Throw(value.ParseException, "bad")
	_, err = invoke(methodOf(func() error { return chosen }))
	assert.Same(t, chosen, err)
}

func TestTheMachinesErrorsPassThrough(t *testing.T) {
	methods := plugin.New("P").
		Func("send", func(call *plugin.Call) error { return call.Send(nil, nil) }).
		Raw("run", "action<>", func(call plugin.Call, _ []value.Value) (value.Value, error) { return call.Run(nil) }).
		Bind(&tape{sendError: errStopped}).Methods
	for _, m := range methods {
		_, err := invoke(m)
		assert.Same(t, errStopped, err, m.Name)
	}
}

func TestReplayTakesOutcomesFromTheRecord(t *testing.T) {
	calls := 0
	p := plugin.New("P").
		Func("read", func() []string { calls++; return []string{strings.Repeat(`"`, calls)} }).
		Func("fail", func() error { calls++; return errors.New("a: b") }).
		Func("pure", func() int64 { return 1 }, plugin.Pure)
	host := &tape{}
	run := func() (seen []string) {
		for _, m := range p.Bind(host).Methods {
			if v, err := invoke(m); err != nil {
				seen = append(seen, fmt.Sprintf("%#v", err))
			} else {
				seen = append(seen, value.ToString(m.Type.Result, v))
			}
		}
		return seen
	}
	recorded := run()
	require.Len(t, host.readings, 2)
	host.replaying = true
	assert.Equal(t, recorded, run())
	assert.Equal(t, 2, calls)
}

func TestEachInstanceMakesItsOwnStateOnDemand(t *testing.T) {
	made := 0
	p := plugin.New("P").
		State(func(plugin.Host) any { made++; return &counter{} }).
		Func("next", func(call *plugin.Call) int64 {
			c := call.State().(*counter)
			c.n++
			return c.n
		}, plugin.Repeatable)
	first, second := p.Instantiate(&tape{}), p.Instantiate(&tape{})
	assert.Zero(t, made)
	next := func(in *plugin.Instance) int64 {
		n, err := invoke(in.Methods().Methods[0])
		require.NoError(t, err)
		return n.Int()
	}
	assert.Equal(t, []int64{1, 2, 1}, []int64{next(first), next(first), next(second)})

	saved, err := first.Saver().Save()
	require.NoError(t, err)
	require.NoError(t, second.Saver().Restore(saved))
	assert.EqualValues(t, 3, next(second))
	assert.Nil(t, plugin.New("Q").Instantiate(&tape{}).Saver())
}

func TestMisuseIsRefusedWhenThePluginIsBuilt(t *testing.T) {
	type endless []endless
	for want, build := range map[string]func(*plugin.Plugin){
		"EPL has no type for int":                                          func(p *plugin.Plugin) { p.Func("m", func(int) {}) },
		"EPL has no type for plugin_test.endless":                          func(p *plugin.Plugin) { p.Func("m", func(endless) {}) },
		"expected a function with a fixed number of parameters, found int": func(p *plugin.Plugin) { p.Func("m", 1) },
		"a method returns at most one value and an error":                  func(p *plugin.Plugin) { p.Func("m", func() (_, _ bool) { return }) },
		"the name is already taken":                                        func(p *plugin.Plugin) { p.Func("m", func() {}).Func("m", func() {}) },
		"the signature float is not an action type":                        func(p *plugin.Plugin) { p.Raw("m", "float", nil) },
	} {
		assert.PanicsWithValue(t, "plug-in P, method m: "+want, func() { build(plugin.New("P")) })
	}
}
