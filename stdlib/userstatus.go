package stdlib

import (
	"maps"
	"sync"
)

// UserStatus holds the status values that programs set. The zero UserStatus is empty, and safe for concurrent use.
type UserStatus struct {
	mu     sync.RWMutex
	values map[string]string
}

// All returns a copy of the values, by key.
func (s *UserStatus) All() map[string]string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return maps.Clone(s.values)
}
