package match

// stab appends the entries of the nodes under n whose inline interval holds a word. A descent
// without branches, for disjoint intervals, was no quicker: 52 ns against 49 among ten bands.
func (n *node) stab(word uint64, hits []*Entry) []*Entry {
	for n != nil && n.reach >= word {
		if n.low > word {
			n = n.child[left]
			continue
		}
		if n.child[left] != nil && n.child[left].reach >= word {
			hits = n.child[left].stab(word, hits)
		}
		if n.high >= word {
			hits = n.entries.appendTo(hits)
		}
		n = n.child[right]
	}
	return hits
}

// collect is stab for nodes with overflow: it appends the entries of those that meet s.wanted.
func (s *shape) collect(n *node, hits []*Entry) []*Entry {
	low, high := s.wanted.low, s.wanted.high
	for n != nil && n.reach >= low {
		if n.low > high {
			n = n.child[left]
			continue
		}
		own, subtree := s.meets(n.more.spans)
		if !subtree {
			break
		}
		if n.child[left] != nil && n.child[left].reach >= low {
			hits = s.collect(n.child[left], hits)
		}
		if own && n.high >= low {
			hits = n.entries.appendTo(hits)
		}
		n = n.child[right]
	}
	return hits
}

// meets reports whether s.wanted meets a node's spans, and whether it may meet any in the node's subtree.
func (s *shape) meets(spans []span) (own, subtree bool) {
	own = true
	for i := range spans {
		a, wanted := &s.axes[s.inline+i], &s.wanted.more.spans[i].own
		if !a.meets(&spans[i].subtree, wanted) {
			return false, false
		}
		own = own && a.meets(&spans[i].own, wanted)
	}
	return own, true
}
