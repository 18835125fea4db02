package memstore

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/value"
)

var schema = Schema{Fields: []string{"n", "f", "d", "b", "s"}, Types: []string{"integer", "float", "decimal", "boolean", "string"}}

func direct(_ string, read func() string) string { return read() }

func open(t testing.TB, observe Observer, mode Mode, path string) *Table {
	t.Helper()
	storage := NewStorage(observe)
	require.NoError(t, storage.Prepare("s", mode, path))
	store, err := storage.Open("s")
	require.NoError(t, err)
	viewed := schema
	viewed.Views.Persistent = mode != InMemory
	table, err := store.Prepare("t", viewed)
	require.NoError(t, err)
	return table
}

func increment(table *Table, key string) {
	for row := table.Get(key); ; row.Update() {
		if row.Set("n", types.Integer, value.Int(row.At(0).Int()+1)) != nil || row.Commit(false) {
			return
		}
	}
}

func TestParallelCommitsLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store")
	table := open(t, direct, ExistingOrNewFile, path)
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for range 5000 {
				increment(table, "k")
			}
			assert.NoError(t, table.Persist())
		})
	}
	workers.Wait()
	assert.EqualValues(t, 20000, open(t, direct, ExistingFile, path).Get("k").At(0).Int())
}

func TestPersistedRowsComeBackExactly(t *testing.T) {
	path, backup := filepath.Join(t.TempDir(), "store"), filepath.Join(t.TempDir(), "backup")
	table := open(t, direct, ExistingOrNewFile, path)
	third := decimal.FromInt(1).Div(decimal.FromInt(3))
	keys := []string{"", schemaKey, strings.Repeat("x", 40000)}
	for _, key := range keys {
		row := table.Get(key)
		for i, v := range []value.Value{
			value.Int(math.MinInt64), value.Float(math.Nextafter(1, 2)), value.Decimal(third), value.Bool(true), value.String("\"é\n"),
		} {
			require.NoError(t, row.Set(schema.Fields[i], table.types[i], v))
		}
		require.True(t, row.Commit(false))
	}
	increment(table, "removed")
	require.NoError(t, table.Store.Persist())
	table.Remove("removed")
	require.NoError(t, table.Persist())
	want := table.Text(false)
	increment(table, "unsaved")
	assert.Equal(t, want, table.Text(true))

	require.NoError(t, table.Store.Backup(backup))
	again := open(t, direct, ReadOnlyFile, backup)
	assert.Equal(t, want, again.Text(false))
	assert.Equal(t, math.Float64bits(math.Nextafter(1, 2)), math.Float64bits(again.Get("").At(1).Float()))
	require.ErrorContains(t, again.Persist(), "read-only")

	table.Clear()
	require.NoError(t, table.Persist())
	assert.Empty(t, open(t, direct, ExistingFile, path).Keys())
}

func TestAFailedPersistKeepsItsChanges(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store")
	table := open(t, direct, ExistingOrNewFile, path)
	increment(table, "k")
	require.NoError(t, os.Rename(path, path+".away"))
	require.ErrorContains(t, table.Persist(), "cannot use the store file")
	require.NoError(t, os.Rename(path+".away", path))
	require.NoError(t, table.Persist())
	assert.True(t, open(t, direct, ExistingFile, path).Has("k"))
}

func TestUnsuitableFilesAreRefusedAndKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store")
	prepare := func(mode Mode) error { return NewStorage(direct).Prepare("s", mode, path) }
	require.Error(t, prepare(ExistingFile))
	assert.NoFileExists(t, path)

	require.NoError(t, os.WriteFile(path, []byte("notes"), fileMode))
	require.ErrorContains(t, prepare(ExistingOrNewFile), "cannot use the store file")
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "notes", string(kept))
	require.NoError(t, os.Remove(path))

	require.NoError(t, open(t, direct, ExistingOrNewFile, path).Persist())
	storage := NewStorage(direct)
	require.NoError(t, storage.Prepare("s", ExistingFile, path))
	require.ErrorContains(t, storage.Prepare("s", InMemory, ""), "already prepared in another way")
	_, err = storage.stores["s"].Prepare("t", Schema{})
	require.ErrorContains(t, err, "has another schema")

	db, err := bbolt.Open(path, fileMode, nil)
	require.NoError(t, err)
	require.NoError(t, db.Update(func(tx *bbolt.Tx) error { return tx.Bucket([]byte(headBucket)).Put([]byte(formatKey), []byte("2")) }))
	require.NoError(t, db.Close())
	require.ErrorContains(t, prepare(ExistingFile), `it has format "2"`)
}

func TestReplayNeedsNoFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store")
	table := open(t, direct, ExistingOrNewFile, path)
	increment(table, "k")
	require.NoError(t, table.Persist())

	var readings []string
	open(t, func(_ string, read func() string) string {
		readings = append(readings, read())
		return readings[len(readings)-1]
	}, ExistingFile, path)
	require.NoError(t, os.Remove(path))
	replayed := open(t, func(string, func() string) (text string) {
		text, readings = readings[0], readings[1:]
		return text
	}, ExistingFile, path)
	assert.True(t, replayed.Has("k"))
}

func BenchmarkIncrement(b *testing.B) {
	table := open(b, direct, InMemory, "")
	for b.Loop() {
		increment(table, "k")
	}
}
