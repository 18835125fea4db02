package doctor_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/doctor"
	"github.com/weir-epl/weir/internal/run"
	"github.com/weir-epl/weir/internal/sources"
)

const tick = "event Tick { integer id; integer key; }\n"

func eachProgram(t *testing.T, file string, test func(t *testing.T, source string)) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", file))
	require.NoError(t, err)
	for _, program := range archive.Files {
		t.Run(program.Name, func(t *testing.T) {
			t.Parallel()
			test(t, tick+string(program.Data))
		})
	}
}

func assertMarkedLineIsFirst(t require.TestingT, source string, d doctor.Diagnosis) {
	before, after, faulty := strings.Cut(source, "// FAULT ")
	if !faulty {
		assert.Empty(t, d.Findings, "%s", d)
		return
	}
	require.NotEmpty(t, d.Findings, "%s", d)
	first := d.Findings[0]
	assert.Equal(t, doctor.Kind(strings.Fields(after)[0]), first.Kind, "%s", d)
	assert.Equal(t, 1+strings.Count(before, "\n"), first.Line, "%s", d)
	assert.Contains(t, first.Source, "// FAULT")
}

func review(t *testing.T, plan *sources.Plan) (d doctor.Diagnosis, stdout string) {
	var out strings.Builder
	report, err := run.Run(t.Context(), plan, run.Options{Doctor: true, Stdout: &out, Stderr: io.Discard})
	require.NoError(t, err)
	return *report.Diagnosis, out.String()
}

func TestRuns(t *testing.T) {
	var events []byte
	for id := range 4000 {
		events = fmt.Appendf(events, "Tick(%d,%d)\n", id, id%50)
	}
	reviewEach(t, "runs.txtar", events)
}

func reviewEach(t *testing.T, file string, events []byte) {
	eachProgram(t, file, func(t *testing.T, source string) {
		var plan sources.Plan
		plan.AddSource("m.mon", []byte(source))
		plan.AddEvents("ticks.evt", events)
		d, _ := review(t, &plan)
		assertMarkedLineIsFirst(t, source, d)
		again, _ := review(t, &plan)
		assert.Equal(t, d, again)
	})
}

func TestRunsInWhichTimePasses(t *testing.T) {
	var events []byte
	for id := range 1200 {
		if id%4 == 0 {
			events = fmt.Appendf(events, "&TIME(%d)\n", 1+id/4)
		}
		events = fmt.Appendf(events, "Tick(%d,%d)\n", id, id%50)
	}
	reviewEach(t, "timed.txtar", events)
}

func TestStuckCorrelators(t *testing.T) {
	eachProgram(t, "live.txtar", func(t *testing.T, source string) {
		engine := correlator.New(correlator.Config{Parallel: true})
		defer engine.Close()
		engine.Receive(correlator.ReceiverConfig{Name: "idler"})
		require.NoError(t, engine.Inject(correlator.Source{Name: "m.mon", Data: []byte(source)}))
		require.NoError(t, engine.SendText("", "Tick(1,1)"))
		require.Eventually(t, func() bool { return engine.Status().Processed > 0 }, time.Minute, 10*time.Millisecond)
		// A watch can come too early, or find the program's thread waiting for a core. Each starts with no history.
		require.EventuallyWithT(t, func(attempt *assert.CollectT) {
			d, want := doctor.New(engine).Examine(t.Context()), doctor.Internal
			if strings.Contains(source, string(doctor.SlowReceiver)) {
				want = doctor.Output
			}
			assertMarkedLineIsFirst(attempt, source, d)
			assert.Equal(attempt, want, d.Bottleneck)
		}, time.Minute, 10*time.Millisecond)
	})
}

func readExample(t *testing.T, name string) []byte {
	data, err := os.ReadFile(filepath.Join("../../examples", name))
	require.NoError(t, err)
	return data
}

func examplePlan(t *testing.T, folder string, names ...string) *sources.Plan {
	var plan sources.Plan
	for _, name := range names {
		if data := readExample(t, folder+"/"+name); filepath.Ext(name) == ".mon" {
			plan.AddSource(name, data)
		} else {
			plan.AddEvents(name, data)
		}
	}
	return &plan
}

func TestShipments(t *testing.T) {
	for stage, line := range map[string]string{"1-storm.mon": "route Answer(", "2-scan.mon": "for order in byOrder.keys()", "3-fixed.mon": ""} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			d, stdout := review(t, examplePlan(t, "shipments", "events.mon", stage, "day.evt"))
			assert.Equal(t, string(readExample(t, "shipments/expected.txt")), stdout)
			assert.Contains(t, string(readExample(t, "../docs/tutorial.md")), d.String())
			if line == "" {
				assert.Empty(t, d.Findings)
				return
			}
			require.Len(t, d.Findings, 1)
			assert.Contains(t, d.Findings[0].Source, line)
			assert.Equal(t, doctor.Internal, d.Bottleneck)
		})
	}
}

func TestShipmentsDataComesFromItsGenerator(t *testing.T) {
	_, stdout := review(t, examplePlan(t, "shipments", "events.mon", "generate.mon"))
	assert.True(t, stdout == string(readExample(t, "shipments/day.evt")))
}

func TestOtherExamplesAreHealthy(t *testing.T) {
	for folder, names := range map[string][]string{
		"orders": {"orders.mon", "two-days.evt"}, "machines": {"machines.mon", "plant.evt", "morning.evt"}, "routes": {"routes.mon", "rounds.evt"},
	} {
		d, _ := review(t, examplePlan(t, folder, names...))
		assert.Empty(t, d.Findings, "%s: %s", folder, d)
	}
}
