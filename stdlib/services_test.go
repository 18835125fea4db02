package stdlib_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/stdlib"
)

// run injects statements as a monitor's onload, and returns what they print.
func run(t *testing.T, services map[string]any, statements string) (c *correlator.Correlator, printed []string) {
	t.Helper()
	c = correlator.New(correlator.Config{
		Services: services, LogLevel: correlator.Warn, VerifyBytecode: true,
		Print: func(line string) { printed = append(printed, line) },
		Log:   func(entry correlator.LogEntry) { t.Errorf("logged %v", entry) },
	})
	t.Cleanup(c.Close)
	source := `
		using com.apama.correlator.Component; using com.apama.correlator.EngineStatus; using com.apama.correlator.Logging;
		using com.apama.memorystore.Schema; using com.apama.memorystore.Storage; using com.apama.memorystore.Row;
		monitor Test { action onload() {` + statements + `} }`
	require.NoError(t, c.Inject(correlator.Source{Name: "test.mon", Data: []byte(source)}))
	require.NoError(t, c.Settle())
	return c, printed
}

func TestEveryFileCompilesAndRestsQuietly(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range stdlib.Names() {
		if file, _, _ := stdlib.File(name); !seen[file] {
			seen[file] = true
			c, _ := run(t, nil, name+" x := new "+name+";")
			_, pending := c.NextTimer()
			assert.False(t, pending, name)
		}
	}
}

// embedder notes what the library asks of it.
type embedder struct{ asked []string }

func (e *embedder) note(what ...any) error {
	e.asked = append(e.asked, strings.TrimSpace(fmt.Sprintln(what...)))
	return nil
}

func (e *embedder) SetLogFile(path string) error { return e.note("file", path) }
func (e *embedder) SetApplicationLogFile(scope, path string) error {
	return e.note("file", path, "for", scope)
}
func (e *embedder) SetApplicationLogLevel(scope, level string) error {
	return e.note("level", level, "for", scope)
}
func (e *embedder) RotateLogs() error                    { return e.note("rotate") }
func (e *embedder) Connect(c stdlib.Connection) error    { return e.note("connect", c) }
func (e *embedder) Disconnect(c stdlib.Connection) error { return e.note("disconnect", c) }

func TestRequestsReachTheEmbedder(t *testing.T) {
	e := &embedder{}
	run(t, map[string]any{
		stdlib.LoggingService: e, stdlib.ConnectionService: e,
		stdlib.StartupService: func() { e.asked = append(e.asked, "started") },
	}, `
		Logging.setLogFile("a"); Logging.setApplicationLogFile("b", "shop"); Logging.setApplicationLogLevel("WARN", "shop");
		Logging.rotateLogs();
		Component.attachAsEventConsumerTo("h", 1, ["x"], true, Component.CONNECT_LEGACY);
		Component.detachAsEventConsumerFrom("h", 1, ["x"], Component.CONNECT_PARALLEL);
		send com.apama.connectivity.ApplicationInitialized() to "";`)
	assert.Equal(t, []string{
		"file a", "file b for shop", "level WARN for shop", "rotate",
		"connect {h 1 [x] true false}", "disconnect {h 1 [x] false true}", "started",
	}, e.asked)
}

type counters map[string]string

func (c counters) StatusValues() map[string]string { return c }

