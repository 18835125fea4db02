package location_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/history/location"
	"github.com/weir-epl/weir/internal/history/review"
	"github.com/weir-epl/weir/internal/server"
)

const first, second = "20270102-150405-aaaaaa", "20270102-150406-bbbbbb"

func open(t *testing.T, name string) history.Location {
	l, err := location.Open(name)
	require.NoError(t, err)
	return l
}

type noControl struct{ server.Control }

func (noControl) Logging() api.Logging { return api.Logging{} }

// startServer returns the name of a real weir server that keeps its history in a folder.
func startServer(t *testing.T, keeps history.Location) string {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv(api.TokenVariable, "")
	t.Setenv(location.PasswordVariable, "")
	engine := correlator.New(correlator.Config{})
	t.Cleanup(engine.Close)
	s, err := server.Listen(server.Config{Correlator: engine, Control: noControl{}, History: keeps})
	require.NoError(t, err)
	go func() { _ = s.Serve() }()
	t.Cleanup(func() { assert.NoError(t, s.Shutdown(context.Background())) })
	return "weir://" + s.Address()
}

func inEachLocation(t *testing.T, test func(*testing.T, history.Location)) {
	t.Run("folder", func(t *testing.T) { test(t, open(t, filepath.Join(t.TempDir(), "new", "runs"))) })
	t.Run("server", func(t *testing.T) { test(t, open(t, startServer(t, open(t, t.TempDir())))) })
	t.Run("neo4j", func(t *testing.T) { test(t, open(t, location.StartMockNeo4j(t, "right"))) })
}

func runText(t *testing.T, run history.Run) []byte {
	run.Format, run.Version = history.Format, history.Version
	text, err := json.Marshal(run)
	require.NoError(t, err)
	return text
}

func outcomes(t *testing.T, l history.Location) (list []string) {
	runs, err := history.List(t.Context(), l)
	require.NoError(t, err)
	for _, run := range runs {
		list = append(list, run.ID+" "+run.Outcome)
	}
	return list
}

func TestContractOfParts(t *testing.T) {
	inEachLocation(t, func(t *testing.T, l history.Location) {
		ctx := t.Context()
		assert.Empty(t, outcomes(t, l))
		_, err := l.Read(ctx, first, history.RunPart)
		require.ErrorIs(t, err, history.ErrNotFound)
		require.ErrorIs(t, l.Write(ctx, first, history.LogPart, []byte("x")), history.ErrNotFound)
		require.ErrorContains(t, l.Write(ctx, first, history.RunPart, runText(t, history.Run{ID: second})), "is not that of run")

		now := time.Now()
		require.NoError(t, l.Write(ctx, first, history.RunPart, runText(t, history.Run{ID: first, Outcome: history.Running, Expires: now.Add(-time.Second)})))
		require.NoError(t, l.Write(ctx, second, history.RunPart, runText(t, history.Run{ID: second, Outcome: history.Running, Expires: now.Add(time.Hour)})))
		assert.Equal(t, []string{second + " running", first + " interrupted"}, outcomes(t, l))

		for _, text := range []string{"long, and replaced", "", "'}) DETACH DELETE r // $id \"é\"\r\n\x00<b>"} {
			require.NoError(t, l.Write(ctx, first, history.LogPart, []byte(text)))
			got, err := l.Read(ctx, first, history.LogPart)
			require.NoError(t, err)
			assert.Equal(t, text, string(got))
		}
		_, err = l.Read(ctx, second, history.LogPart)
		require.ErrorIs(t, err, history.ErrNotFound)

		for _, bad := range [][2]string{{"..", history.RunPart}, {first + "/..", history.RunPart}, {first, "../run.json"}, {first, "notes.txt"}, {first, "run.json\n"}, {"", ""}} {
			_, err := l.Read(ctx, bad[0], bad[1])
			require.ErrorContains(t, err, "is not the")
			require.ErrorContains(t, l.Write(ctx, bad[0], bad[1], nil), "is not the")
		}
		require.ErrorContains(t, l.Delete(ctx, "."), "is not the id")

		for range 2 {
			require.NoError(t, l.Delete(ctx, first))
		}
		assert.Equal(t, []string{second + " running"}, outcomes(t, l))
		_, err = l.Read(ctx, first, history.LogPart)
		require.ErrorIs(t, err, history.ErrNotFound)
	})
}

