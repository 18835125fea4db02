package store

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/inputlog"
)

func started(t *testing.T, options Options) *Store {
	s, err := Open(options)
	require.NoError(t, err)
	require.NoError(t, boot(s))
	return s
}

func advance(t *testing.T, s *Store, through uint64) {
	for n := s.Taken(sender) + 1; n <= through; n++ {
		require.NoError(t, step(s, n))
		require.NoError(t, s.Sync(t.Context()))
	}
}

// usedFolder has a snapshot after 40 inputs, and 20 more in its log.
func usedFolder(t *testing.T, path string) Options {
	options := shopOptions(t)
	options.Path = path
	s := started(t, options)
	advance(t, s, 40)
	require.NoError(t, s.Snapshot())
	advance(t, s, 60)
	require.NoError(t, s.Close())
	return options
}

func contents(t *testing.T, path string) map[string]string {
	entries, err := os.ReadDir(path)
	require.NoError(t, err)
	all := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(path, entry.Name()))
		require.NoError(t, err)
		all[entry.Name()] = string(data)
	}
	return all
}

// The folders in testdata are never rewritten. A new format adds one, by WEIR_NEW_FIXTURE=testdata/format-N.
func TestFoldersOfEveryFormatOpen(t *testing.T) {
	if path := os.Getenv("WEIR_NEW_FIXTURE"); path != "" {
		require.NoDirExists(t, path)
		usedFolder(t, path)
		require.NoError(t, os.Remove(filepath.Join(path, lockName)))
	}
	for version := 1; version <= formatVersion; version++ {
		path := t.TempDir()
		require.NoError(t, os.CopyFS(path, os.DirFS("testdata/format-"+strconv.Itoa(version))))
		s := started(t, Options{Path: path})
		require.True(t, s.Resumed())
		assert.EqualValues(t, 60, s.Taken(sender))
		advance(t, s, 100)
		assert.Equal(t, uninterrupted(t, 100), withoutStamps(outputFrom(t, s, 1)))
		require.NoError(t, s.Close())
	}
}

func TestDamageStopsTheStartAndDestroysNothing(t *testing.T) {
	flip := func(data []byte) []byte { data[len(data)/2] ^= 1; return data }
	newer := func(data []byte) []byte { return bytes.Replace(data, []byte(" 1\n"), []byte(" 2\n"), 1) }
	halve := func(data []byte) []byte { return data[:len(data)/2] }
	early := func(data []byte) []byte { data[len(outputKind.line())+frameHead] ^= 1; return data }
	length := func(data []byte) []byte { data[len(logKind.line())+2] ^= 1; return data }
	log, output, original := logKind.name(2), outputKind.name(1), usedFolder(t, t.TempDir())
	for _, c := range []struct {
		file  string
		spoil func([]byte) []byte
		want  string
	}{
		{log, flip, "fails its checksum"}, {log, length, "fails its checksum"}, {log, nil, "is missing"}, {log, newer, "has format 2"},
		{snapshotName, flip, "fails its checksum"}, {snapshotName, halve, "cut short"}, {snapshotName, nil, "is missing"},
		{snapshotName, newer, "use the newer weir"}, {output, early, "fails its checksum"}, {output, halve, "cut short"},
		{output, nil, "is missing"}, {output, newer, "has format 2"},
	} {
		options := original
		options.Path = t.TempDir()
		require.NoError(t, os.CopyFS(options.Path, os.DirFS(original.Path)))
		path := filepath.Join(options.Path, c.file)
		if data := contents(t, options.Path)[c.file]; c.spoil == nil {
			require.NoError(t, os.Remove(path))
		} else {
			require.NoError(t, os.WriteFile(path, c.spoil([]byte(data)), 0o600))
		}
		before := contents(t, options.Path)
		_, err := Open(options)
		require.ErrorContains(t, err, c.want)
		require.ErrorContains(t, err, c.file)
		assert.Equal(t, before, contents(t, options.Path))
	}
}

func TestTornRecordIsLeftOut(t *testing.T) {
	options := usedFolder(t, t.TempDir())
	log := logKind.name(2)
	require.NoError(t, os.Truncate(filepath.Join(options.Path, log), int64(len(contents(t, options.Path)[log])-3)))
	s := started(t, options)
	assert.EqualValues(t, 59, s.Taken(sender))
	require.NoError(t, s.Close())
}

func TestFolderIsPrivateAndHasOneOwner(t *testing.T) {
	options := usedFolder(t, filepath.Join(t.TempDir(), "a", "b"))
	s := started(t, options)
	_, err := Open(options)
	require.ErrorContains(t, err, "another correlator is using")
	require.NoError(t, s.Close())
	names := contents(t, options.Path)
	assert.Len(t, names, 4, "the log is trimmed")
	names["."] = ""
	for name := range names {
		info, err := os.Stat(filepath.Join(options.Path, name))
		require.NoError(t, err)
		assert.True(t, info.Mode().Perm()&0o077 == 0 || runtime.GOOS == "windows", name)
	}
}

