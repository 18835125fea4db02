package stream

import "github.com/weir-epl/weir/vm/value"

// maxIdle bounds the buffers and spare nodes that are kept for reuse, in elements.
const maxIdle = 1024

// empty readies a buffer for the next activation. A lone element is not worth clearing.
func empty[T any](buffer *[]T) {
	if len(*buffer) > 1 {
		if clear(*buffer); cap(*buffer) > maxIdle {
			*buffer = nil
		}
	}
	*buffer = (*buffer)[:0]
}

// pool keeps nodes for reuse.
type pool[T any] struct{ spare []*T }

func (p *pool[T]) get() *T {
	last := len(p.spare) - 1
	if last < 0 {
		return new(T)
	}
	node := p.spare[last]
	p.spare[last] = nil
	p.spare = p.spare[:last]
	return node
}

func (p *pool[T]) put(node *T) {
	var zero T
	if *node = zero; len(p.spare) < maxIdle {
		p.spare = append(p.spare, node)
	}
}

// ring is a queue of rows, each of the same number of values: the stride, which may be 0. Rows are numbered in
// order of arrival. Places that hold no row are zero.
type ring struct {
	values           []value.Value
	head, size, room int    // in rows
	first            uint64 // the number of the oldest row
}

// row returns row i, counting from the oldest.
func (r *ring) row(i, stride int) []value.Value {
	if i += r.head; i >= r.room {
		i -= r.room
	}
	return r.values[i*stride:][:stride]
}

// push adds a row to a ring that has fewer than limit.
func (r *ring) push(stride, limit int) []value.Value {
	if r.size == r.room {
		r.resize(min(max(2*r.room, 2), limit), stride)
	}
	r.size++
	return r.row(r.size-1, stride)
}

// pop drops the oldest row, which the caller has cleared.
func (r *ring) pop(stride int) {
	const smallest = 16
	r.turn()
	if r.size--; r.size < r.room/4 && r.room > smallest {
		r.resize(r.room/2, stride)
	}
}

// turn makes the oldest row of a full ring the newest.
func (r *ring) turn() {
	r.first++
	if r.head++; r.head == r.room {
		r.head = 0
	}
}

func (r *ring) resize(room, stride int) {
	values := make([]value.Value, room*stride)
	n := copy(values[:r.size*stride], r.values[r.head*stride:])
	copy(values[n:r.size*stride], r.values)
	r.values, r.head, r.room = values, 0, room
}

// list is a doubly linked list, oldest first.
type list[T any] struct{ first, last *link[T] }

// link is a place in a list.
type link[T any] struct {
	item       T
	prev, next *link[T]
}

func (l *list[T]) append(k *link[T]) {
	if k.prev = l.last; l.last != nil {
		l.last.next = k
	} else {
		l.first = k
	}
	l.last = k
}

func (l *list[T]) remove(k *link[T]) {
	if k.prev != nil {
		k.prev.next = k.next
	} else {
		l.first = k.next
	}
	if k.next != nil {
		k.next.prev = k.prev
	} else {
		l.last = k.prev
	}
	k.prev, k.next = nil, nil
}
