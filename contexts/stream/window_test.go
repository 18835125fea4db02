package stream_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// item is an event, with the time at which it reached a window.
type item struct{ id, key, tag, time int }

// modelWindow works out a window's contents from all that ever arrived. A negative size was not written.
type modelWindow struct {
	all, partitioned, unique bool
	within, retain, every    int

	lotSize          int // of the stream that feeds it
	held, lot, items []item
}

func drawWindow(t *rapid.T, mayRetainAll bool) *modelWindow {
	w := &modelWindow{within: -1, retain: -1, every: -1, lotSize: rapid.IntRange(1, 4).Draw(t, "lot")}
	switch rapid.IntRange(0, 7).Draw(t, "form") {
	case 0:
		return w
	case 1:
		w.all = mayRetainAll
		return w
	case 2, 3:
		w.retain = rapid.IntRange(0, 5).Draw(t, "retain")
	case 4, 5:
		w.within = rapid.IntRange(0, 7).Draw(t, "within")
	default:
		w.within, w.retain = rapid.IntRange(0, 7).Draw(t, "within"), rapid.IntRange(0, 3).Draw(t, "retain")
	}
	if rapid.Bool().Draw(t, "batched") {
		w.every = rapid.IntRange(1, 4).Draw(t, "every")
	}
	w.partitioned, w.unique = rapid.Bool().Draw(t, "partitioned"), rapid.Bool().Draw(t, "unique")
	return w
}

