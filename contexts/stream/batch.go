package stream

import (
	"math"

	"github.com/weir-epl/weir/vm/value"
)

// batching is the state of a window that has an every clause.
type batching struct {
	batchSize int64

	// Batch times are counted in periods from the origin, so that rounding does not add up.
	origin, period float64
	waiting        []waitingItem
}

type waitingItem struct {
	item value.Value
	time float64
}

// readEvery evaluates the size or period of the next batch, which starts at the given time.
func (w *window) readEvery(start float64) error {
	every, err := w.query.env.eval(w.code.Every)
	switch {
	case err != nil:
		return err
	case w.code.Within == nil:
		if w.batchSize = every.Int(); w.batchSize <= 0 {
			return badSize("every", "more than 0", w.batchSize)
		}
	case !(every.Float() > 0):
		return badSize("every", "more than 0", every.Float())
	case every.Float() != w.period:
		w.origin, w.period = start, every.Float()
	}
	return nil
}

func (w *window) batchByCount(r *reader) error {
	for _, item := range r.lot() {
		item = r.take(item)
		p, err := w.partitionOf(item)
		if err != nil {
			return err
		}
		if p.gathered = append(p.gathered, item); int64(len(p.gathered)) < w.batchSize {
			continue
		}
		if err := w.releaseGathered(p); err != nil {
			return err
		}
	}
	return nil
}

func (w *window) releaseGathered(p *partition) error {
	if err := w.readLimit(); err != nil {
		return err
	}
	for _, item := range p.gathered {
		if err := w.push(p, item, 0); err != nil {
			return err
		}
	}
	empty(&p.gathered)
	return w.readEvery(0)
}

// batchByTime treats an item that arrives at a batch time as just after it. With "within d every d" each item is
// then in exactly one batch.
func (w *window) batchByTime(r *reader, now float64) error {
	if w.due <= now {
		if err := w.releaseWaiting(now); err != nil {
			return err
		}
		w.due = math.Inf(1)
	}
	for _, item := range r.lot() {
		w.waiting = append(w.waiting, waitingItem{r.take(item), now})
	}
	if math.IsInf(w.due, 1) && w.size+len(w.waiting) > 0 {
		w.due = max(w.timeAt(w.periodsUntil(now)+1), math.Nextafter(now, math.Inf(1)))
	}
	return nil
}

func (w *window) timeAt(periods float64) float64 { return w.origin + float64(periods*w.period) }

// periodsUntil numbers the last batch time that is not after now.
func (w *window) periodsUntil(now float64) float64 {
	n := math.Round((now - w.origin) / w.period)
	if w.timeAt(n) > now {
		n--
	}
	return min(n, 1<<53)
}

func (w *window) releaseWaiting(now float64) error {
	if err := w.readSizes(true); err != nil {
		return err
	}
	for _, waiting := range w.waiting {
		if err := w.push(nil, waiting.item, waiting.time); err != nil {
			return err
		}
	}
	empty(&w.waiting)
	periods := w.periodsUntil(now)
	earliest := w.timeAt(periods - w.span/w.period)
	for p := w.oldest(); p != nil && w.oldestTime(p) < earliest; p = w.oldest() {
		if err := w.evict(p); err != nil {
			return err
		}
	}
	return w.readEvery(w.timeAt(periods))
}
