package mapping

import (
	"bytes"
	"fmt"
	"math/bits"
)

// Habits is what a source has shown of how it writes numbers and dates.
//
// A value that can be read in two ways is settled by the others that cannot: 1,234 by 1,5, and 03/04/2026 by
// 13/04/2026. If they disagree or say nothing, it is an error. So is a later value that contradicts a reading which
// has been used, so that the order of rows never changes a value in silence.
type Habits struct {
	shown    habit
	excluded habit  // what would contradict a reading that has been used
	settled  string // the first value that was read so
	// doubtPoint is set where 1.234 is as likely to be whole as not.
	doubtPoint bool
	// doubtDays is set in a table, until one of its times is unlike a spreadsheet's number for a recent date.
	doubtDays bool
}

// habit is a set of ways to write.
type habit uint8

const (
	decimalPoint habit = 1 << iota
	decimalComma
	thousandsPoint
	thousandsComma
	dayFirst
	monthFirst
	yearFirst

	pointStyle = decimalPoint | thousandsComma
	commaStyle = decimalComma | thousandsPoint
	dateStyles = dayFirst | monthFirst | yearFirst
)

const (
	markRemedy  = "say which with --decimal-mark point or --decimal-mark comma"
	orderRemedy = "say which with --date-order dmy, mdy or ymd"
)

// Habits returns what the records so far have shown.
func (d *Decoder) Habits() Habits { return d.habits }

// show notes a value that can be read in only one way.
func (h *Habits) show(way habit, text []byte, remedy string) error {
	if way&h.excluded != 0 {
		return fmt.Errorf("%.40q is not written like the earlier %q, which may have been misread; %s", text, h.settled, remedy)
	}
	h.shown |= way
	return nil
}

// settle notes that a value has been read in a way that others would contradict.
func (h *Habits) settle(others habit, text []byte) {
	if h.excluded&others != others {
		h.excluded, h.settled = h.excluded|others, string(text[:min(len(text), maxName)])
	}
}

// evidence returns what the source shows, as far as that can be known.
func (d *Decoder) evidence() habit {
	if survey := d.Survey; survey != nil {
		d.Survey = nil
		d.habits.shown |= survey().shown
	}
	return d.habits.shown
}

// decimalMark chooses the mark that starts a number's fraction, from those that fit it.
func (d *Decoder) decimalMark(text, body []byte, byPoint, byComma, wantWhole bool) (byte, error) {
	var marks habit // what the marks in it can be
	if bytes.IndexByte(body, '.') >= 0 {
		marks |= decimalPoint | thousandsPoint
	}
	if bytes.IndexByte(body, ',') >= 0 {
		marks |= decimalComma | thousandsComma
	}
	switch given := d.options.DecimalMark; {
	case marks == 0, given == Point && byPoint:
		return '.', nil
	case given == Comma && byComma:
		return ',', nil
	case given != "":
		return 0, fmt.Errorf("%.40q is not a number with a decimal %s, which --decimal-mark asks for", text, given)
	case !byComma:
		return '.', d.habits.show(marks&pointStyle, text, markRemedy)
	case !byPoint:
		return ',', d.habits.show(marks&commaStyle, text, markRemedy)
	}
	if d.Surveying {
		return 0, nil // a whole number suits every type
	}
	h := &d.habits
	if marks&decimalPoint != 0 && !h.doubtPoint && !wantWhole && h.shown&commaStyle == 0 {
		h.settle(commaStyle, text)
		return '.', nil
	}
	switch shown := d.evidence(); {
	case shown&marks&pointStyle != 0 && shown&commaStyle == 0:
		h.settle(commaStyle, text)
		return '.', nil
	case shown&marks&commaStyle != 0 && shown&pointStyle == 0:
		h.settle(pointStyle, text)
		return ',', nil
	}
	return 0, fmt.Errorf("%.40q is ambiguous, as its mark could set off thousands or a fraction; %s", text, markRemedy)
}

// dateOrder chooses among the orders that make a date valid, and give different days.
func (d *Decoder) dateOrder(text []byte, valid habit) (habit, error) {
	if bits.OnesCount8(uint8(valid)) == 1 {
		return valid, d.habits.show(valid, text, orderRemedy)
	}
	if d.Surveying {
		return valid & -valid, nil
	}
	if shown := d.evidence() & dateStyles; bits.OnesCount8(uint8(shown)) == 1 && shown&valid != 0 {
		d.habits.settle(dateStyles&^shown, text)
		return shown, nil
	}
	return 0, fmt.Errorf("%.40q is ambiguous, as the order of its day, month and year is not known; %s", text, orderRemedy)
}

// isSettled reports whether a number is sure to have a decimal point, if any, and shows nothing new.
func (d *Decoder) isSettled(n shortNumber) bool {
	h := &d.habits
	switch {
	case n.places < 0, d.options.DecimalMark == Point:
		return true
	case n.places == 3 && n.whole <= 3 && n.digits >= 1000:
		return h.excluded&commaStyle == commaStyle && h.shown&commaStyle == 0 && (!h.doubtPoint || h.shown&decimalPoint != 0)
	}
	return h.shown&decimalPoint != 0
}
