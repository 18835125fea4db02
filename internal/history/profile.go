package history

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/weir-epl/weir/profiler"
)

// NewProfile lists every stack of some samples, whose ticks each last for tick.
func NewProfile(samples *profiler.Profile, tick time.Duration) Profile {
	profile := Profile{Elapsed: time.Duration(samples.Ticks()) * tick, Stacks: []Stack{}}
	for s, ticks := range samples.Samples {
		stack := Stack{Context: s.ContextID, ContextName: s.ContextName, Monitor: s.Monitor, State: s.State.String(), Time: time.Duration(ticks) * tick}
		for _, f := range s.Stack {
			stack.Frames = append(stack.Frames, Frame{strings.TrimPrefix(f.Owner+"."+f.Action, "."), f.File, f.Line})
		}
		profile.Stacks = append(profile.Stacks, stack)
	}
	slices.SortStableFunc(profile.Stacks, func(a, b Stack) int { return cmp.Compare(b.Time, a.Time) })
	return profile
}
