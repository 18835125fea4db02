package value

import "unsafe"

// Embedding leads from a field of type F back to the struct of type T that holds it. It saves a pointer in each
// of the millions of listeners that a context can hold.
type Embedding[T, F any] struct{ offset int }

// EmbeddingOf returns the Embedding of the field that the function picks.
func EmbeddingOf[T, F any](field func(*T) *F) Embedding[T, F] {
	outer := new(T)
	offset := uintptr(unsafe.Pointer(field(outer))) - uintptr(unsafe.Pointer(outer))
	if offset >= unsafe.Sizeof(*outer) {
		panic("value: not a field of the struct")
	}
	return Embedding[T, F]{int(offset)}
}

// Outer returns the struct, given a pointer that must be to that very field of one.
func (e Embedding[T, F]) Outer(field *F) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(field), -e.offset))
}
