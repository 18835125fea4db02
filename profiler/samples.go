package profiler

// Ticks returns the length of the profile.
func (p *Profile) Ticks() int64 { return p.ticks }

// Samples yields each distinct sample with its ticks. An activity comes as a frame without a file.
func (p *Profile) Samples(yield func(Sample, int64) bool) {
	for _, s := range p.stacks {
		sample := Sample{ContextID: s.contextID, ContextName: s.contextName, Monitor: s.monitor, State: s.state}
		for _, id := range s.path.frameIDs() {
			sample.Stack = append(sample.Stack, p.frames[id])
		}
		if !yield(sample, s.ticks) {
			return
		}
	}
}
