package value

import "github.com/weir-epl/weir/lang/types"

// Pool recycles the records of events in transit. Listeners never keep those, but only copies of them, so an
// event that has been handled can carry the next one. The zero Pool is ready, for one goroutine at a time.
type Pool struct {
	free [maxPooledFields + 1][]*Record // by number of fields
}

const (
	maxPooledFields = 24
	maxPooled       = 256
)

// Get is NewRecord.
func (p *Pool) Get(t *types.Type) *Record {
	if n := len(t.Fields); n <= maxPooledFields {
		if last := len(p.free[n]) - 1; last >= 0 {
			r := p.free[n][last]
			p.free[n], r.typ = p.free[n][:last], t
			return r
		}
	}
	return NewRecord(t)
}

// Put takes back a record that nothing refers to any more.
func (p *Pool) Put(r *Record) {
	if n := len(r.typ.Fields); n <= maxPooledFields && len(p.free[n]) < maxPooled {
		for i := range n {
			*r.Field(i) = Value{}
		}
		p.free[n] = append(p.free[n], r)
	}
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
