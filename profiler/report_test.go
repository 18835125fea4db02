package profiler

import (
	"bytes"
	"encoding/csv"
	"io"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func listenerAt(line int) Frame {
	return Frame{Owner: "shop.Till", Action: "::listenerAction::3", File: "till.mon", StartLine: 10, Line: line}
}

func totalAt(line int) Frame {
	return Frame{Owner: "shop.Order", Action: "total", File: "order.mon", StartLine: 4, Line: line}
}

func inMain(state State, stack ...Frame) Sample {
	return Sample{ContextID: 1, ContextName: "main", Monitor: "shop.Till", State: state, Stack: stack}
}

// shopProfile has a busy context, one that has ended and one without monitors.
func shopProfile() *Profile {
	r := NewRecorder(1000)
	for range 50 {
		r.Elapse(2)
	}
	r.Add(inMain(Running, totalAt(5), listenerAt(11)), 30)
	r.Add(inMain(Running, totalAt(5), totalAt(6), totalAt(6), listenerAt(11)), 10)
	r.Add(inMain(Plugin, totalAt(7), listenerAt(11)), 7)
	r.Add(inMain(Running, listenerAt(12)), 10)
	r.Add(inMain(Blocked, listenerAt(13)), 3)
	r.Add(inMain(Idle), 9)
	r.AddInputs(40)
	r.Add(Sample{ContextID: 1, ContextName: "main", Activity: "shop.Order:Event"}, 5)
	r.Add(Sample{ContextID: 2, ContextName: "worker", Monitor: "shop.Till", Stack: []Frame{totalAt(5), listenerAt(11)}}, 20)
	r.Add(Sample{ContextID: 2, ContextName: "worker", State: Runnable}, 8)
	return r.Snapshot([]ContextInfo{{ID: 3, Name: "spare", Empty: true}, {ID: 1, Name: "main"}})
}

func written(t *testing.T, write func(io.Writer) error) *bytes.Buffer {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, write(&out))
	return &out
}

func readCSV(t *testing.T, p *Profile) [][]string {
	t.Helper()
	records, err := csv.NewReader(written(t, p.WriteCSV)).ReadAll()
	require.NoError(t, err)
	return records
}

func readPprof(t *testing.T, p *Profile) *profile.Profile {
	t.Helper()
	parsed, err := profile.Parse(written(t, p.WritePprof))
	require.NoError(t, err)
	return parsed
}

func TestGoldenCSV(t *testing.T) {
	p := shopProfile()
	for file, write := range map[string]func(io.Writer) error{"contexts.csv": p.WriteCSV, "total.csv": p.WriteTotalCSV} {
		want, err := os.ReadFile("testdata/" + file)
		require.NoError(t, err)
		assert.Equal(t, string(want), written(t, write).String(), file)
	}
}

func TestUserTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "  =1": "'  =1", "\tx": "'\tx", "\rx": "'\rx",
		"a=b": "a=b", "a,\"b\"\n=c": "a,\"b\"\n=c",
	} {
		r := NewRecorder(100)
		r.Add(Sample{ContextName: text, Stack: []Frame{{Action: text, File: text, StartLine: 2}}}, 1)
		assert.Equal(t, []string{want, want, want + ":2"}, readCSV(t, r.Snapshot(nil))[1][1:4])
	}
}

func TestPprofDescribesEPL(t *testing.T) {
	p := shopProfile()
	assert.Equal(t, []byte{0x1f, 0x8b}, written(t, p.WritePprof).Bytes()[:2], "gzip header")

	parsed := readPprof(t, p)
	assert.Equal(t, "cpu", parsed.DefaultSampleType)
	assert.Equal(t, int64(100*time.Millisecond), parsed.DurationNanos)
	assert.Equal(t, []string{"Sampling rate: 500 Hz achieved, 1000 Hz requested", "Input events: 40"}, parsed.Comments)
	assert.True(t, parsed.Mapping[0].HasFunctions)

	sample := parsed.Sample[0]
	assert.Equal(t, []int64{30, int64(30 * time.Millisecond)}, sample.Value)
	assert.Equal(t, map[string][]string{"context": {"main"}, "monitor": {"shop.Till"}, "state": {"running"}}, sample.Label)
	require.Len(t, sample.Location, 2)
	caller := sample.Location[1].Line[0]
	assert.Equal(t, int64(11), caller.Line)
	assert.Equal(t, "shop.Till.::listenerAction::3", caller.Function.Name)
	assert.Empty(t, caller.Function.SystemName)
	assert.Equal(t, "till.mon", caller.Function.Filename)
	assert.Equal(t, int64(10), caller.Function.StartLine)
}

func TestPprofTotalsAgreeWithCSV(t *testing.T) {
	p := shopProfile()
	records := readCSV(t, p)
	columns := map[string]int64{}
	for _, record := range records[1:] {
		for i := 4; i < len(record)-1; i++ {
			ticks, err := strconv.ParseInt(record[i], 10, 64)
			require.NoError(t, err)
			columns[records[0][i]] += ticks
		}
	}
	parsed := readPprof(t, p)
	var ticks, cpu int64
	for _, sample := range parsed.Sample {
		ticks += sample.Value[0]
		cpu += sample.Value[1]
	}
	assert.Equal(t, int64(93), ticks)
	assert.Equal(t, columns["Non-Idle"], ticks)
	assert.Equal(t, (columns["CPU time"]+columns["Plugin"])*parsed.Period, cpu)
}

func TestEmptyProfile(t *testing.T) {
	p := NewRecorder(0).Snapshot(nil)
	assert.Len(t, readCSV(t, p), 1)
	assert.Empty(t, readPprof(t, p).Sample)
	assert.Zero(t, p.AchievedRate())
}

func TestWriteErrorsAreReported(t *testing.T) {
	reader, closed := io.Pipe()
	require.NoError(t, reader.Close())
	p := shopProfile()
	for _, write := range []func(io.Writer) error{p.WriteCSV, p.WriteTotalCSV, p.WritePprof} {
		assert.ErrorIs(t, write(closed), io.ErrClosedPipe)
	}
}