func TestOutputThatIsGoneIsAnError(t *testing.T) {
	options := shopOptions(t)
	options.Path, options.RetainOutput = t.TempDir(), 1000
	s := started(t, options)
	slow, err := s.Read(1)
	require.NoError(t, err)
	for n := range uint64(6) {
		advance(t, s, 20*n)
		require.NoError(t, s.Snapshot())
	}
	var gap *GapError
	_, err = slow.Next(t.Context())
	require.ErrorAs(t, err, &gap)
	slow.Close()
	_, err = s.Read(2)
	require.ErrorAs(t, err, &gap)
	assert.EqualValues(t, 2, gap.From)
	assert.Equal(t, uninterrupted(t, 100)[gap.Through:], withoutStamps(outputFrom(t, s, gap.Through+1)))
	_, err = s.Read(1e6)
	require.ErrorContains(t, err, "no output 1000000 yet")
	require.NoError(t, s.Close())
}

func TestSpinningInputDoesNotBlockRecovery(t *testing.T) {
	spinning := make(chan string, 1)
	options := Options{Path: t.TempDir(), Engine: correlator.Config{Print: func(line string) { spinning <- line }}}
	options.Sources = []correlator.Source{{Name: "a.mon", Data: []byte(`event A { boolean spin; }
		monitor M { action onload() { on all A() as a { send a to "out"; if a.spin { print "now"; while true {} } } } }`)}}
	spin := func(s *Store) {
		go func() { _ = s.Apply(sender, 1, 2, func() error { return s.Engine().SendText("", "A(true)") }) }()
		<-spinning
	}
	s := started(t, options)
	require.NoError(t, s.Apply(sender, 0, 1, func() error { return s.Engine().SendText("", "A(false)") }))
	spin(s)
	require.NoError(t, s.Close())

	s = started(t, options)
	assert.EqualValues(t, 1, s.Taken(sender))
	assert.Equal(t, []string{"1 out A(false)"}, outputFrom(t, s, 1))
	spin(s)
	require.NoError(t, s.Engine().Delete(correlator.Deletion{Names: []string{"M"}, Kill: true}))
	require.NoError(t, s.Sync(t.Context()))
	require.NoError(t, s.Close())

	s = started(t, options)
	assert.Empty(t, s.Engine().Inspect().Monitors)
	assert.Equal(t, []string{"1 out A(false)", "2 out A(true)"}, outputFrom(t, s, 1))
	require.NoError(t, s.Close())
}

func TestAReplacementStartsAtThePresentTime(t *testing.T) {
	options := Options{Path: t.TempDir(), Engine: correlator.Config{RealClock: true}, IfChanged: Replace}
	program := func(onload string) []correlator.Source {
		return []correlator.Source{{Name: "a.mon", Data: []byte("monitor M { action onload() { " + onload + " on wait(1e6) {} } }")}}
	}
	options.Sources = program("")
	require.NoError(t, started(t, options).Close())

	time.Sleep(2 * time.Millisecond) // the clock counts whole ones
	restart := strconv.FormatFloat(float64(time.Now().UnixMilli())/1000, 'f', 3, 64)
	options.Sources = program(`emit (currentTime >= ` + restart + `).toString() to "out";`)
	s := started(t, options)
	assert.Equal(t, []string{"1 out true"}, outputFrom(t, s, 1))
	require.NoError(t, s.Close())
}

func TestTheNextOutputCanBeReadAsSoonAsTheStoreHasStarted(t *testing.T) {
	options := Options{Path: t.TempDir()}
	options.Sources = []correlator.Source{{Name: "a.mon", Data: []byte(`monitor M { action onload() { emit "up" to "out"; } }`)}}
	for range 5 {
		s := started(t, options)
		r, err := s.Read(0)
		require.NoError(t, err)
		assert.EqualValues(t, 2, r.Position())
		r.Close()
		require.NoError(t, s.Close())
	}
}

func TestSendersAreBoundedAndBookmarksKept(t *testing.T) {
	options := usedFolder(t, t.TempDir())
	s := started(t, options)
	s.SetBookmark("sink", 5)
	nothing := func() error { return nil }
	require.ErrorIs(t, s.Apply(sender, 59, 61, nothing), ErrOvertaken)
	for n := range MaxSenders {
		require.NoError(t, s.Apply(strconv.Itoa(n), 0, 1, nothing))
	}
	require.NoError(t, s.Close())
	s = started(t, options)
	assert.Equal(t, []uint64{0, 1, 5}, []uint64{s.Taken(sender), s.Taken("0"), s.Bookmark("sink")})
	require.NoError(t, s.Close())
}

// FuzzLog reads any bytes as a log file, and as the payload of a frame whose checksums are right.
func FuzzLog(f *testing.F) {
	log, err := os.ReadFile("testdata/format-1/" + logKind.name(2))
	require.NoError(f, err)
	f.Add(log[len(logKind.line()):])
	f.Add([]byte("\x10\x00\x00\x00\x00\x00\x00\x00TIME 00000001 1\n{}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, framed := range []bool{false, true} {
			d := newMemoryDisk()
			s := &Store{disk: d, found: found{manifest: manifest{Log: 1}}}
			require.NoError(t, s.writer.startOutput(d))
			file, err := startFrames(d, logKind, 1)
			require.NoError(t, err)
			if framed {
				require.NoError(t, file.append(data))
			} else {
				require.NoError(t, file.write(data))
			}
			if err := s.checkLogs(); err != nil {
				require.ErrorAs(t, err, new(damage))
				continue
			}
			require.Equal(t, file.offset, s.found.logs[0].size+s.found.torn)
			records := inputlog.NewRecordReader("log", &inputStream{s: s, logs: s.found.logs})
			for err == nil {
				_, err = records.Next()
			}
			require.True(t, err == io.EOF || strings.Contains(err.Error(), "damaged"), err) //nolint:errorlint // Next returns it bare
		}
	})
}
