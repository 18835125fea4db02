package correlator_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/vm/plugin"
)

func (h *harness) snapshot() []byte {
	h.t.Helper()
	snapshot, err := h.Snapshot(nil)
	require.NoError(h.t, err)
	return snapshot
}

func restore(t *testing.T, config correlator.Config, snapshot []byte) *harness {
	t.Helper()
	h := &harness{t: t}
	config.Print = func(line string) { h.keep(&h.lines, line) }
	var err error
	h.Correlator, err = correlator.Restore(config, bytes.NewReader(snapshot))
	require.NoError(t, err)
	t.Cleanup(h.Close)
	return h
}

func scenarioSnapshot(t testing.TB, unoptimised bool) []byte {
	snapshot, err := firstHalf(t, unoptimised).Snapshot(nil)
	require.NoError(t, err)
	return snapshot
}

// A new format adds its own fixtures, and none is ever replaced.
func TestSnapshotsResumeAsAnUninterruptedRun(t *testing.T) {
	want, err := firstHalf(t, false).secondHalf()
	require.NoError(t, err)
	require.Subset(t, want, []string{"old 5", "filled at 2.5", "rose from 2", "late 3", "tie 2", "total 48", "inside", "minute"})

	snapshots := map[string][]byte{"optimised": scenarioSnapshot(t, false), "unoptimised": scenarioSnapshot(t, true)}
	fixtures, err := filepath.Glob(filepath.Join("testdata", "snapshot", "*.snapshot"))
	require.NoError(t, err)
	require.NotEmpty(t, fixtures)
	for _, path := range fixtures {
		snapshots[path], err = os.ReadFile(path)
		require.NoError(t, err)
	}
	for name, snapshot := range snapshots {
		for _, unoptimised := range []bool{false, true} {
			s, err := restoreScenario(snapshot, unoptimised)
			require.NoError(t, err, name)
			require.Empty(t, s.lines, "code ran")
			got, err := s.secondHalf()
			require.NoError(t, err)
			if slices.Contains(fixtures, name) { // it has the library of its day, so its status can differ
				got[len(got)-1] = want[len(want)-1]
			}
			assert.Equal(t, want, got, name)
			s.Close()
		}
	}
}

// sealed gives a snapshot a checksum that is right.
func sealed(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clip(body), crc32.ChecksumIEEE(body))
}

func TestRestoreSaysWhatIsWrong(t *testing.T) {
	good := scenarioSnapshot(t, false)
	body := good[:len(good)-crc32.Size]
	flipped, newer := slices.Clone(good), slices.Clone(body)
	flipped[len(good)/2]++
	newer[len("weirsnap")]++
	for _, c := range []struct {
		snapshot []byte
		want     string
	}{
		{nil, "cut short"},
		{good[:len(good)-1], "cut short"},
		{flipped, "its checksum is wrong"},
		{[]byte("event A {}"), "it is not a weir snapshot"},
		{sealed(newer), "it has format 2, and this version of weir reads format 1"},
		{sealed(body[:len(body)-1]), "it is damaged"},
		{sealed(append(slices.Clone(body), 0)), "its end is not valid"},
	} {
		_, err := restoreScenario(c.snapshot, false)
		assert.ErrorContains(t, err, c.want)
	}
	_, err := correlator.Restore(correlator.Config{}, bytes.NewReader(good))
	assert.ErrorContains(t, err, `there is no plug-in named "Tally"`)
}

// tryDamaged restores a snapshot whose checksum has been put right. If that works, so must using and saving it.
func tryDamaged(t *testing.T, body []byte) (accepted bool) {
	s, err := restoreScenario(sealed(body), len(body)%2 == 0)
	if err != nil {
		return false
	}
	defer s.Close()
	// Damage can make a sound program that takes for ever.
	defer time.AfterFunc(time.Second, s.Close).Stop()
	if _, err = s.secondHalf(); err == nil {
		if _, err = s.Snapshot(nil); err != nil {
			require.ErrorIs(t, err, correlator.ErrClosed)
		}
	}
	return true
}

// damage overwrites a byte, counting from the end, where the state is. The start is mostly source text.
func damage(snapshot []byte, fromEnd uint16, with byte) []byte {
	body := slices.Clone(snapshot[:len(snapshot)-crc32.Size])
	body[len(body)-1-int(fromEnd)%len(body)] = with
	return body
}

func TestDamageNeverPanics(t *testing.T) {
	good, random, accepted := scenarioSnapshot(t, false), rand.New(rand.NewPCG(1, 2)), 0
	const trials, stateBytes = 100, 4000
	for range trials {
		if tryDamaged(t, damage(good, uint16(random.IntN(stateBytes)), byte(random.IntN(8)))) {
			accepted++
		}
	}
	assert.True(t, accepted > 0 && accepted < trials, "%d accepted", accepted)
}

func FuzzRestore(f *testing.F) {
	good := scenarioSnapshot(f, false)
	f.Add(uint16(100), byte(1), uint16(1000), byte(2))
	f.Fuzz(func(t *testing.T, first uint16, a byte, second uint16, b byte) {
		tryDamaged(t, damage(sealed(damage(good, first, a)), second, b))
	})
}

func TestDeepValuesAreSavedWithoutRecursion(t *testing.T) {
	h := start(t, correlator.Config{}, `
		event Node { optional<Node> next; } event Count {}
		monitor M {
			Node head;
			action onload() {
				integer i := 0;
				while i < 300000 { head := Node(head); i := i + 1; }
				on Count() {
					integer n := 0;
					while not head.next.empty() { head := head.next.getOrThrow(); n := n + 1; }
					print n.toString();
				}
			}
		}`)
	again := restore(t, correlator.Config{}, h.snapshot())
	again.send("Count()")
	assert.Equal(t, []string{"300000"}, again.printed())
}

