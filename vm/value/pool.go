package value

import (
	"sync"

	"github.com/weir-epl/weir/lang/types"
)

// Pool recycles the records of events in transit. Listeners never keep those, but only copies of them, so an
// event that has been handled can carry the next one. The zero Pool is ready, for one goroutine at a time.
type Pool struct {
	crates [maxPooledFields + 1]*crate // by number of fields
}

// crate is some spare records of one size, all zero but for their type.
type crate struct {
	count   int
	records [127]*Record
}

const maxPooledFields = 24

// Events often flow one way, from one goroutine's pool to another's. The receiver leaves its full crates here,
// and the sender its empty ones.
var (
	fullCrates  [maxPooledFields + 1]sync.Pool
	emptyCrates = sync.Pool{New: func() any { return new(crate) }}
)

// Get is NewRecord.
func (p *Pool) Get(t *types.Type) *Record {
	n := len(t.Fields)
	if n > maxPooledFields {
		return NewRecord(t)
	}
	c := p.crates[n]
	if c == nil || c.count == 0 {
		full, _ := fullCrates[n].Get().(*crate)
		if full == nil {
			return NewRecord(t)
		}
		if c != nil {
			clear(c.records[:])
			emptyCrates.Put(c)
		}
		c, p.crates[n] = full, full
	}
	c.count--
	r := c.records[c.count]
	r.typ = t
	return r
}

// Put takes back a record that nothing refers to any more.
func (p *Pool) Put(r *Record) {
	n := len(r.typ.Fields)
	if n > maxPooledFields {
		return
	}
	for i := range n {
		*r.Field(i) = Value{}
	}
	c := p.crates[n]
	if c == nil || c.count == len(c.records) {
		if c != nil {
			fullCrates[n].Put(c)
		}
		c = emptyCrates.Get().(*crate)
		p.crates[n] = c
	}
	c.records[c.count] = r
	c.count++
}

// Copy returns a deep copy.
func (p *Pool) Copy(r *Record) *Record {
	if !r.typ.Flat() {
		return Clone(r.typ, r.Value()).Record()
	}
	c := p.Get(r.typ)
	c.CopyFrom(r)
	return c
}

// Clone is CloneEvent: a Copy of an event that has yet to prove routable.
func (p *Pool) Clone(r *Record) (*Record, error) {
	if !r.typ.Flat() {
		return CloneEvent(r)
	}
	return p.Copy(r), nil
}
