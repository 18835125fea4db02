package review_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/history/location"
	"github.com/weir-epl/weir/internal/history/review"
)

// The fixture is a run in version 1 of the format. It must stay readable, so add another and never change it.
const fixture = "testdata/v1"

func load(t *testing.T) *review.Record {
	folder, err := location.Open(fixture)
	require.NoError(t, err)
	runs, err := history.List(t.Context(), folder)
	require.NoError(t, err)
	record, err := review.Load(t.Context(), folder, runs, review.Latest)
	require.NoError(t, err)
	return record
}

// A key that is renamed, dropped, added or given another type does not survive the round trip.
func TestFixturePinsTheFormat(t *testing.T) {
	r := load(t)
	for part, read := range map[string]any{
		"run.json": r.Run, "metrics.jsonl": r.Metrics, "log.jsonl": r.Log, "graph.json": r.Graph, "profile.json": r.Profile, "data.json": r.Data,
	} {
		text, err := os.ReadFile(filepath.Join(fixture, r.Run.ID, part))
		require.NoError(t, err)
		want := strings.TrimSpace(string(text))
		if filepath.Ext(part) == ".jsonl" {
			want = "[" + strings.ReplaceAll(want, "\n", ",") + "]"
		}
		got, err := json.Marshal(read)
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got), part)
	}
	assert.Equal(t, 1, history.Version)
	assert.NotEmpty(t, r.Profile.Stacks)
	assert.FileExists(t, filepath.Join(fixture, r.Run.ID, r.Run.Sources[0].Part))
}

func TestEventsFitTheirDefinitions(t *testing.T) {
	engine := correlator.New(correlator.Config{})
	defer engine.Close()
	require.NoError(t, engine.Inject(correlator.Source{Name: "history.mon", Data: []byte(review.Definitions())}))
	seen := map[string]bool{}
	for _, e := range load(t).Events() {
		event, err := engine.NewDecoder().Decode([]byte(e.String()))
		require.NoError(t, err)
		assert.Equal(t, e.String(), event.String())
		seen[event.TypeName()] = true
	}
	assert.Len(t, seen, len(engine.Types().Names()))
}

func TestNewerFormatIsListedButNotRead(t *testing.T) {
	folder, err := location.Open(t.TempDir())
	require.NoError(t, err)
	const id = "20270102-150405-aaaaaa"
	require.NoError(t, folder.Write(t.Context(), id, history.RunPart, []byte(`{"format":"weir history","version":2,"id":"`+id+`","sources":7}`)))
	runs, err := history.List(t.Context(), folder)
	require.NoError(t, err)
	_, err = review.Load(t.Context(), folder, runs, "aaa")
	assert.ErrorContains(t, err, "version 2 of the format")
}
