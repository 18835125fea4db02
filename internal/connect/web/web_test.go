package web_test

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/internal/api"
	ct "github.com/weir-epl/weir/internal/connect/connecttest"
)

const (
	configuration = `
connections:
	sources:
		- {name: in, transport: http, type: In, channel: in}
		- {name: ask, transport: http, type: In, reply: {channel: out, idField: key}}
		- {name: void, transport: http, type: In, reply: {channel: nowhere, idField: key, timeoutSecs: 0.02}}
	sinks:
		- {name: out, transport: http, channels: [out]}`
	path = api.PathEvents + "/"
)

// follow opens the sink's stream. next returns its messages one by one, and "" at its end.
func follow(t *testing.T, s *ct.Server, headers ...string) (next func() string) {
	response := s.Open(http.MethodGet, path+"out", "", headers...)
	t.Cleanup(func() { _ = response.Body.Close() })
	require.Equal(t, "text/event-stream", response.Header.Get("Content-Type"))
	lines := bufio.NewReader(response.Body)
	next = func() (message string) {
		for !strings.HasSuffix(message, "\n\n") {
			line, err := lines.ReadString('\n')
			if message += line; err != nil {
				require.ErrorIs(t, err, io.EOF)
				break
			}
		}
		return strings.TrimSpace(message)
	}
	require.Equal(t, ": connected", next())
	return next
}

func TestEventsInAndOut(t *testing.T) {
	ct.InFolder(t)
	s := ct.Start(t, ct.Echo, configuration)
	next := follow(t, s)

	status, reply := s.Call(http.MethodPost, path+"in", `{"n":7,"key":"k"} {"n":"secret"}`)
	assert.Equal(t, http.StatusBadRequest, status)
	assert.Regexp(t, "event 2: .*no event of this request was taken", reply)
	_, reply = s.Call(http.MethodPost, path+"in", `[{"n":1,"key":"a\n\nid: 9"},{"n":2,"key":"b"}]`)
	assert.JSONEq(t, `{"accepted":2}`, reply)
	assert.Equal(t, "id: 1\n"+`data: {"_type":"Out","_channel":"out","n":1,"key":"a\n\nid: 9","count":1}`, next())
	assert.Contains(t, next(), "id: 2\n")

	_, shown := s.Call(http.MethodGet, api.PathStatus, "", "Authorization", "")
	assert.Contains(t, shown, `{"name":"in","role":"source","transport":"http","state":"connected","events":2,"bytes":46,"errors":1,"setAside":0,"channels":["in"]}`)
	assert.NotContains(t, shown, "secret")
	_, shown = s.Call(http.MethodGet, api.PathGraph, "")
	assert.Regexp(t, `(?s)"source:http:in".*"sink:http:out"`, shown)
	_, shown = s.Call(http.MethodGet, "/metrics", "")
	assert.Contains(t, shown, `weir_connection_events_total{name="out",role="sink",transport="http"} 2`)
	assert.Contains(t, shown, `weir_connection_state{name="in",role="source",state="connected",transport="http"} 1`)

	assert.Equal(t, "event: gap\ndata: earlier output is kept only with --data", follow(t, s, "Last-Event-ID", "1")())
	s.Send(`In(3,"last")`)
	require.NoError(t, s.Stop())
	assert.Contains(t, next(), "last")
	assert.Empty(t, next())
}

func TestReplies(t *testing.T) {
	ct.InFolder(t)
	s := ct.Start(t, ct.Echo, configuration)
	for _, c := range []struct {
		name, body string
		status     int
		reply      string
	}{
		{"ask", `{"n":5}`, http.StatusOK, `^{"_type":"Out","n":5,"key":"\w{26}","count":1}`},
		{"ask", `{"n":5,"key":"mine"}`, http.StatusBadRequest, "key"},
		{"ask", `{"n":5}{"n":6}`, http.StatusBadRequest, "needs one event, not 2"},
		{"in", `[{"n":5,"key":"k"}`, http.StatusBadRequest, "unexpected EOF"},
		{"void", `{"n":5}`, http.StatusGatewayTimeout, "no reply came on the channel nowhere within 20ms"},
		{"out", `{"n":5}`, http.StatusNotFound, "no http source named"},
	} {
		status, reply := s.Call(http.MethodPost, path+c.name, c.body)
		assert.Equal(t, c.status, status, c.body)
		assert.Regexp(t, c.reply, reply)
	}
}

func TestTheServersAccessRulesApply(t *testing.T) {
	ct.InFolder(t)
	s := ct.Start(t, ct.Echo, configuration)
	for method, name := range map[string]string{http.MethodPost: "in", http.MethodGet: "out"} {
		status, _ := s.Call(method, path+name, "", "Authorization", "")
		assert.Equal(t, http.StatusUnauthorized, status)
		status, _ = s.Call(method, path+name, "", "Origin", "http://site.invalid")
		assert.Equal(t, http.StatusForbidden, status)
	}
}

func TestWithDataAcceptedEventsOutlastACrashAndAStreamResumes(t *testing.T) {
	ct.InFolder(t)
	s := ct.Start(t, ct.Echo, configuration, ct.Data("data"))
	next := follow(t, s)
	_, reply := s.Call(http.MethodPost, path+"in", `{"n":1,"key":"a"}{"n":2,"key":"b"}`)
	require.JSONEq(t, `{"accepted":2}`, reply)
	ct.CopyData(t, "data", "crashed")
	assert.Contains(t, next(), "id: 1\n")
	second := next()
	require.NoError(t, s.Stop())

	s = ct.Start(t, ct.Echo, configuration, ct.Data("crashed"))
	next = follow(t, s, "Last-Event-ID", "1")
	assert.Equal(t, second, next())
	_, reply = s.Call(http.MethodPost, path+"ask", `{"n":3}`)
	assert.Contains(t, reply, `"count":3`)
	assert.Contains(t, next(), "id: 3\n")
	assert.Contains(t, follow(t, s, "Last-Event-ID", "99")(), "event: gap")
}
