package server_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
)

func TestInjectionIsAllOrNothing(t *testing.T) {
	r := start(t)
	good := correlator.Source{Name: "good.mon", Data: []byte(echo)}
	err := r.Inject(r.ctx, good, correlator.Source{Name: "bad.mon", Data: []byte("monitor Bad { action onload() {\n\tprint a;\n\tprint b;\n} }")})
	var refusal *api.Error
	require.ErrorAs(t, err, &refusal)
	require.Len(t, refusal.Diagnostics, 2)
	second := refusal.Diagnostics[1]
	assert.Equal(t, "bad.mon:3:8", fmt.Sprintf("%s:%d:%d", second.File, second.Line, second.Column))
	assert.Regexp(t, `(?s)^bad.mon:2:8: .*print a;.*\^.*bad.mon:3:8: `, refusal.Message)
	require.NoError(t, r.Check(r.ctx, good))
	assert.Zero(t, r.server.Status().EventTypes)

	require.NoError(t, r.Inject(r.ctx, correlator.Source{Name: "a.mon", Data: []byte("event A {}")}))
	assert.Regexp(t, `INFO Injected MonitorScript from file a.mon \([0-9a-f]{32}\), size 10 bytes, compile time \d+\.\d\d seconds`, r.logged())
}

func TestPlainRequestsAsCurlMakesThem(t *testing.T) {
	r := start(t)
	post := func(path, body string, headers ...string) string {
		status, reply := r.curl(http.MethodPost, path, body, headers...)
		require.Equal(t, http.StatusOK, status, reply)
		return reply
	}
	post("/v1/inject?name=echo.mon", echo, "Content-Type", "application/x-www-form-urlencoded")
	post("/v1/inject?name=echo.mon&replace", echo)
	post("/v1/inject", `{"sources":[{"name":"b.mon","text":"event B { sequence<float> xs; }"}]}`, "Content-Type", "application/json; charset=utf-8")
	assert.Regexp(t, `^\s*{"rejection":{"line":2,"cause":".+"}}\s+{"result":{"accepted":1,"rejected":1}}\n$`,
		post("/v1/send", "In(1,2)\nIn()", "Expect", "100-continue"))
	post("/v1/flush", "")
	post("/v1/delete", `{"names":["In"],"force":true}`)
	assert.JSONEq(t, `{
		"monitors": [], "aggregates": [], "receivers": [], "listeners": [],
		"eventTypes": [
			{"name": "B", "file": "b.mon", "fields": [{"name": "xs", "type": "sequence<float>"}], "templates": 0},
			{"name": "Out", "file": "echo.mon", "fields": [{"name": "sender", "type": "integer"}, {"name": "n", "type": "integer"}], "templates": 0}],
		"contexts": [{"id": 1, "name": "main", "public": true, "instances": 0, "queue": 0, "channels": []}],
		"timers": {"wait": 0, "within": 0, "at": 0, "stream": 0}}`, strings.Replace(r.get("/v1/inspect"), `"queue":1`, `"queue":0`, 1))
}

func TestWrongRequestsAreExplained(t *testing.T) {
	r := start(t)
	for _, c := range []struct {
		method, path, body string
		status             int
		want               string
	}{
		{"GET", "/info/envp", "", 404, "there is nothing at"},
		{"GET", "/v1/stop", "", 405, "takes POST"},
		{"GET", "/v1/dataviews/none", "", 404, "no DataView named"},
		{"GET", "/v1/receive?chanel=a", "", 400, "it takes channel, bare, dropIfSlow"},
		{"GET", "/v1/receive?bare=maybe", "", 400, "must be true or false"},
		{"GET", "/v1/receive?a=%zz", "", 400, "malformed"},
		{"GET", "/v1/profile?format=svg", "", 400, "csv, total or pprof"},
		{"GET", "/debug/pprof/profile?seconds=NaN", "", 400, "above 0 and up to 3600"},
		{"POST", "/v1/profile", `{"action":"up"}`, 400, "on, off, reset or frequency"},
		{"POST", "/v1/profile", `{"action":"on","frequency":2000000000}`, 400, "from 1 to 10000"},
		{"POST", "/v1/inject?check&replace", "event A {}", 400, "cannot be combined"},
		{"POST", "/v1/delete", "", 400, "either the names"},
		{"POST", "/v1/delete", `{"name":"A"}`, 400, "unknown field"},
		{"POST", "/v1/delete?all=true", "", 400, "it takes a JSON body"},
		{"POST", "/v1/delete", `{"names":["A"]}`, 400, "nothing named A is loaded"},
		{"POST", "/v1/flush", `{}{}`, 400, "more than one JSON value"},
		{"POST", "/v1/flush", `{"count":-1}`, 400, "cannot flush -1 times"},
		{"POST", "/v1/flush", strings.Repeat(" ", 1<<20+1), 413, "limit of 1 MiB"},
		{"POST", "/v1/connect", `{"port":70000}`, 400, "from 1 to 65535"},
		{"PUT", "/logLevel", `<map/>`, 400, "no property logLevel"},
		{"PUT", "/logLevel", `{"logLevel":"LOUD"}`, 400, "no level is named LOUD"},
	} {
		status, reply := r.curl(c.method, c.path, c.body)
		assert.Equal(t, c.status, status, c.path)
		assert.Contains(t, reply, c.want, c.path)
	}
}

