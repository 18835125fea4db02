package dataprofile_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/dataprofile"
	"github.com/weir-epl/weir/vm/value"
)

const ticks = `
event Tick { string symbol; float price; integer volume; }
monitor Large { action onload() { on all Tick(volume >= 900) as t { send t to "large"; } } }`

func start(t testing.TB, options dataprofile.Options, source string) (*correlator.Correlator, *dataprofile.Profiler) {
	p := dataprofile.New(options)
	c := correlator.New(correlator.Config{Tap: p.Tap})
	t.Cleanup(c.Close)
	require.NoError(t, c.Inject(correlator.Source{Name: "app.mon", Data: []byte(source)}))
	return c, p
}

func profile(t *testing.T, options dataprofile.Options, source string, events ...string) *dataprofile.Report {
	c, p := start(t, options, source)
	for _, e := range events {
		require.NoError(t, c.SendText("", e))
	}
	return p.Report()
}

type tick struct {
	symbol string
	price  float64
	volume int64
}

func (k tick) String() string {
	return fmt.Sprintf("Tick(%q,%s,%d)", k.symbol, value.AppendFloat(nil, k.price), k.volume)
}

// knownTicks have symbols of every length from 0 to 12, and prices that drift, as would fool a biased sample.
func knownTicks(n int) (list []tick) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		symbol := fmt.Sprintf("%012d", random.IntN(30_000))[random.IntN(13):]
		list = append(list, tick{symbol, float64(i)/100 + 100*random.NormFloat64(), random.Int64N(2000) - 1000})
	}
	return list
}

func TestFiguresEqualThoseWorkedOutDirectly(t *testing.T) {
	c, p := start(t, dataprofile.Options{}, ticks)
	all, decoder := knownTicks(60_000), c.NewDecoder()
	var batch correlator.Batch
	for i, k := range all {
		event, err := decoder.Decode([]byte(k.String()))
		require.NoError(t, err)
		if batch.Add("", event); i%777 == 0 || i == len(all)-1 {
			require.NoError(t, c.SendBatch(context.Background(), &batch))
		}
	}
	sets := p.Report().Sets
	require.Len(t, sets, 2)
	assert.Equal(t, []string{"monitor:Large", "source:input"}, []string{sets[0].Node, sets[1].Node})
	checkSet(t, sets[0], slices.DeleteFunc(slices.Clone(all), func(k tick) bool { return k.volume < 900 }))
	checkSet(t, sets[1], all)
	assert.Zero(t, sets[0].Fields[1].Quantiles.RankError, "there are few enough to use them all")
	assert.Equal(t, 0.026, sets[1].Fields[1].Quantiles.RankError)
}

func checkSet(t *testing.T, set dataprofile.Set, all []tick) {
	var texts []string
	for _, k := range all {
		texts = append(texts, k.String())
	}
	assert.EqualValues(t, len(all), set.Count)
	assert.Equal(t, texts[:5], set.First)
	assert.Equal(t, texts[len(texts)-5:], set.Last)
	assert.Len(t, set.Random, 5)
	for _, event := range set.Random {
		assert.Greater(t, slices.Index(texts, event), 5)
	}

	named := slices.DeleteFunc(slices.Clone(all), func(k tick) bool { return k.symbol == "" })
	checkField(t, set.Fields[0], named, func(k tick) string { return k.symbol })
	assert.EqualValues(t, len(all)-len(named), set.Fields[0].Missing)
	length := 0
	for _, k := range named {
		length += len(k.symbol)
	}
	assert.Equal(t, &dataprofile.Lengths{Min: 1, Max: 12, Mean: float64(length) / float64(len(named))}, set.Fields[0].Lengths)
	checkQuantiles(t, set.Fields[1], checkField(t, set.Fields[1], all, func(k tick) float64 { return k.price }))
	checkQuantiles(t, set.Fields[2], checkField(t, set.Fields[2], all, func(k tick) float64 { return float64(k.volume) }))
}

func checkField[T string | float64](t *testing.T, f dataprofile.Field, all []tick, of func(tick) T) (sorted []T) {
	var values []T
	for _, k := range all {
		values = append(values, of(k))
	}
	assert.Equal(t, all[slices.Index(values, slices.Min(values))].String(), f.Min.Event, f.Name)
	assert.Equal(t, all[slices.Index(values, slices.Max(values))].String(), f.Max.Event, f.Name)
	assert.Contains(t, f.Min.Event, f.Min.Value)
	assert.Contains(t, f.Max.Event, f.Max.Value)
	slices.Sort(values)
	assert.InEpsilon(t, len(slices.Compact(slices.Clone(values))), f.Distinct.Count, f.Distinct.Error, f.Name)
	return values
}

