package inputlog_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/inputlog"
)

const types = "event E { string s; float f; }\r\n"

func source(text string) correlator.Source {
	return correlator.Source{Name: "app.mon", Data: []byte(text)}
}

func listener(body string) correlator.Source {
	return source(`using com.apama.correlator.timeformat.TimeFormat;
monitor M { action onload() { monitor.subscribe("in"); on all E() as e { ` + body + ` } } }`)
}

// record returns the log of a run, and the lines that it printed.
func record(t *testing.T, config correlator.Config, drive func(c *correlator.Correlator)) (log []byte, printed []string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input.log")
	w, err := inputlog.Create(path, func(err error) { t.Error(err) })
	require.NoError(t, err)
	also := config.Print
	config.Journal, config.Print = w, func(line string) {
		if printed = append(printed, line); also != nil {
			also(line)
		}
	}
	c := correlator.New(config)
	zone := inputlog.LocalZone()
	if config.Zone != nil {
		zone = inputlog.Zone{Name: config.Zone.String()}
	}
	require.NoError(t, w.Begin(inputlog.Header{Seed: config.Seed, StartTime: c.Now(), Zone: zone}))
	require.NoError(t, c.Inject(source(types)))
	drive(c)
	c.Close()
	require.NoError(t, w.Close())
	log, err = os.ReadFile(path)
	require.NoError(t, err)
	return log, printed
}

func replay(log []byte) (printed []string, notice string, err error) {
	r, err := inputlog.NewReader("input.log", bytes.NewReader(log))
	if err != nil {
		return nil, "", err
	}
	config := correlator.Config{Print: func(line string) { printed = append(printed, line) }}
	r.Configure(&config)
	c := correlator.New(config)
	defer c.Close()
	notice, err = r.Replay(c)
	return printed, notice, err
}

func assertRepeats(t *testing.T, log []byte, want []string) {
	t.Helper()
	printed, notice, err := replay(log)
	require.NoError(t, err)
	assert.Empty(t, notice)
	assert.Equal(t, want, printed)
}

func TestEventsAndRandomNumbers(t *testing.T) {
	log, printed := record(t, correlator.Config{Seed: 1<<63 + 1}, func(c *correlator.Correlator) {
		require.NoError(t, c.Inject(listener(`print e.s; print e.f.toString() + " " + (1000000000).rand().toString();`)))
		e, err := c.NewEvent("E")
		require.NoError(t, err)
		for i, s := range []string{"plain", "a\nSTOP 00000000 \n", "\r\"\\é"} {
			e.SetStr(0, s)
			e.SetFloat(1, float64(i)/3)
			require.NoError(t, c.Send("in", e))
			require.NoError(t, c.Send("odd\"\n,", e))
		}
	})
	require.Len(t, printed, 6)
	assert.Contains(t, string(log), "\nEVNT 00000011 \"in\",E(\"plain\",0)\n")
	assertRepeats(t, log, printed)
}

func TestRealClockAndSystemTime(t *testing.T) {
	ticks := make(chan string, 3)
	config := correlator.Config{RealClock: true, TickInterval: time.Millisecond, Print: func(line string) { ticks <- line }}
	log, printed := record(t, config, func(c *correlator.Correlator) {
		require.NoError(t, c.Inject(source(`using com.apama.correlator.timeformat.TimeFormat;
monitor M { integer n; action onload() { on all wait(0.005) {
	print currentTime.toString() + " " + TimeFormat.getSystemTime().toString() + " " + TimeFormat.getMicroTime().toString();
	n := n + 1; if n = 3 { die; }
} } }`)))
		for range 3 {
			<-ticks
		}
	})
	assert.Contains(t, string(log), "\nREAD ")
	assertRepeats(t, log, printed)
}

func TestZoneAndJumps(t *testing.T) {
	tokyo, err := time.LoadLocation("Asia/Tokyo")
	require.NoError(t, err)
	log, printed := record(t, correlator.Config{Zone: tokyo}, func(c *correlator.Correlator) {
		require.NoError(t, c.Inject(source(`monitor M { action onload() { on all at(0, 10, *, *, *) { print currentTime.toString(); } } }`)))
		require.NoError(t, c.AdvanceTime(4000))
		require.NoError(t, c.SetTime(1e6))
	})
	require.Len(t, printed, 2)
	assert.Equal(t, "3600", printed[0])
	assertRepeats(t, log, printed)
}

func TestReplacementAndDeletion(t *testing.T) {
	log, printed := record(t, correlator.Config{}, func(c *correlator.Correlator) {
		require.NoError(t, c.Inject(listener(`print "old";`)))
		require.NoError(t, c.SendText("in", `E("",1)`))
		require.NoError(t, c.Replace(listener(`print "new";`)))
		require.NoError(t, c.SendText("in", `E("",2)`))
		require.NoError(t, c.Delete(correlator.Deletion{Names: []string{"M"}}))
		require.NoError(t, c.SendText("in", `E("",3)`))
	})
	assert.Equal(t, []string{"old", "new"}, printed)
	assertRepeats(t, log, printed)
}