func TestClientsWaitUntilServe(t *testing.T) {
	r := listen(t)
	brief, cancel := context.WithTimeout(r.ctx, 30*time.Millisecond)
	defer cancel()
	require.ErrorIs(t, r.Ping(brief), context.DeadlineExceeded)
	waited := background(func() error { return r.Wait(r.ctx) })
	r.serve()
	assert.NoError(t, waited())
}

func TestAWaitingSenderIsToldIfServeNeverComes(t *testing.T) {
	r := listen(t)
	sent := background(func() error {
		_, err := r.Send(r.ctx, "", &events{count: -1}, client.SendOptions{})
		return err
	})
	require.NoError(t, r.server.Shutdown(r.ctx))
	assert.True(t, client.IsConnectionError(sent()))
}

const publisher = `
using com.apama.correlator.Component;
monitor Publisher { action onload() {
	Component.setUserStatus("open.orders", "7");
	Component.setUserStatus("open-orders", "8");
	Component.setUserStatus("sales{region=north,kind=tea}", "1.5");
	Component.setUserStatus("mood", "<fine>");
	Component.setUserStatus("no good", "1");
	Component.setUserStatus("bad{1=2}", "1");
	on wait(1000.0) {}
} }`

func TestStatusUnderEveryName(t *testing.T) {
	r := start(t)
	r.load(echo)
	r.load(publisher)
	r.receive(client.Subscription{})
	r.send("In(0,0)", "In(0,1)", "In(0,2)")
	r.flush()

	var status map[string]any
	require.NoError(t, json.Unmarshal([]byte(r.get("/v1/status")), &status))
	for _, key := range strings.Fields("sm nctx ls rq iq oq icq lcq lct rx tx rt nc vm pm runq si so srq") {
		assert.IsType(t, 0.0, status[key], key)
	}
	assert.Subset(t, status, map[string]any{"rx": 3.0, "tx": 3.0, "nc": 1.0, "sm": 2.0, "srn": "<none>"})

	for _, path := range []string{"/correlator/status", "/info/stats"} {
		var flat map[string]string
		require.NoError(t, json.Unmarshal([]byte(r.get(path, "Accept", "application/json")), &flat))
		assert.Subset(t, flat, map[string]string{"numReceived": "3", "numProcesses": "2", "user-mood": "<fine>"})
		assert.Regexp(t, `(?s)^<\?xml.*\n<map name="apama-response">.*<prop name="numReceived">3</prop>.*>&lt;fine&gt;<`, r.get(path))
	}

	var user []string
	metrics := r.get("/metrics")
	for line := range strings.Lines(metrics) {
		if rest, found := strings.CutPrefix(line, "sag_apama_correlator_user_"); found {
			user = append(user, rest)
		}
	}
	assert.Equal(t, []string{"open_orders 8\n", `sales{kind="tea",region="north"} 1.5` + "\n"}, user)
	assert.Contains(t, metrics, "# TYPE sag_apama_correlator_input_total counter\nsag_apama_correlator_input_total 3\n")
}

