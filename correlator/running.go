package correlator

import "slices"

// Running names the monitors whose code is running at this moment, which is how to find one that is stuck.
func (c *Correlator) Running() (names []string) {
	c.visitAll(func(p *place) {
		if in, _, _ := p.state.Activity(); in != nil && !slices.Contains(names, in.Monitor.Name()) {
			names = append(names, in.Monitor.Name())
		}
	})
	return names
}
