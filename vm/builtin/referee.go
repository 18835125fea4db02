package builtin

import (
	"github.com/dlclark/regexp2/v2"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Referee has the last word on whether a regular expression runs out of time, so that a replay can agree with its
// record on a faster or a slower machine.
type Referee interface {
	// Ruling is asked before each use of a regular expression, and TimedOut is told if an Undecided one ran out.
	Ruling() Ruling
	TimedOut()
}

// Ruling is what a Referee knows of the next use of a regular expression.
type Ruling uint8

// The rulings.
const (
	Undecided Ruling = iota
	InTime
	TooSlow
)

// refereed wraps a method whose first argument is a regular expression.
func refereed(method Func) Func {
	return func(env Env, def *types.Action, args []value.Value) (value.Value, error) {
		s, ruling := env.Scratch(), Undecided
		if s.Referee != nil {
			ruling = s.Referee.Ruling()
		}
		if ruling == TooSlow {
			return value.Value{}, s.matchFault(regexp2.ErrMatchTimeout, args[1].Str())
		}
		s.unlimited, s.timedOut = ruling == InTime, false
		result, err := method(env, def, args)
		if s.timedOut && s.Referee != nil {
			s.Referee.TimedOut()
		}
		return result, err
	}
}

// limit gives a regular expression the time limit of the use in hand.
func (s *Scratch) limit(re *regexp2.Regexp) *regexp2.Regexp {
	if re.MatchTimeout = matchTimeLimit; s.unlimited {
		re.MatchTimeout = regexp2.DefaultMatchTimeout // none
	}
	return re
}