func TestAChunkThatCannotBeSavedIsAnError(t *testing.T) {
	opaque := plugin.New("Opaque").Func("make", func() *tally { return &tally{} })
	h := start(t, correlator.Config{Plugins: []*plugin.Plugin{opaque}}, `
		event Drop {} monitor M { import "Opaque" as p; chunk c; action onload() { c := p.make(); on all Drop() { c := new chunk; } } }`)
	_, err := h.Snapshot(func() { t.Error("during ran") })
	require.ErrorContains(t, err, "a program holds a chunk of the plug-in Opaque")
	h.send("Drop()")
	h.snapshot()
}

func TestAParallelCorrelatorHasNoSnapshot(t *testing.T) {
	_, err := start(t, correlator.Config{Parallel: true}, "").Snapshot(nil)
	assert.ErrorContains(t, err, "needs a deterministic correlator")
}

func TestReplayFollowsARestore(t *testing.T) {
	var recorded, next tape
	h := start(t, correlator.Config{Journal: &recorded, Plugins: outside(100), StartTime: 1000}, `
		event Go {}
		monitor M {
			import "Outside" as outside;
			action onload() { on all Go() { print outside.read().toString(); } on all wait(3600.0) { print "hour"; } }
		}`)
	h.send("Go()")
	snapshot, err := h.Snapshot(func() { recorded = nil })
	require.NoError(t, err)
	h.send("Go()")
	require.NoError(t, h.AdvanceTime(5000))
	h.send("Go()")
	recorded = recorded[:len(recorded)-1] // the last reading was lost in a crash

	again := restore(t, correlator.Config{Journal: &next, Plugins: outside(500), RealClock: true, Paused: true}, snapshot)
	require.NoError(t, again.Replay(recorded.next))
	assert.Equal(t, 5000.0, again.Now())
	assert.Equal(t, tape{{Kind: correlator.InputReading, What: "Outside.read", Text: "=501"}}, next)
	again.Start()
	again.Close()
	assert.Equal(t, []string{"102", "hour", "501", "hour"}, again.printed(), "a timer fires once for all the downtime")
	assert.Equal(t, correlator.InputSetTime, next[1].Kind)
}

func TestReplayRepeatsATimeOut(t *testing.T) {
	const source = `
		event Text { string s; }
		monitor M { action onload() { on all Text() as t {
			print t.s.matches("a+").toString();
			try { print t.s.matches("(a+)+b").toString(); } catch (com.apama.exceptions.Exception e) { print e.getType(); }
		} } }`
	var recorded tape
	h := start(t, correlator.Config{Journal: &recorded}, source)
	h.send(`Text("a")`, `Text("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaacb")`)
	require.Equal(t, []string{"true", "false", "false", "IllegalStateException"}, h.printed())

	recorded[2].Text = `Text("b")` // as if on a machine that is fast enough
	again := start(t, correlator.Config{}, "")
	require.NoError(t, again.Replay(recorded.next))
	assert.Equal(t, h.printed(), again.printed())
}

const recovering = `
	using com.apama.memorystore.Storage;
	event Go { integer n; }
	event Part {
		string name;
		action onBeginRecovery() { print "begin " + name; }
		action onConcludeRecovery() { print "conclude " + name; }
	}
	aggregate unbounded total(integer n) returns integer {
		integer sum;
		action add(integer n) { sum := sum + n; }
		action value() returns integer { return sum; }
		action onBeginRecovery() { print "begin aggregate"; }
	}
	monitor Passing {
		integer seen;
		action onload() {
			print "onload at " + currentTime.toString() + " " + [Storage.hasStore("kept"), Storage.hasStore("lost")].toString();
			seen := Storage.prepareCorrelatorPersistent("kept") * Storage.prepareInMemory("lost") * 0;
			on all Go() { seen := seen + 1; print "seen " + seen.toString(); }
		}
	}
	persistent monitor Lasting {
		Part part := Part("global");
		action onload() {
			from g in all Go() retain all select total(g.n) as sum { print "sum " + sum.toString(); }
			on Part() as p { on all wait(10.0) { print "timer " + p.name; } }
		}
		action onBeginRecovery() { print "begin at " + currentTime.toString(); }
		action onConcludeRecovery() { print "conclude at " + currentTime.toString(); }
	}`

func TestRecoveryFollowsApamasOrder(t *testing.T) {
	begin := []string{"begin at 1", "begin global", "begin captured", "begin aggregate", "timer captured"}
	conclude := []string{"conclude at 100", "conclude global", "conclude captured"}
	for persistentOnly, want := range map[bool][]string{
		true:  slices.Concat(begin, []string{"onload at 100 [true,false]"}, conclude, []string{"sum 7", "seen 1"}),
		false: slices.Concat(begin, conclude, []string{"seen 2", "sum 7"}),
	} {
		config := correlator.Config{PersistentOnly: persistentOnly, StartTime: 1}
		h := start(t, config, recovering)
		h.send("Go(3)", `Part("captured")`)
		again := restore(t, config, h.snapshot())
		require.Empty(t, again.printed())
		require.NoError(t, again.Recover(100))
		again.send("Go(4)")
		assert.Equal(t, want, again.printed())
	}
}