func TestApamasOtherPaths(t *testing.T) {
	t.Setenv("WEIR_TEST_SECRET", "hidden-value")
	r := start(t)
	r.load("package shop;" + echo)
	r.receive(client.Subscription{Channels: []string{"out"}})
	for path, want := range map[string]string{
		"/ping":             `^$`,
		"/deepPing":         `^$`,
		"/info":             `"name":"under test","physicalId":"4611686018427387904","pid":"\d+","port":"\d+"`,
		"/info/argv":        `^{"argv":\["weir","serve"\]}`,
		"/correlator/info":  `"monitors":\[{"name":"Echo","nameSpace":"shop","subMonitors":"1"}\]`,
		"/correlator/types": `{"eventTemplates":"1","fields":\[.*?\],"name":"In","nameSpace":"shop"}`,
		"/connections":      `"channels":\["out"\].*"name":"tester".*"slow":"false"`,
		"/logLevel":         `^{"logLevel":"INFO"}`,
	} {
		assert.Regexp(t, want, r.get(path, "Accept", "application/json"), path)
		assert.NotContains(t, r.get(path), "hidden-value", path)
	}
	assert.Regexp(t, `<list name="argv">\s+<prop>weir</prop>`, r.get("/info/argv"))
	_, reply := r.curl(http.MethodPut, "/logLevel", `<map name="apama-request"><prop name="logLevel">DEBUG</prop></map>`)
	assert.Contains(t, reply, `<prop name="logLevel">DEBUG</prop>`)
}

func TestAProgramReadsTheStatusWithoutWaitingForItself(t *testing.T) {
	onBothSchedulers(t, func(t *testing.T, r *rig) {
		r.load(`event Go {} monitor M { action onload() { on Go() {
			while com.apama.correlator.EngineStatus.getNumReceived() = 0 {}
			print "seen";
		} } }`)
		r.send("Go()")
		r.awaitLog("^seen$")
	})
}

func TestDataViews(t *testing.T) {
	r := start(t)
	assert.JSONEq(t, `[]`, r.get("/v1/dataviews"))
	r.load(`using com.apama.dataview.DataViewAddDefinition; using com.apama.dataview.DataViewAddItem;
		monitor M { action onload() {
			DataViewAddDefinition d := new DataViewAddDefinition;
			d.dvName := "a/b"; d.fieldNames := ["k", "v"]; d.fieldTypes := ["string", "integer"]; d.keyFields := ["k"];
			route d;
			DataViewAddItem i := new DataViewAddItem;
			i.dvName := "a/b"; i.fieldValues := ["tea", "2"];
			route i;
		} }`)
	r.flush()
	assert.JSONEq(t, `["a/b"]`, r.get("/v1/dataviews"))
	assert.Contains(t, r.get("/v1/dataviews/a%2Fb"), `"fields":["k","v"],"types":["string","integer"],"keys":["k"],"rows":[["tea","2"]]`)
}

func TestLoggingChangesReachTheOwner(t *testing.T) {
	r := start(t)
	require.NoError(t, r.ChangeLogging(r.ctx, api.LoggingChange{
		Level: "WARN", File: "main.log", Scope: "shop", ApplicationLevel: new(""), ApplicationFile: new("shop.log"),
		Trace: new(false), Reopen: true, Rotate: true,
	}))
	assert.Equal(t, "file main.log\nlevel of shop \"\"\nfile of shop \"shop.log\"\ntrace false\nreopen\nrotate\n",
		strings.ReplaceAll(r.logged(), "control: ", ""))
	settings, err := r.Logging(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, "WARN", settings.Level)
}

func TestAnIntervalsProfileLeavesTheProfilerAlone(t *testing.T) {
	r := start(t)
	r.load(spin)
	r.send("Go()")
	r.awaitLog("^stuck$")
	ticks := func(path string) (total int64) {
		p, err := profile.ParseData([]byte(r.get(path)))
		require.NoError(t, err)
		for _, sample := range p.Sample {
			total += sample.Value[0]
		}
		return total
	}
	const interval, sofar = "/debug/pprof/profile?seconds=0.05", "/v1/profile?format=pprof"
	require.Eventually(t, func() bool { return ticks(interval) > 0 }, patience, time.Millisecond)
	assert.Zero(t, ticks(sofar))

	require.NoError(t, r.ChangeProfile(r.ctx, api.ProfileChange{Action: api.ProfileOn, Frequency: 500}))
	ticks(interval)
	before := ticks(sofar)
	require.Eventually(t, func() bool { return ticks(sofar) > before }, patience, time.Millisecond)
	info, err := r.Info(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, 500, info.ProfileFrequency)
	r.engine.Close()
}