func TestKillOfASpinningMonitor(t *testing.T) {
	spinning := make(chan struct{})
	config := correlator.Config{Print: func(line string) {
		if line == "5000" {
			close(spinning)
		}
	}}
	log, printed := record(t, config, func(c *correlator.Correlator) {
		require.NoError(t, c.Inject(listener(`integer i := 0; while true { i := i + 1; if i % 1000 = 0 { print i.toString(); } }`)))
		sent := make(chan error)
		go func() { sent <- c.SendText("in", `E("",1)`) }()
		<-spinning
		require.NoError(t, c.Delete(correlator.Deletion{Names: []string{"M"}, Kill: true}))
		require.NoError(t, <-sent)
		require.NoError(t, c.Inject(source(`monitor After { action onload() { print "after"; } }`)))
	})
	assert.Equal(t, "after", printed[len(printed)-1])
	assertRepeats(t, log, printed)
}

func threeEvents(t *testing.T) ([]byte, []string) {
	t.Helper()
	return record(t, correlator.Config{Zone: time.UTC}, func(c *correlator.Correlator) {
		require.NoError(t, c.Inject(listener(`print e.s; float now := TimeFormat.getSystemTime();`)))
		for i := range 3 {
			require.NoError(t, c.SendText("in", fmt.Sprintf(`E("%d",0)`, i)))
		}
	})
}

func TestALogCutAnywhereReplaysItsWholeRecords(t *testing.T) {
	log, _ := threeEvents(t)
	for n := bytes.Index(log, []byte("INJT")); n < len(log); n += 3 {
		printed, notice, err := replay(log[:n])
		require.NoError(t, err)
		assert.Contains(t, notice, "the log ends without a shutdown")
		assert.Len(t, printed, bytes.Count(log[:n], []byte(",0)\n")))
	}
}

func TestDamageIsNamed(t *testing.T) {
	log, _ := threeEvents(t)
	for _, c := range []struct{ old, new, want string }{
		{"VERS", "vers", "input.log is not an input log of weir"},
		{"log 1", "log 2", `input.log is a "weir input log 2", and this weir reads a "weir input log 1"`},
		{`E("1",0)`, `E("1",00)`, "input.log:11: the input log is damaged: the record is not as long as it says"},
		{`E("1",0)`, `F("1",0)`, "input.log:11: "},
		{`E("2",0)`, `F("2",0)`, "input.log:13: "},
		{"EVNT", "EVEN", `input.log:9: the input log is damaged: a record of kind "EVEN" is out of place`},
		{`"UTC"`, `"XYZ"`, "cannot load the time zone"},
	} {
		_, _, err := replay([]byte(strings.Replace(string(log), c.old, c.new, 1)))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestCreateDestroysNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	for seed, kept := range []string{"", "in.log.1", "in.log.2"} {
		w, err := inputlog.Create("in.log", nil)
		require.NoError(t, err)
		assert.Equal(t, kept, w.Kept)
		require.NoError(t, w.Begin(inputlog.Header{Seed: uint64(seed)}))
		require.NoError(t, w.Close())
	}
	first, err := os.ReadFile("in.log.1")
	require.NoError(t, err)
	assert.Contains(t, string(first), `"seed":0`)
	info, err := os.Stat("in.log")
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	require.NoError(t, os.WriteFile("app.mon", []byte(types), 0o600))
	_, err = inputlog.Create("app.mon", nil)
	assert.ErrorContains(t, err, "app.mon exists and is not an input log")
}

func TestRecordsReachTheFileWithoutClose(t *testing.T) {
	path := filepath.Join(t.TempDir(), "in.log")
	w, err := inputlog.Create(path, nil)
	require.NoError(t, err)
	for _, now := range []float64{1, 2} {
		w.Record(&correlator.Input{Kind: correlator.InputTick, Time: now})
		require.Eventually(t, func() bool {
			data, _ := os.ReadFile(path)
			return strings.HasSuffix(string(data), fmt.Sprintf("TIME 00000001 %v\n", now))
		}, time.Minute, time.Millisecond)
	}
	require.NoError(t, w.Close())
}

func TestAWriteFailureIsReportedOnce(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("the system has no /dev/full")
	}
	var reports []error
	w, err := inputlog.Create("/dev/full", func(err error) { reports = append(reports, err) })
	require.NoError(t, err)
	require.ErrorContains(t, w.Begin(inputlog.Header{}), "no space left")
	w.Record(&correlator.Input{Kind: correlator.InputDelete})
	assert.Equal(t, []error{w.Close()}, reports)
}
