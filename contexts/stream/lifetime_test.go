package stream_test

import (
	"errors"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
)

func heapInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryIsFreed(t *testing.T) {
	// Each item has a key of its own, and the smallest leak would be 16 bytes an item.
	const items, allowed = 30_000, 300_000
	for name, onload := range map[string]string{
		"rows":           `from e in all E() within 1.0 select sum(e.id) as n { }`,
		"groups":         `from e in all E() within 1.0 group by e.id select count() as n { }`,
		"partitions":     `from e in all E() partition by e.id within 1.0 retain 2 group by e.id select count() as n { }`,
		"long keys":      `from e in all E() within 1.0 group by "key number " + e.id.toString() select count() as n { }`,
		"retain 0":       `from e in all E() partition by e.id retain 0 select e as n { }`,
		"unique keys":    `from e in all E() within 1.0 with unique e.id select rstream e as n { }`,
		"batches":        `from e in all E() within 1.0 every 1.0 select E(e.id) as n { }`,
		"accumulators":   `from e in all E() within 1.0 select max(e.id) + last(e.id) + countUnique(e.id.toString()) as n { }`,
		"retain all":     `from e in all E() retain all select min(e.id) + first(e.id) + nth(e.id, 3) + nth(e.id, -3) as n { }`,
		"join":           `from a in all E() within 1.0 join b in all E() retain 1 on a.id equals b.id select count() as n { }`,
		"quit query":     `listener l := from e in all E() partition by e.id retain 1 select e as n { } on wait(1.0) { l.quit(); }`,
		"many listeners": `stream<E> s := all E(); from s as e { listener l := from s as f { l.quit(); } }`,
	} {
		t.Run(name, func(t *testing.T) {
			p := load(t, false, "event E { integer id; } event Never { }", "on Never() { }\n"+onload)
			defer p.Close()
			before := heapInUse()
			for id := range items {
				p.send("E(%d)", id)
			}
			require.NoError(t, p.AdvanceTime(5))
			require.Empty(t, p.lines)
			require.Less(t, heapInUse()-before, int64(allowed))
		})
	}
}

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	for _, query := range []string{
		`partition by e.name retain 3 group by e.name select E(e.name, mean(e.x))`,
		`retain 3 select E(last(e.name), stddev(e.x) + max(e.x) + nth(e.x, 1))`,
		`within 5.0 group by e.name select sum(e.x)`,
		`where e.x > 0.0 select e`,
	} {
		p := load(t, false, "event E { string name; float x; }", "from e in all E() "+query+" as out { }")
		event, err := p.decoder.Decode([]byte(`E("a",1)`))
		require.NoError(t, err)
		require.Zero(t, testing.AllocsPerRun(1000, func() {
			event.SetFloat(1, event.Float(1)+1)
			err = errors.Join(err, p.Send("", event))
		}), query)
		require.NoError(t, err)
		p.Close()
	}
}

func TestSourcesCountAsListeners(t *testing.T) {
	p := load(t, false, "event E { } event Stop { }", `stream<E> a := all E(); stream<E> b := all E(); on Stop() { a.quit(); }`)
	defer p.Close()
	require.EqualValues(t, 3, p.Status().Listeners)
	p.send("Stop()")
	require.EqualValues(t, 1, p.Status().Listeners)
}

func TestKillInAnActivation(t *testing.T) {
	const spin = `event E { action spin() returns integer { print "spinning"; while true { } } }
		aggregate slow(E e) returns integer { action add(E e) { integer n := e.spin(); } action value() returns integer { return 0; } }`
	for name, onload := range map[string]string{
		"listener":  `from all E() as e { integer n := e.spin(); }`,
		"select":    `from e in all E() within 5.0 select e.spin() as n { }`,
		"key":       `from e in all E() partition by e.spin() retain 1 select e as n { }`,
		"aggregate": `from e in all E() retain all select slow(e) as n { }`,
	} {
		t.Run(name, func(t *testing.T) {
			lines := make(chan string, 10)
			c := correlator.New(correlator.Config{Parallel: true, Print: func(line string) { lines <- line }})
			defer c.Close()
			require.NoError(t, c.Inject(correlator.Source{Name: "app.mon", Data: []byte(spin + `
				monitor M { action onload() {
					from e in all E() within 5.0 select e as e { }
					` + onload + `
					from all E() as e { print "too late"; }
				} }`)}))
			require.NoError(t, c.SendText("", "E()"))
			require.Equal(t, "spinning", <-lines)
			require.NoError(t, c.Delete(correlator.Deletion{Names: []string{"M"}, Kill: true}))
			require.NoError(t, c.SendText("", "E()"))
			require.NoError(t, c.AdvanceTime(10))
			require.NoError(t, c.Flush(t.Context()))
			require.Empty(t, lines)
			require.Zero(t, c.Status().Listeners)
		})
	}
}
