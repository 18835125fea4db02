package correlator

import (
	"hash/maphash"
	"sync"
)

// maxInterned bounds what a program that interns every string it meets can add to the log and to memory.
const maxInterned = 10_000

// interned remembers which strings have been logged. Sharing their storage is the event parser's business.
type interned struct {
	mu   sync.Mutex
	seed maphash.Seed
	seen map[uint64]bool
}

func (n *interned) isNew(text string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.seen == nil {
		n.seed, n.seen = maphash.MakeSeed(), map[uint64]bool{}
	}
	hash := maphash.String(n.seed, text)
	if n.seen[hash] || len(n.seen) == maxInterned {
		return false
	}
	n.seen[hash] = true
	return true
}

// Intern logs the first call for each string. Apama does, and its users' tests wait for that line.
func (p *place) Intern(text string) {
	if p.c.logs(Info) && p.c.interned.isNew(text) {
		p.c.logf(Info, "Interning %s", text)
	}
}
