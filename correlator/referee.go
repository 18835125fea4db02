package correlator

import (
	"strconv"

	"github.com/weir-epl/weir/vm/builtin"
)

// regexTimeOut is the reading that says which of an input's uses of regular expressions ran out of time.
const regexTimeOut = "a regular expression's time-out"

// referee implements builtin.Referee. Only a time-out is recorded, so the usual case adds nothing to a journal.
type referee struct{ c *Correlator }

func (r referee) Ruling() builtin.Ruling {
	j := &r.c.journal
	j.regexUses++
	switch {
	case !j.replaying.Load() || j.goesOn():
		return builtin.Undecided
	case len(j.readings) > 0 && j.readings[0].What == regexTimeOut && j.readings[0].Text == strconv.Itoa(j.regexUses):
		j.readings = j.readings[1:]
		return builtin.TooSlow
	}
	return builtin.InTime
}

func (r referee) TimedOut() {
	r.c.observe(regexTimeOut, func() string { return strconv.Itoa(r.c.journal.regexUses) })
}