func when(condition bool, format string, args ...any) string {
	if !condition {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

func (w *modelWindow) text(name, side string) string {
	source := fmt.Sprintf("all E(%s=true)", side)
	if w.lotSize > 1 {
		source = fmt.Sprintf("(from e in %s retain %d every %[2]d select e)", source, w.lotSize)
	}
	return fmt.Sprintf("%s in %s", name, source) + when(w.all, " retain all") + when(w.partitioned, " partition by %s.key", name) +
		when(w.within >= 0, " within %d.0", w.within) + when(w.within >= 0 && w.every > 0, " every %d.0", w.every) +
		when(w.retain >= 0, " retain %d", w.retain) + when(w.within < 0 && w.every > 0, " every %d", w.every) +
		when(w.unique, " with unique %s.tag", name)
}

func (w *modelWindow) transient() bool { return !w.all && w.within < 0 && w.retain < 0 }

func (w *modelWindow) receive(e item) {
	if w.held = append(w.held, e); len(w.held) == w.lotSize {
		for _, held := range w.held {
			held.time = e.time
			w.lot = append(w.lot, held)
		}
		w.items, w.held = append(w.items, w.lot...), nil
	}
}

func (w *modelWindow) contents(now int) (all []item) {
	if w.transient() {
		return w.lot
	}
	partitions := map[string][]item{}
	for _, e := range w.items {
		key := when(w.partitioned, "%d", e.key)
		partitions[key] = append(partitions[key], e)
	}
	for _, items := range partitions {
		switch batch := now - now%w.every; {
		case w.within >= 0 && w.every > 0:
			items = slices.DeleteFunc(items, func(e item) bool { return e.time < batch-w.within || e.time >= batch })
		case w.within >= 0:
			items = slices.DeleteFunc(items, func(e item) bool { return now-e.time >= w.within })
		case w.every > 0:
			items = items[:len(items)-len(items)%w.every]
		}
		if w.retain >= 0 {
			items = items[max(len(items)-w.retain, 0):]
		}
		for i, e := range items {
			if !w.unique || !slices.ContainsFunc(items[i+1:], func(later item) bool { return later.tag == e.tag }) {
				all = append(all, e)
			}
		}
	}
	return all
}

type projection int

const (
	inserted projection = iota
	removed
	aggregated
	groupedByKey
	groupedByBoth
)

// modelQuery outputs the difference between one activation's rows and the last one's.
type modelQuery struct {
	windows        []*modelWindow
	equi, filtered bool
	projection     projection
	rows           map[int]string // the group of each item or pair, by its number
	lots           []string
}

func (q *modelQuery) text() string {
	text, number := "from "+q.windows[0].text("a", "left"), "a.id"
	if len(q.windows) > 1 {
		number = "(a.id * 1000 + b.id)"
		if right := q.windows[1].text("b", "right"); q.equi {
			text += " join " + right + " on a.key equals b.tag"
		} else {
			text += " from " + right
		}
	}
	totals := fmt.Sprintf(`":" + count().toString() + "/" + sum(%s).toString()`, number)
	return text + when(q.filtered, " where %s %% 3 != 0", number) + [...]string{
		inserted:      " select " + number + ".toString()",
		removed:       " select rstream " + number + ".toString()",
		aggregated:    " select " + totals,
		groupedByKey:  " group by a.key select a.key.toString() + " + totals,
		groupedByBoth: " group by a.tag, a.key select a.key.toString() + a.tag.toString() + " + totals,
	}[q.projection]
}

func (q *modelQuery) currentRows(now int) map[int]string {
	rows := map[int]string{}
	add := func(a item, number int) {
		if !q.filtered || number%3 != 0 {
			rows[number] = when(q.projection >= groupedByKey, "%d", a.key) + when(q.projection == groupedByBoth, "%d", a.tag)
		}
	}
	for _, a := range q.windows[0].contents(now) {
		if len(q.windows) == 1 {
			add(a, a.id)
			continue
		}
		for _, b := range q.windows[1].contents(now) {
			if !q.equi || a.key == b.tag {
				add(a, a.id*1000+b.id)
			}
		}
	}
	return rows
}

func without(rows, others map[int]string) map[int]string {
	rest := map[int]string{}
	for number, group := range rows {
		if _, ok := others[number]; !ok {
			rest[number] = group
		}
	}
	return rest
}

func (q *modelQuery) activate(now int) {
	before, during := q.rows, q.currentRows(now)
	for _, w := range q.windows {
		w.lot = nil
	}
	q.rows = q.currentRows(now)
	entered, left := without(during, before), without(before, during)
	var lot []string
	if q.projection >= aggregated {
		maps.Copy(entered, left)
		for _, group := range slices.Compact(slices.Sorted(maps.Values(entered))) {
			count, sum := 0, 0
			for number, of := range during {
				if of == group {
					count, sum = count+1, sum+number
				}
			}
			lot = append(lot, fmt.Sprintf("%s:%d/%d", group, count, sum))
		}
	} else {
		if maps.Copy(left, without(during, q.rows)); q.projection == removed {
			entered = left
		}
		for number := range entered {
			lot = append(lot, strconv.Itoa(number))
		}
	}
	if slices.Sort(lot); lot != nil {
		q.lots = append(q.lots, fmt.Sprintf("%d %s", now, strings.Join(lot, " ")))
	}
}

func checkAgainstModel(t *rapid.T, inputs int) {
	q := &modelQuery{
		equi: rapid.Bool().Draw(t, "equi"), filtered: rapid.Bool().Draw(t, "filtered"),
		projection: projection(rapid.IntRange(0, int(groupedByBoth)).Draw(t, "projection")),
	}
	for range inputs {
		q.windows = append(q.windows, drawWindow(t, inputs == 1 && q.projection != removed))
	}
	p := load(t, rapid.Bool().Draw(t, "unoptimised"), "event E { integer id; integer key; integer tag; boolean left; boolean right; }",
		"sequence<string> lot;\n"+q.text()+` : lot { lot.sort(); print currentTime.floor().toString() + " " + " ".join(lot); }`)
	defer func() { p.Close() }()

	now := 0
	advance := func(by int) {
		for range by {
			now++
			q.activate(now)
		}
		require.NoError(t, p.AdvanceTime(float64(now)))
	}
	for id := range rapid.IntRange(20, 60).Draw(t, "events") {
		advance(max(rapid.IntRange(-6, 4).Draw(t, "delay"), 0))
		e := item{id + 1, rapid.IntRange(0, 2).Draw(t, "key"), rapid.IntRange(0, 2).Draw(t, "tag"), now}
		sides := rapid.SampledFrom([][2]bool{{true, true}, {true, false}, {false, true}}).Draw(t, "sides")
		for i, w := range q.windows {
			if sides[i] {
				w.receive(e)
			}
		}
		q.activate(now)
		p.send("E(%d,%d,%d,%t,%t)", e.id, e.key, e.tag, sides[0], sides[1])
		p.mayRestart(t)
	}
	advance(15)
	require.Equal(t, q.lots, p.lines, q.text())
	_, pending := p.NextTimer()
	require.False(t, pending, "an empty window needs no timer")
}

func TestWindowsAgainstModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			checkAgainstModel(t, 1)
		}
	})
}

func TestJoinsAgainstModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 3 {
			checkAgainstModel(t, 2)
		}
	})
}
