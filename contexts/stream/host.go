package stream

// Host returns that of the node's network.
func (n *Node) Host() Host { return n.net.host }
