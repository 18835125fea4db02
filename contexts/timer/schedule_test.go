package timer

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/vm/value"
)

func parseSchedule(t testing.TB, fields string) (s Schedule) {
	for field, text := range strings.Fields(fields) {
		require.NoError(t, s.AddText(field, text))
	}
	return s
}

func loadZone(t testing.TB, name string) *time.Location {
	zone, err := time.LoadLocation(name)
	require.NoError(t, err)
	return zone
}

func TestAddText(t *testing.T) {
	for _, c := range []struct {
		field int
		text  string
		want  []int
	}{
		{DayOfWeek, "*", []int{0, 1, 2, 3, 4, 5, 6}},
		{Minutes, " 59 ", []int{59}},
		{Seconds, "* / 20", []int{0, 20, 40}},
		{DayOfMonth, "*/10", []int{10, 20, 30}},
		{Hours, "8:10", []int{8, 9, 10}},
		{Month, "11 : 2", []int{11, 12, 1, 2}},
		{Hours, "[1, */6]", []int{0, 1, 6, 12, 18}},
		{Hours, "1,3:4", []int{1, 3, 4}},
		{Minutes, "*/9223372036854775807", []int{0}},
	} {
		var got, want Schedule
		require.NoError(t, got.AddText(c.field, c.text))
		for _, n := range c.want {
			want.sets[c.field] |= 1 << n
		}
		assert.Equal(t, want, got, c.text)
	}
}

func TestAddTextRefuses(t *testing.T) {
	for _, c := range []struct {
		field         int
		text, message string
	}{
		{Minutes, "60", "the minutes of at() must be from 0 to 59, not 60"},
		{Hours, "[1, 2:24]", "the hours of at() must be from 0 to 23, not 24"},
		{DayOfMonth, "0", "the day of month of at() must be from 1 to 31, not 0"},
		{Month, "13:1", "the month of at() must be from 1 to 12, not 13"},
		{DayOfWeek, "7", "the day of week of at() must be from 0 to 6, not 7"},
		{Seconds, "-1", "the seconds of at() must be from 0 to 59, not -1"},
		{Hours, "*/0", "a step in the hours of at() must be 1 or more, not 0"},
		{Hours, "noon", `cannot read "noon" as the hours of at(): write *, a number from 0 to 23`},
		{Hours, "", `cannot read ""`},
		{Hours, "[1", `cannot read "[1"`},
		{Hours, "*/", `cannot read "*/"`},
		{Hours, "1:2:3", `cannot read "1:2:3"`},
	} {
		var s Schedule
		var fault *value.Fault
		require.ErrorAs(t, s.AddText(c.field, c.text), &fault, c.text)
		assert.Equal(t, value.IllegalArgumentException, fault.Kind)
		assert.Contains(t, fault.Message, c.message)
		assert.Zero(t, s)
	}
}

