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

func (s *UserStatus) get(key string) (text string, ok bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	text, ok = s.values[key]
	return text, ok
}

// change replaces a value by what next makes of it, in one step, and returns the old and the new.
func (s *UserStatus) change(key string, next func(old string) (string, error)) ([]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.values[key]
	text, err := next(old)
	if err != nil {
		return nil, err
	}
	if s.values == nil {
		s.values = map[string]string{}
	}
	s.values[key] = text
	return []string{old, text}, nil
}

func (s *UserStatus) remove(key string) (old string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	old = s.values[key]
	delete(s.values, key)
	return old
}