func TestContractOfRecording(t *testing.T) {
	inEachLocation(t, func(t *testing.T, l history.Location) {
		record := func(name string, events int) string {
			r := history.NewRecorder(history.Setup{To: l, Settings: history.Settings{Name: name, KeepRuns: 2, DataProfile: true}})
			config := correlator.Config{Log: r.Log}
			r.Configure(&config)
			r.Resume("data of " + name)
			engine := correlator.New(config)
			defer engine.Close()
			r.Start(engine, func(warning string) { t.Error(warning) })
			require.NoError(t, engine.Inject(correlator.Source{Name: "a.mon", Data: []byte(`event E { integer n; } monitor M { action onload() { on all E() {} } }`)}))
			for n := range events {
				require.NoError(t, engine.SendText("", fmt.Sprintf("E(%d)", n)))
			}
			r.Close(nil, false)
			return r.ID()
		}
		other, _, kept, last := record("other", 1), record("own", 1), record("own", 2), record("own", 3)
		assert.Equal(t, []string{last + " succeeded", kept + " succeeded", other + " succeeded"}, outcomes(t, l))

		runs, err := history.List(t.Context(), l)
		require.NoError(t, err)
		got, err := review.Load(t.Context(), l, runs, review.Latest)
		require.NoError(t, err)
		assert.Equal(t, &history.Parent{ID: kept, Relation: history.RestartOf}, got.Run.Parent)
		assert.Equal(t, []int64{3, 3, 3}, []int64{got.Metrics[len(got.Metrics)-1].Received, got.Graph.Edges[0].Matched, got.Data.Sets[0].Count})
		assert.Equal(t, "Added monitor M", got.Log[1].Text)
		source, err := l.Read(t.Context(), last, got.Run.Sources[0].Part)
		require.NoError(t, err)
		assert.Contains(t, string(source), "monitor M")
	})
}

func TestFolderDeletesOnlyItsOwn(t *testing.T) {
	dir, elsewhere, ctx := t.TempDir(), t.TempDir(), t.Context()
	const linked = "20270102-150407-cccccc"
	l := open(t, dir)
	require.NoError(t, l.Write(ctx, first, history.RunPart, runText(t, history.Run{ID: first})))
	require.NoError(t, os.Mkdir(filepath.Join(dir, second), 0o700))
	foreign := map[string][]byte{
		filepath.Join(dir, first, "notes.txt"):    []byte("mine"),
		filepath.Join(dir, second, "run.json"):    []byte("{}"),
		filepath.Join(elsewhere, history.RunPart): runText(t, history.Run{ID: linked}),
	}
	for path, text := range foreign {
		require.NoError(t, os.WriteFile(path, text, 0o600))
	}
	require.NoError(t, os.Symlink(elsewhere, filepath.Join(dir, linked)))
	assert.Len(t, outcomes(t, l), 1)
	for _, id := range []string{first, second, linked} {
		require.NoError(t, l.Delete(ctx, id))
	}
	assert.Empty(t, outcomes(t, l))
	for path := range foreign {
		assert.FileExists(t, path)
	}
}

func TestRefusals(t *testing.T) {
	folder := startServer(t, open(t, t.TempDir()))
	for name, want := range map[string]string{
		"weir://:hunter2@" + folder[len("weir://"):]: "refused the token",
		location.StartMockNeo4j(t, "hunter2"):        `refused the user "reader"`,
		location.StartMockNeo4j(t, "right") + "x":    "DatabaseNotFound",
	} {
		_, err := open(t, name).Runs(t.Context())
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	_, err := open(t, startServer(t, nil)).Runs(t.Context())
	require.ErrorContains(t, err, "keeps no history")
	_, err = open(t, startServer(t, open(t, folder))).Runs(t.Context())
	require.ErrorContains(t, err, "use that location")

	for _, name := range []string{"ftp://me:hunter2@localhost", "neo4j+http://me:hunter2/x@localhost", "weir://hunter2@localhost", "weir://localhost:0", "weir://", "neo4j+http://localhost/a/b", ""} {
		_, err := location.Open(name)
		require.Error(t, err, name)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
