package timer

// Age returns how many timers have been added since an active one. Of two with the same time, the older fires first.
func (q *Queue[T]) Age(t *Timer[T]) uint64 {
	serial := t.serial()
	if t.prev == t {
		serial = q.runs[t.markLow].serial
	}
	return (q.serial - serial) / serialStep
}
