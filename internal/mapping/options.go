package mapping

import (
	"fmt"
	"strings"
	"time"

	"github.com/weir-epl/weir/stdlib/timepattern"
)

// Options say what data does not say for itself. The zero value is ready to use. The tags make them flags.
type Options struct {
	Type        string      `placeholder:"NAME" help:"The event type of JSON objects and CSV rows that have no _type."`
	DecimalMark DecimalMark `placeholder:"point|comma" help:"Which mark starts a fraction, for numbers such as 1,234."`
	DateOrder   DateOrder   `placeholder:"dmy|mdy|ymd" help:"The order of day, month and year, for dates such as 03/04/2026."`
	TimeZone    Zone        `placeholder:"ZONE" help:"The zone of dates that have no offset, such as Europe/Paris. The default is UTC."`
	// TimeField names the field, key or column that gives a record's time, and TimeUnit says what it counts.
	TimeField string   `kong:"-"`
	TimeUnit  TimeUnit `kong:"-"`
}

// DecimalMark is the mark that starts a fraction. The zero value leaves it to the data.
type DecimalMark string

// The decimal marks.
const (
	Point DecimalMark = "point"
	Comma DecimalMark = "comma"
)

// UnmarshalText reads the name of a mark, or the mark itself.
func (m *DecimalMark) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "point", ".":
		*m = Point
	case "comma", ",":
		*m = Comma
	default:
		return fmt.Errorf("unknown decimal mark %.40q; use point or comma", text)
	}
	return nil
}

// DateOrder is the order of the numbers in a date. The zero value leaves it to the data.
type DateOrder string

// The orders.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
	YearFirst  DateOrder = "ymd"
)

// UnmarshalText reads the name of an order.
func (o *DateOrder) UnmarshalText(text []byte) error {
	if *o = DateOrder(strings.ToLower(string(text))); *o != DayFirst && *o != MonthFirst && *o != YearFirst {
		return fmt.Errorf("unknown date order %.40q; use dmy, mdy or ymd", text)
	}
	return nil
}

// TimeUnit is what a time that is a number counts. The zero value is seconds, unless there is reason for doubt.
type TimeUnit string

// The units. Days are a spreadsheet's, and the rest count from 1970.
const (
	Seconds      TimeUnit = "s"
	Milliseconds TimeUnit = "ms"
	Microseconds TimeUnit = "us"
	Nanoseconds  TimeUnit = "ns"
	Days         TimeUnit = "days"
)

// UnmarshalText reads the name of a unit.
func (u *TimeUnit) UnmarshalText(text []byte) error {
	switch *u = TimeUnit(text); *u {
	case Seconds, Milliseconds, Microseconds, Nanoseconds, Days:
		return nil
	}
	return fmt.Errorf("unknown unit of time %.40q; use s, ms, us, ns or days", text)
}

// Zone is a time zone. The zero value is UTC.
type Zone struct{ location *time.Location }

// UnmarshalText reads a name such as Asia/Tokyo, or an offset such as GMT+05:30.
func (z *Zone) UnmarshalText(text []byte) (err error) {
	z.location, err = timepattern.Zone(string(text))
	return err
}

// String returns the name that the zone was given by, or "" for the zero value.
func (z Zone) String() string {
	if z.location == nil {
		return ""
	}
	return z.location.String()
}
