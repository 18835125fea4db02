package types

// InSequence returns SequenceOf(t), from a cache that is quick enough for running programs.
func (t *Type) InSequence() *Type {
	s := t.sequence.Load()
	if s == nil {
		s = SequenceOf(t)
		t.sequence.Store(s)
	}
	return s
}