func checkQuantiles(t *testing.T, f dataprofile.Field, sorted []float64) {
	q, n := f.Quantiles, float64(len(sorted))
	for share, x := range map[float64]float64{0.01: q.P01, 0.25: q.P25, 0.5: q.P50, 0.75: q.P75, 0.99: q.P99} {
		below, _ := slices.BinarySearch(sorted, x)
		through, _ := slices.BinarySearch(sorted, x+1e-9)
		assert.LessOrEqual(t, float64(below)/n, share+q.RankError, f.Name)
		assert.GreaterOrEqual(t, float64(through)/n, share-q.RankError, f.Name)
	}
}

func TestEveryKindOfField(t *testing.T) {
	const source = `event In { integer n; } event E { boolean b; float f; decimal d; optional<In> o; sequence<integer> s; any a; }`
	report := profile(t, dataprofile.Options{}, source,
		`E(true,NaN,1.50,optional(In(7)),[1,2,3],any())`, `E(false,-Infinity,1.5,optional(),[],any(integer,1))`,
		`E(true,-0,-2,optional(In(-9223372036854775808)),[1],any())`, `E(true,0,NaN,optional(),[],any())`)
	var got []string
	for _, f := range report.Sets[0].Fields {
		text := fmt.Sprint(f.Name, " missing ", f.Missing)
		if f.Min != nil {
			text += fmt.Sprintf(", %s to %s, distinct %d", f.Min.Value, f.Max.Value, f.Distinct.Count)
		}
		if f.Lengths != nil {
			text += fmt.Sprint(", lengths ", *f.Lengths)
		}
		got = append(got, text)
	}
	assert.Equal(t, []string{
		"b missing 0, false to true, distinct 2", "f missing 1, -Infinity to 0, distinct 3", "d missing 1, -2 to 1.5, distinct 2",
		"o missing 2", "o.n missing 0, -9223372036854775808 to 7, distinct 2", "s missing 0, lengths {0 3 1}", "a missing 3",
	}, got)
	assert.Contains(t, report.Sets[0].Fields[4].Max.Event, "[1,2,3]")
}

func TestSamplersCanBeChosen(t *testing.T) {
	options := dataprofile.Options{Samplers: []string{dataprofile.LastEvents, dataprofile.FieldLengths}, SampleSize: 1}
	report := profile(t, options, `event E { string s; integer n; }`, `E("secret",1)`, `E("",2)`)
	assert.Equal(t, []dataprofile.Set{{Node: "source:input", Type: "E", Count: 2, Last: []string{`E("",2)`}, Fields: []dataprofile.Field{
		{Name: "s", Type: "string", Missing: 1, Lengths: &dataprofile.Lengths{Min: 6, Max: 6, Mean: 6}}, {Name: "n", Type: "integer"},
	}}}, report.Sets)
}

func TestMemoryIsBounded(t *testing.T) {
	long := profile(t, dataprofile.Options{}, `event E { string s; }`, `E("`+strings.Repeat("é", 50_000)+`")`).Sets[0]
	assert.Equal(t, `E("`+strings.Repeat("é", 498)+dataprofile.Cut, long.First[0])
	assert.Equal(t, `"`+strings.Repeat("é", 499)+dataprofile.Cut, long.Fields[0].Max.Value)
	assert.Equal(t, 100_000, long.Fields[0].Lengths.Max)

	var source string
	var events []string
	for i := range 503 {
		source += fmt.Sprintf("event E%d { boolean a; boolean b; boolean c; }\n", i)
		events = append(events, fmt.Sprintf("E%d(true,true,true)", i))
	}
	report, fields, leftOut := profile(t, dataprofile.Options{}, source, events...), 0, 0
	for _, set := range report.Sets {
		fields, leftOut = fields+len(set.Fields), leftOut+set.FieldsLeftOut
	}
	assert.Equal(t, []int{500, 3, 1000, 500}, []int{len(report.Sets), int(report.EventsLeftOut), fields, leftOut})
}

// BenchmarkTicks profiles W1's input, in the batches of "weir run".
func BenchmarkTicks(b *testing.B) {
	c, p := start(b, dataprofile.Options{}, ticks)
	random, observe := rand.New(rand.NewPCG(1, 2)), p.Tap("bench")
	records, decoder := make([]*value.Record, 4096), c.NewDecoder()
	for i := range records {
		event, err := decoder.Decode([]byte(tick{"SYM" + strconv.Itoa(random.IntN(1000)), random.Float64(), random.Int64N(1000)}.String()))
		require.NoError(b, err)
		records[i] = event.Clone().Record()
	}
	b.ResetTimer()
	for i := 0; i < b.N; i += 256 {
		observe(records[i%len(records):][:256])
	}
}
