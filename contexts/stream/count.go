package stream

// Count is what the queries or listeners of one from statement have done.
type Count struct {
	Alive          int
	Created, Fired int64 // Fired counts activations
}

// CountIn makes a new query or listener add to its statement's counts.
func (n *Node) CountIn(count *Count) {
	if count.Created++; !n.ended && !n.net.closed {
		count.Alive++
		n.count, n.place.item = count, n
		n.net.consumers.append(&n.place)
	}
}

func (n *Node) uncount() {
	if n.count != nil {
		n.count.Alive--
		n.count = nil
		n.net.consumers.remove(&n.place)
	}
}
