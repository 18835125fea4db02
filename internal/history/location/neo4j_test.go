package location

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mockNeo4j answers in the shapes that the Query API's manual shows. It knows what each of our statements is meant
// to do, and cannot tell whether the Cypher does that.
type mockNeo4j struct {
	t    *testing.T
	mu   sync.Mutex
	runs map[any]map[any]any // the text of each part
}

// StartMockNeo4j returns the name of a location. The password that the mock takes is "right".
func StartMockNeo4j(t *testing.T, password string) string {
	s := httptest.NewServer(&mockNeo4j{t: t, runs: map[any]map[any]any{}})
	t.Cleanup(s.Close)
	return "neo4j+http://reader:" + password + "@" + s.Listener.Addr().String() + "/runs"
}

func (m *mockNeo4j) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply := func(status int, body map[string]any) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		assert.NoError(m.t, json.NewEncoder(w).Encode(body))
	}
	refuse := func(status int, code, message string) {
		reply(status, map[string]any{"errors": []any{map[string]string{"code": "Neo.ClientError." + code, "message": message}}})
	}
	if user, password, _ := r.BasicAuth(); user != "reader" || password != "right" {
		refuse(http.StatusUnauthorized, "Security.Unauthorized", "Invalid username or password.")
		return
	}
	if r.URL.Path != "/db/runs/query/v2" {
		refuse(http.StatusNotFound, "Database.DatabaseNotFound", "There is no such database.")
		return
	}
	var request struct {
		Statement  string
		Parameters map[string]any
	}
	assert.Equal(m.t, "POST application/json", r.Method+" "+r.Header.Get("Content-Type"))
	assert.NoError(m.t, json.NewDecoder(r.Body).Decode(&request))
	var used []string
	for _, name := range regexp.MustCompile(`\$\w+`).FindAllString(request.Statement, -1) {
		used = append(used, name[1:])
	}
	assert.Equal(m.t, slices.Compact(slices.Sorted(slices.Values(used))), slices.Sorted(maps.Keys(request.Parameters)))
	data := map[string]any{"fields": []string{"value"}, "values": m.execute(request.Statement, request.Parameters)}
	reply(http.StatusAccepted, map[string]any{"data": data, "bookmarks": []string{"FB:1"}})
}

func (m *mockNeo4j) execute(statement string, parameters map[string]any) [][]any {
	m.mu.Lock()
	defer m.mu.Unlock()
	id, part, rows := parameters["id"], parameters["part"], [][]any{}
	switch statement {
	case writeRunCypher, writePartCypher:
		if m.runs[id] == nil && statement == writeRunCypher {
			m.runs[id] = map[any]any{}
		}
		if m.runs[id] != nil {
			m.runs[id][part], rows = parameters["text"], append(rows, []any{id})
		}
	case readCypher, listCypher:
		for run, parts := range m.runs {
			if text, found := parts[part]; found && (run == id || statement == listCypher) {
				rows = append(rows, []any{text})
			}
		}
	case deleteCypher:
		delete(m.runs, id)
	default:
		m.t.Errorf("the statement is not one of the constant ones: %s", statement)
	}
	return rows
}

func TestNeo4jRepliesThatAreNotResults(t *testing.T) {
	for body, want := range map[string]string{
		`{"data":{"fields":[],"values":[]},"errors":[{"code":"Neo.TransientError.General.X","message":"later"}]}`: "Neo.TransientError.General.X",
		`{"data":{"values":[["cut sh`: "not as Neo4j's Query API does",
		`{}`:                          "not as Neo4j's Query API does",
	} {
		s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusAccepted)
			_, _ = io.Copy(w, strings.NewReader(body))
		}))
		l, err := Open("neo4j+" + s.URL)
		require.NoError(t, err)
		_, err = l.Runs(t.Context())
		assert.ErrorContains(t, err, want)
		s.Close()
	}
}
