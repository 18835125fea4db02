// Package dataprofile describes the events that pass through a correlator, in bounded memory.
//
// Counts, missing values, extremes and lengths are exact. Distinct counts come from a HyperLogLog sketch of every
// value. Quantiles come from a uniform sample, which has a known error and, unlike a t-digest, costs nothing for
// the events that it skips.
//
// Events are taken a run of one type at a time, and each field of the run in a tight loop of its own. An event is
// only copied once the run shows that it is the one to keep.
package dataprofile

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// The limits of a profile. A field takes some 80 KB at most.
const (
	maxSets   = 500
	maxFields = 1000
	maxDepth  = 3    // of nested events
	maxText   = 1000 // bytes of an event or a string
)

// DefaultSampleSize is how many first, last and random events are kept.
const DefaultSampleSize = 5

// The samplers.
const (
	FirstEvents    = "first"
	LastEvents     = "last"
	RandomEvents   = "random"
	FieldExtremes  = "extremes"
	FieldLengths   = "lengths"
	FieldDistinct  = "distinct"
	FieldQuantiles = "quantiles"
)

// Options choose what is kept. Events and missing values are always counted.
type Options struct {
	Samplers   []string // none means all
	SampleSize int
}

func (o *Options) has(sampler string) bool {
	return len(o.Samplers) == 0 || slices.Contains(o.Samplers, sampler)
}

// size returns how many events a sampler keeps.
func (o *Options) size(sampler string) int {
	if !o.has(sampler) {
		return 0
	}
	return cmp.Or(o.SampleSize, DefaultSampleSize)
}

// Profiler is safe for concurrent use.
type Profiler struct {
	options               Options
	sets, fields, leftOut atomic.Int64

	mu    sync.Mutex
	nodes map[string]*node
}

// node is what one node of the graph has read or sent.
type node struct {
	mu     sync.Mutex
	sets   map[*types.Type]*set
	recent *set
}

// New returns an empty profiler.
func New(options Options) *Profiler { return &Profiler{options: options, nodes: map[string]*node{}} }

// Tap is a correlator.Tap.
func (p *Profiler) Tap(name string) func([]*value.Record) {
	p.mu.Lock()
	defer p.mu.Unlock()
	n := p.nodes[name]
	if n == nil {
		if len(p.nodes) >= maxSets {
			return func(events []*value.Record) { p.leftOut.Add(int64(len(events))) }
		}
		n = &node{sets: map[*types.Type]*set{}}
		p.nodes[name] = n
	}
	return func(events []*value.Record) { p.observe(n, events) }
}

func (p *Profiler) observe(n *node, events []*value.Record) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if s := p.setFor(n, events[0].Type()); s != nil {
		s.add(events)
	} else {
		p.leftOut.Add(int64(len(events)))
	}
}

func (p *Profiler) setFor(n *node, t *types.Type) *set {
	if n.recent != nil && n.recent.typ == t {
		return n.recent
	}
	if n.recent = n.sets[t]; n.recent == nil && p.sets.Add(1) <= maxSets {
		n.recent = p.newSet(t)
		n.sets[t] = n.recent
	}
	return n.recent
}

// Report returns the profile so far. A type that has been replaced has a set for each version.
func (p *Profiler) Report() *Report {
	p.mu.Lock()
	nodes := maps.Clone(p.nodes)
	p.mu.Unlock()
	report := &Report{Sets: []Set{}, EventsLeftOut: p.leftOut.Load()}
	for _, name := range slices.Sorted(maps.Keys(nodes)) {
		n := nodes[name]
		n.mu.Lock()
		sets := slices.SortedFunc(maps.Values(n.sets), func(a, b *set) int {
			return cmp.Or(cmp.Compare(a.typ.Name, b.typ.Name), cmp.Compare(a.typ.Serial, b.typ.Serial))
		})
		n.mu.Unlock()
		for _, s := range sets {
			n.mu.Lock()
			described, samples := s.describe(name)
			n.mu.Unlock()
			for i, sample := range samples { // the sorting holds up no event
				described.Fields[i].Quantiles = sample.quantiles()
			}
			report.Sets = append(report.Sets, described)
		}
	}
	return report
}
