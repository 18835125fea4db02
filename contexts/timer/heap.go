package timer

const (
	fanOut       = 4
	keptCapacity = 64 // a heap this small never shrinks
)

// run is a heap element. It repeats its head's time so that comparisons stay inside the heap's array.
type run[T any] struct {
	time   float64
	serial uint64
	head   *Timer[T]
}

func (r *run[T]) before(other *run[T]) bool {
	return r.time < other.time || r.time == other.time && int64(r.serial-other.serial) < 0
}

func (q *Queue[T]) push(r run[T]) {
	q.runs = append(q.runs, r)
	q.rise(len(q.runs)-1, r)
}

// drop removes the run at position i.
func (q *Queue[T]) drop(i int) {
	n := len(q.runs) - 1
	last := q.runs[n]
	q.runs[n].head = nil
	q.runs = q.runs[:n]
	switch {
	case i == n:
	case last.before(&q.runs[i]):
		q.rise(i, last)
	default:
		q.sink(i, last)
	}
	if c := cap(q.runs); c > keptCapacity && n < c/4 {
		q.runs = append(make([]run[T], 0, c/2), q.runs...)
	}
}

// rise fills position i, putting r there or nearer the root.
func (q *Queue[T]) rise(i int, r run[T]) {
	for i > 0 {
		parent := (i - 1) / fanOut
		if !r.before(&q.runs[parent]) {
			break
		}
		q.place(i, q.runs[parent])
		i = parent
	}
	q.place(i, r)
}

// sink fills position i, putting r there or nearer the leaves.
func (q *Queue[T]) sink(i int, r run[T]) {
	runs := q.runs
	for first := i*fanOut + 1; first < len(runs); first = i*fanOut + 1 {
		least := first
		for child := first + 1; child < min(first+fanOut, len(runs)); child++ {
			if runs[child].before(&runs[least]) {
				least = child
			}
		}
		if !runs[least].before(&r) {
			break
		}
		q.place(i, runs[least])
		i = least
	}
	q.place(i, r)
}

func (q *Queue[T]) place(i int, r run[T]) {
	q.runs[i] = r
	r.head.markLow = uint32(i)
}
