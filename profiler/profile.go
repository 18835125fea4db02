package profiler

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Profile is an unchanging copy of a recorder's counts.
type Profile struct {
	frequency        int
	ticks, samplings int64
	inputs           int64
	frames           []Frame // indexed by the ids in call paths
	stacks           []stack
	contexts         []*contextProfile // in order of id
}

type contextProfile struct {
	ContextInfo
	stacks    []stack
	busyTicks int64
}

func (p *Profile) groupByContext(live []ContextInfo) {
	byID := make(map[int64]*contextProfile, len(live))
	for _, info := range live {
		byID[info.ID] = &contextProfile{ContextInfo: info}
	}
	for _, s := range p.stacks {
		context := byID[s.contextID]
		if context == nil {
			context = &contextProfile{ContextInfo: ContextInfo{ID: s.contextID, Name: s.contextName, Empty: true}}
			byID[s.contextID] = context
		}
		context.stacks = append(context.stacks, s)
		context.busyTicks += s.ticks
		// A context can report its ticks before the sampler does, or across a Reset.
		if context.ID != Engine {
			p.ticks = max(p.ticks, context.busyTicks)
		}
	}
	p.contexts = slices.SortedFunc(maps.Values(byID), func(a, b *contextProfile) int { return cmp.Compare(a.ID, b.ID) })
}

// Inputs returns the number of events that arrived from outside while the profile was being taken.
func (p *Profile) Inputs() int64 { return p.inputs }

func (p *Profile) period() time.Duration { return time.Second / time.Duration(p.frequency) }

// AchievedRate returns the number of distinct samplings per second. It is below
// the frequency if the sampler woke late.
func (p *Profile) AchievedRate() float64 {
	return float64(p.samplings) * float64(p.frequency) / float64(max(p.ticks, 1))
}
