package mapping

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Spreadsheets count days from the end of 1899.
const (
	dayOf1970 = 25569
	dayOf2000 = 36526
	dayOf2050 = 54789
)

// setTime takes the value of a key or column that gives the time, but is no field.
func (d *Decoder) setTime(to *Record, v value.Value, err error) error {
	if err != nil {
		return fmt.Errorf("time field %s: %w", d.options.TimeField, err)
	}
	to.Time, to.HasTime = v.Float(), true
	return nil
}

// TimeOf returns the time that Options.TimeField gives a record, in seconds since 1970, if it has that field.
func (d *Decoder) TimeOf(record Record) (seconds float64, found bool, err error) {
	number := record.Time
	if !record.HasTime {
		r := record.Event.Record()
		if d.timed == nil || d.timed.typ != r.Type() {
			d.timed = d.layout(r.Type())
		}
		i := d.timed.time
		if i == unused {
			return 0, false, nil
		}
		if number, err = d.timeIn(r.Type().Fields[i].Type, *r.Field(i)); err != nil {
			return 0, true, inField(r.Type(), i, err)
		}
	}
	if seconds, err = d.inSeconds(number); err == nil && !(seconds >= 0 && seconds <= correlator.MaxTime) {
		err = fmt.Errorf("time %s is out of range, which is from 1970 to 1e12 seconds later; "+
			"if it counts milliseconds or less, say so with --time-unit", value.AppendFloat(nil, number))
	}
	return seconds, true, err
}

func (d *Decoder) timeIn(t *types.Type, v value.Value) (float64, error) {
	switch t.Kind {
	case types.KindFloat:
		return v.Float(), nil
	case types.KindInteger:
		return float64(v.Int()), nil
	case types.KindDecimal:
		return v.Decimal().Float(), nil
	case types.KindString:
		v, err := d.fromString(types.Float, []byte(v.Str()), true)
		return v.Float(), err
	case types.KindOptional, types.KindAny:
		if held := v.HeldType(); held != nil {
			return d.timeIn(held, v.Unwrap(held))
		}
		return 0, errors.New("the time is missing")
	}
	return 0, fmt.Errorf("a value of type %s cannot be a time; name another field with --time-field", t)
}

func (d *Decoder) inSeconds(number float64) (float64, error) {
	switch d.options.TimeUnit {
	case Milliseconds:
		return number / 1e3, nil
	case Microseconds:
		return number / 1e6, nil
	case Nanoseconds:
		return number / 1e9, nil
	case Days:
		return d.fromDays(number)
	case "":
		if d.habits.doubtDays = d.habits.doubtDays && number >= dayOf2000 && number < dayOf2050; d.habits.doubtDays {
			return 0, fmt.Errorf("time %s is ambiguous, as it could be seconds or a spreadsheet's number for a date; "+
				"say which with --time-unit s or --time-unit days", value.AppendFloat(nil, number))
		}
	}
	return number, nil
}

// fromDays rounds to a millisecond, which is all that a spreadsheet keeps.
func (d *Decoder) fromDays(days float64) (float64, error) {
	milliseconds := math.Round((days - dayOf1970) * 86_400_000)
	zone := d.options.TimeZone.location
	if zone == nil || !(math.Abs(milliseconds) <= 1000*correlator.MaxTime) {
		return milliseconds / 1000, nil
	}
	offset, err := offsetAt(time.UnixMilli(int64(milliseconds)), zone, value.AppendFloat(nil, days))
	return milliseconds/1000 - float64(offset), err
}
