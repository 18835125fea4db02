package correlator_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/stdlib"
	"github.com/weir-epl/weir/vm/plugin"
)

// tally is a plug-in's state and its chunks: a number each.
type tally struct{ n int64 }

func (t *tally) Clone() plugin.Chunk   { return t }
func (t *tally) Save() ([]byte, error) { return strconv.AppendInt(nil, t.n, 10), nil }

func (t *tally) Restore(saved []byte) (err error) {
	t.n, err = strconv.ParseInt(string(saved), 10, 64)
	return err
}

func (*tally) SaveChunk(c plugin.Chunk) ([]byte, error) { return c.(*tally).Save() }

func (*tally) RestoreChunk(saved []byte) (plugin.Chunk, error) {
	t := &tally{}
	return t, t.Restore(saved)
}

func tallyPlugin() *plugin.Plugin {
	return plugin.New("Tally").State(func(plugin.Host) any { return &tally{n: 100} }).
		Func("counter", func() *tally { return &tally{} }, plugin.Repeatable).
		Func("add", func(call *plugin.Call, t *tally) int64 {
			state := call.State().(*tally)
			state.n += 100
			t.n++
			return state.n + t.n
		}, plugin.Repeatable)
}

// scenario is a correlator with every kind of state. The fixtures were saved from it, so what it does must not change.
type scenario struct {
	*correlator.Correlator
	config correlator.Config
	views  stdlib.DataViews
	lines  []string
}

func newScenario(unoptimised bool) *scenario {
	s := &scenario{}
	s.config = correlator.Config{
		Unoptimised: unoptimised, Zone: time.UTC, Plugins: []*plugin.Plugin{tallyPlugin()}, LogLevel: correlator.Warn,
		Services: map[string]any{stdlib.DataViewService: &s.views},
		Print:    func(line string) { s.lines = append(s.lines, line) },
		Log:      func(e correlator.LogEntry) { s.lines = append(s.lines, e.Message()) },
	}
	return s
}

func restoreScenario(snapshot []byte, unoptimised bool) (s *scenario, err error) {
	s = newScenario(unoptimised)
	s.Correlator, err = correlator.Restore(s.config, bytes.NewReader(snapshot))
	return s, err
}

// firstHalf runs the scenario up to its snapshot.
func firstHalf(t testing.TB, unoptimised bool) *scenario {
	s := newScenario(unoptimised)
	s.config.Seed = 7
	s.Correlator = correlator.New(s.config)
	t.Cleanup(s.Close)
	for _, name := range []string{"old.mon", "app.mon", "library.mon", "shared.mon"} {
		data, err := os.ReadFile(filepath.Join("testdata", "snapshot", name))
		require.NoError(t, err)
		require.NoError(t, s.Inject(correlator.Source{Name: name, Data: data}))
	}
	require.NoError(t, s.feed(`Carrier(any(Old,Old(5)))`, 1, `Order(1,1.5)`, `Order(2,2.5)`, `Tick("a",1,3,1)`, 2, 3, `Order(3,3.5)`,
		`Tick("a",2,2,2.5)`, `Tick("b",3,0.1,1e-390)`, `Tick("a",2,1,3)`, `Show()`))
	require.NoError(t, s.Delete(correlator.Deletion{Names: []string{"Old"}}))
	require.NoError(t, s.Inject(sourceOf(`event Old { string changed; }`)))
	return s
}

// feed sends each string as an event, and moves the clock to each number.
func (s *scenario) feed(input ...any) (err error) {
	for i := 0; i < len(input) && err == nil; i++ {
		if event, ok := input[i].(string); ok {
			err = s.SendText("", event)
		} else {
			err = s.AdvanceTime(float64(input[i].(int)))
		}
	}
	return err
}

// secondHalf runs the rest, and returns all that can be seen of it.
func (s *scenario) secondHalf() ([]string, error) {
	s.lines = nil
	err := s.feed(`Fill(2)`, `Tick("a",4,2.5,1.5)`, `Tick("a",1,9,7)`, `Tick("b",3,0.2,1)`, `Spot(location(1,1,5,5))`, `Old("new")`,
		12, `Tick("c",2,1,1)`, 35)
	if err == nil {
		err = s.SendText("side", "Show()")
	}
	if err == nil {
		err = s.feed(`Show()`, `Tick("a",2,20,2)`, 70)
	}
	for _, name := range s.views.Names() {
		view, _ := s.views.Table(name)
		s.lines = append(s.lines, fmt.Sprint(view))
	}
	status := s.Status()
	status.Uptime = 0
	return append(s.lines, fmt.Sprintf("%+v", status)), err
}
