package timer

import (
	"math"
	"math/bits"
	"time"
)

const (
	hour = 60 * 60
	day  = 24 * hour

	latestTime = 1e15         // well inside the whole numbers that a float holds exactly
	zoneSlack  = 2 * day      // more than any zone is ahead of or behind UTC
	cycle      = 146097 * day // the calendar repeats after 400 years
	rarestDate = 40           // the most years between two 29 Februaries on one day of the week
	everyWeek  = 0x0810204081 // bits 0, 7, 14, 21, 28 and 35
)

// Next returns the first time, strictly after the given one, at which a clock in the zone shows a time of
// the schedule. A time that daylight saving skips does not occur, and one that it repeats occurs twice.
// The result is false if there is no such time.
func (s Schedule) Next(after float64, zone *time.Location) (float64, bool) {
	if math.IsNaN(after) || math.Abs(after) > latestTime {
		return 0, false
	}
	if s.sets[Seconds] == 0 {
		s.sets[Seconds] = 1
	}
	from := int64(math.Floor(after)) + 1
	for giveUp := from + cycle; from <= giveUp; {
		offset, until := offsetAt(from, zone)
		wall, ok := s.nextWall(from + offset)
		if !ok {
			break
		}
		if wall-offset < until {
			return float64(wall - offset), true
		}
		// Pass over the changes of offset that are nowhere near a time of the schedule.
		wall, _ = s.nextWall(until - zoneSlack)
		from = max(until, wall-zoneSlack)
	}
	return 0, false
}

// offsetAt returns how far the zone is ahead of UTC at a time, and a later time before which that holds.
func offsetAt(at int64, zone *time.Location) (offset, until int64) {
	local := time.Unix(at, 0).In(zone)
	_, seconds := local.Zone()
	_, end := local.ZoneBounds()
	switch {
	case end.IsZero():
		return int64(seconds), math.MaxInt64
	case end.Unix() <= at: // ZoneBounds ends a leap year a day early when it follows a zone's rule
		return int64(seconds), at + hour
	}
	return int64(seconds), end.Unix()
}

// nextWall returns the first time of the schedule that is not before from, on a clock that keeps UTC.
func (s *Schedule) nextWall(from int64) (int64, bool) {
	start := time.Unix(from, 0).UTC()
	year, month, date := start.Date()
	if s.datesIn(year, month)>>date&1 != 0 {
		if second, ok := s.nextInDay(start.Clock()); ok {
			return midnight(year, month, date).Unix() + second, true
		}
	}
	second, ok := s.nextInDay(0, 0, 0)
	for lastYear := year + rarestDate; ok && year <= lastYear; date = 0 {
		if next := firstFrom(s.datesIn(year, month), date+1); next < 64 {
			return midnight(year, month, next).Unix() + second, true
		}
		if month++; month > time.December {
			year, month = year+1, time.January
		}
	}
	return 0, false
}

// datesIn returns the schedule's days in one month, as a bit set.
func (s *Schedule) datesIn(year int, month time.Month) uint64 {
	if s.sets[Month]>>month&1 == 0 {
		return 0
	}
	length := midnight(year, month+1, 0).Day()
	weekdays := s.sets[DayOfWeek] * everyWeek >> midnight(year, month, 1).Weekday() << 1
	return s.sets[DayOfMonth] & weekdays & bitsBetween(1, int64(length))
}

// nextInDay returns the schedule's first time of day that is not before the given one, in seconds.
func (s *Schedule) nextInDay(h, m, sec int) (int64, bool) {
	for ; h < 24; h, m, sec = h+1, 0, 0 {
		if s.sets[Hours]>>h&1 == 0 {
			continue
		}
		if next := firstFrom(s.sets[Seconds], sec); next < 64 && s.sets[Minutes]>>m&1 != 0 {
			return int64(h*hour + m*60 + next), true
		}
		if next := firstFrom(s.sets[Minutes], m+1); next < 64 {
			return int64(h*hour + next*60 + firstFrom(s.sets[Seconds], 0)), true
		}
	}
	return 0, false
}

// firstFrom returns the least member of a set that is n or more, or 64.
func firstFrom(set uint64, n int) int { return bits.TrailingZeros64(set >> n << n) }

func midnight(year int, month time.Month, date int) time.Time {
	return time.Date(year, month, date, 0, 0, 0, 0, time.UTC)
}