func TestProgramsReadTheEmbedder(t *testing.T) {
	_, printed := run(t, map[string]any{stdlib.ComponentService: stdlib.Component{
		Name: "east", Port: 7, PhysicalID: 1 << 63, LogicalID: 2,
		Properties: map[string]string{"a": "b"}, Info: map[string]map[string]string{"envp": {"c": "d"}},
	}}, `print " ".join([Component.getComponentName(), Component.getComponentPort().toString(), Component.getComponentPhysicalId(),
		Component.getComponentLogicalId(), Component.getConfigProperties()["a"], Component.getInfo("envp")["c"]]);`)
	assert.Equal(t, []string{"east 7 9223372036854775808 2 b d"}, printed)

	getters := map[string]string{"MostBackedUpInput": "mostBackedUpInputContext", "MostBackedUpQueueSize": "mostBackedUpICQueueSize"}
	for name := range strings.FieldsSeq(`uptime numContexts numMonitors numProcesses numEventTypes numListeners numSubListeners
		numReceived numProcessed numFastTracked numEmits numQueuedInput numQueuedFastTrack numConsumers numOutEventsQueued
		numOutEventsCreated numOutEventsSent slowestReceiver slowestReceiverQueueSize physicalMemoryMB virtualMemoryMB`) {
		getters[strings.ToUpper(name[:1])+name[1:]] = name
	}
	for getter, name := range getters {
		_, printed := run(t, map[string]any{stdlib.StatusService: counters{name: "42"}}, "print EngineStatus.get"+getter+"().toString();")
		assert.Equal(t, []string{"42"}, printed, getter)
	}
}

func TestTheEmbedderReadsStatusAndViews(t *testing.T) {
	status, views := &stdlib.UserStatus{}, &stdlib.DataViews{}
	c, _ := run(t, map[string]any{stdlib.UserStatusService: status, stdlib.DataViewService: views}, fmt.Sprintf(`
		Component.setUserStatus("k", "v");
		Storage.prepareOrCreate("s", %q);
		Storage.open("s").prepare("t", Schema(["n"], ["integer"], true, true, "Now", "", "Saved", ""));
		Row row := Storage.open("s").open("t").get("a");
		row.commit();
		Storage.open("s").persist();
		row.setInteger("n", 1);
		row.commit();
		dictionary<string, string> none := new dictionary<string, string>;
		route com.apama.dataview.DataViewAddDefinition("", "T", "Title", "About", ["id"], ["string"], ["id"], none);
		route com.apama.dataview.DataViewAddItem("", "T", "*", 0.0, ["x"], none);
		route com.apama.dataview.DataViewAddItem("", "T", "*", 0.0, ["y"], none);
		route com.apama.dataview.DataViewDeleteItem("", "T", -1, ["x"], none);`, filepath.Join(t.TempDir(), "store")))
	assert.Equal(t, map[string]string{"k": "v"}, status.All())

	table := func(name string) stdlib.DataView {
		view, ok := views.Table(name)
		require.True(t, ok, name)
		return view
	}
	assert.Equal(t, stdlib.DataView{
		Name: "T", DisplayName: "Title", Description: "About",
		Fields: []string{"id"}, Types: []string{"string"}, Keys: []string{"id"}, Rows: [][]string{{"y"}},
	}, table("T"))
	assert.Equal(t, [][]string{{"a", "1"}}, table("MEMST_s_t_memory").Rows)
	assert.Equal(t, [][]string{{"a", "0"}}, table("MEMST_s_t_persistent").Rows)

	require.NoError(t, c.SendText("", `com.apama.dataview.DataViewDeleteDefinition("","T",{})`))
	assert.Equal(t, []string{"MEMST_s_t_memory", "MEMST_s_t_persistent"}, views.Names())
}

func TestStoreFilesOutliveTheCorrelator(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store")
	for i, prepare := range []string{"prepareOrCreate", "prepare", "prepareReadOnly", "prepare"} {
		_, printed := run(t, nil, fmt.Sprintf(`
			Storage.%s("s", %q);
			Storage.open("s").prepare("t", Schema(["n"], ["integer"], false, false, "", "", "", ""));
			Row row := Storage.open("s").open("t").get("runs");
			row.setInteger("n", row.getInteger("n") + 1);
			row.commit();
			on com.apama.memorystore.Finished(Storage.open("s").persist(), *, *) as f {
				print row.getInteger("n").toString() + " " + f.success.toString();
			}`, prepare, path))
		assert.Equal(t, []string{"1 true", "2 true", "3 false", "3 true"}[i:i+1], printed)
	}
}