func TestNext(t *testing.T) {
	const newYork = "America/New_York"
	for _, c := range []struct{ name, fields, zone, after, want string }{
		{"strictly after", "0 12 * * *", "UTC", "2031-01-01T12:00:00Z", "2031-01-02T12:00:00Z"},
		{"fraction", "* * * * * *", "UTC", "2031-12-31T23:59:59.5Z", "2032-01-01T00:00:00Z"},
		{"before 1970", "* * * * * *", "UTC", "1969-12-31T23:59:58.5Z", "1969-12-31T23:59:59Z"},
		{"gap", "30 2 * * *", newYork, "2031-03-08T02:30:00-05:00", "2031-03-10T02:30:00-04:00"},
		{"repeat", "30 1 * * *", newYork, "2031-11-02T01:30:00-04:00", "2031-11-02T01:30:00-05:00"},
		{"rare repeat", "30 1 2 11 0", newYork, "2031-11-02T01:45:00-04:00", "2031-11-02T01:30:00-05:00"},
		{"leap Monday", "0 0 29 2 1", newYork, "2016-03-01T00:00:00Z", "2044-02-29T00:00:00-05:00"},
		{"longest wait", "0 0 29 2 1", newYork, "2072-02-29T00:00:00-05:00", "2112-02-29T00:00:00-05:00"},
		{"end of a leap year", "0 12 1 1 *", newYork, "2040-12-31T06:00:00Z", "2041-01-01T12:00:00-05:00"},
		{"skipped day", "0 12 30 12 *", "Pacific/Apia", "2011-01-01T00:00:00Z", "2012-12-30T12:00:00+14:00"},
		{"no such date", "0 0 30 2 *", newYork, "2031-01-01T00:00:00Z", ""},
		{"always in the gap", "30 2 8:14 3 0", newYork, "2031-01-01T00:00:00Z", ""},
		{"empty field", "0 0 * *", "UTC", "2031-01-01T00:00:00Z", ""},
	} {
		after, err := time.Parse(time.RFC3339, c.after)
		require.NoError(t, err)
		zone, got := loadZone(t, c.zone), ""
		if next, ok := parseSchedule(t, c.fields).Next(float64(after.UnixMilli())/1000, zone); ok {
			got = time.Unix(int64(next), 0).In(zone).Format(time.RFC3339)
		}
		assert.Equal(t, c.want, got, c.name)
	}
}

func TestNothingFollowsAnImpossibleTime(t *testing.T) {
	for _, after := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300} {
		_, ok := parseSchedule(t, "* * * * *").Next(after, time.UTC)
		assert.False(t, ok, after)
	}
}

// watchClock finds the next time of a schedule by reading the clock every minute.
func watchClock(s Schedule, after, until int64, zone *time.Location) (int64, bool) {
	has := func(field, n int) bool { return s.sets[field]&(1<<n) != 0 }
	for minute := after - after%60; minute < until; minute += 60 {
		now := time.Unix(minute, 0).In(zone)
		if !has(Minutes, now.Minute()) || !has(Hours, now.Hour()) || !has(DayOfMonth, now.Day()) ||
			!has(Month, int(now.Month())) || !has(DayOfWeek, int(now.Weekday())) {
			continue
		}
		for second := range 60 {
			if at := minute + int64(second); at > after && has(Seconds, second) {
				return at, true
			}
		}
	}
	return 0, false
}

func TestNextAgreesWithWatchingTheClock(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"Europe/London", "America/Havana", "Australia/Lord_Howe", "Asia/Kathmandu"} {
		zone := loadZone(t, name)
		for range 250 {
			var s Schedule
			for field := range s.sets {
				_, low, high := describe(field)
				if random.IntN(3) == 0 {
					s.AddAll(field)
				}
				require.NoError(t, s.AddRange(field, low+random.Int64N(high-low+1), low+random.Int64N(high-low+1)))
			}
			after := 1e9 + random.Int64N(2e9)
			if _, change := time.Unix(after, 0).In(zone).ZoneBounds(); !change.IsZero() {
				after = change.Unix() + hour - random.Int64N([]int64{3 * hour, 5 * day}[random.IntN(2)])
			}
			until := after - after%60 + 8*day
			got, ok := s.Next(float64(after), zone)
			if want, soon := watchClock(s, after, until, zone); soon {
				require.Equal(t, float64(want), got, "%x after %d in %s", s.sets, after, name)
			} else if ok {
				require.GreaterOrEqual(t, got, float64(until))
				first, _ := watchClock(s, int64(got)-1, int64(got)+1, zone)
				require.Equal(t, float64(first), got)
			}
		}
	}
}

func BenchmarkNext(b *testing.B) {
	zone := loadZone(b, "America/New_York")
	for _, c := range [][2]string{{"EveryMinute", "* * * * *"}, {"LeapMonday", "0 0 29 2 1"}} {
		b.Run(c[0], func(b *testing.B) {
			s := parseSchedule(b, c[1])
			for b.Loop() {
				s.Next(1.8e9, zone)
			}
		})
	}
}
