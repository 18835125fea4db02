package workload

import "slices"

type tick struct {
	symbol string
	price  float64
	volume int64
}

// plainTicks allocates a tick for each step and hands it to a function.
type plainTicks struct {
	in     *Input
	tally  Tally
	onTick func(step int, t *tick)
	// drain, if set, ends a time window.
	drain func()
}

func (p *plainTicks) Feed(from, to int) (int, error) {
	for i := from; i < to; i++ {
		row := p.in.Row(i)
		p.onTick(i, &tick{p.in.Symbols[row.Symbol], row.Price, int64(row.Volume)})
	}
	return to - from, nil
}

func (p *plainTicks) Finish() (Tally, error) {
	if p.drain != nil {
		p.drain()
	}
	return p.tally, nil
}

func plainSymbols(in *Input) Engine {
	p := &plainTicks{in: in}
	listeners := map[string]func(*tick){}
	for _, symbol := range in.Symbols {
		listeners[symbol] = func(t *tick) { p.tally.add(t.price) }
	}
	p.onTick = func(_ int, t *tick) {
		if listener := listeners[t.symbol]; listener != nil {
			listener(t)
		}
	}
	return p
}

func plainBands(in *Input) Engine {
	type band struct {
		low, high float64
		listener  func(*tick)
	}
	p := &plainTicks{in: in}
	bySymbol := map[string][]band{}
	for _, symbol := range in.Symbols {
		for low := 0.0; low < bands*bandWidth; low += bandWidth {
			bySymbol[symbol] = append(bySymbol[symbol], band{low, low + bandWidth, func(t *tick) { p.tally.add(t.price) }})
		}
	}
	p.onTick = func(_ int, t *tick) {
		for _, b := range bySymbol[t.symbol] {
			if b.low <= t.price && t.price < b.high {
				b.listener(t)
			}
		}
	}
	return p
}

func plainMeans(in *Input) Engine {
	type window struct {
		seen   int
		sum    float64
		prices [meanWindow]float64
	}
	p := &plainTicks{in: in}
	windows := map[string]*window{}
	p.onTick = func(_ int, t *tick) {
		w := windows[t.symbol]
		if w == nil {
			w = &window{}
			windows[t.symbol] = w
		}
		oldest := &w.prices[w.seen%meanWindow]
		w.sum += t.price - *oldest
		*oldest = t.price
		w.seen++
		p.tally.add(w.sum / float64(min(w.seen, meanWindow)))
	}
	return p
}

func plainVolumes(in *Input) Engine {
	type entry struct {
		expiry int
		volume int64
		total  *int64
	}
	p := &plainTicks{in: in}
	totals := map[string]*int64{}
	var window []entry
	var changed []*int64
	expireOldest := func() {
		changed = changed[:0]
		for expiry := window[0].expiry; len(window) > 0 && window[0].expiry == expiry; window = window[1:] {
			*window[0].total -= window[0].volume
			if !slices.Contains(changed, window[0].total) {
				changed = append(changed, window[0].total)
			}
		}
		for _, total := range changed {
			p.tally.add(float64(*total))
		}
	}
	p.onTick = func(step int, t *tick) {
		now := step / ticksPerMilli
		for len(window) > 0 && window[0].expiry <= now {
			expireOldest()
		}
		total := totals[t.symbol]
		if total == nil {
			total = new(int64)
			totals[t.symbol] = total
		}
		*total += t.volume
		window = append(window, entry{now + volumeWindow, t.volume, total})
		p.tally.add(float64(*total))
	}
	p.drain = func() {
		for len(window) > 0 {
			expireOldest()
		}
	}
	return p
}

func plainStages(in *Input) Engine {
	p := &plainTicks{in: in}
	first := func(t *tick) { p.tally.add(t.price) }
	for range stages {
		next := first
		first = func(t *tick) { next(&tick{t.symbol, t.price + 1, t.volume}) }
	}
	p.onTick = func(_ int, t *tick) { first(t) }
	return p
}

type order struct {
	id       int64
	price    float64
	deadline int
	filled   bool
}

type fill struct{ id int64 }

// orderBook needs no timer heap: all orders wait equally long, so they time out in order of arrival.
type orderBook struct {
	in      *Input
	tally   Tally
	open    map[int64]*order
	waiting []*order
	// onFill is called indirectly, so that a fill is allocated as every other input is.
	onFill func(*fill)
}

func plainOrders(in *Input) Engine {
	b := &orderBook{in: in, open: map[int64]*order{}}
	b.onFill = func(f *fill) {
		if o := b.open[f.id]; o != nil {
			delete(b.open, f.id)
			o.filled = true
			b.tally.add(o.price)
		}
	}
	return b
}

func (b *orderBook) place(o *order) {
	b.open[o.id] = o
	b.waiting = append(b.waiting, o)
}

func (b *orderBook) advance(now int) {
	for ; len(b.waiting) > 0 && b.waiting[0].deadline <= now; b.waiting = b.waiting[1:] {
		if o := b.waiting[0]; !o.filled {
			delete(b.open, o.id)
			b.tally.Timeouts++
		}
	}
}

func (b *orderBook) Feed(from, to int) (int, error) {
	events := to - from
	for i := from; i < to; i++ {
		b.advance(i)
		b.place(&order{id: int64(i), price: b.in.Row(i).Price, deadline: i + orderTimeout})
		for _, age := range b.in.fillAges(i) {
			if id := i - int(age); id >= 0 {
				events++
				b.onFill(&fill{int64(id)})
			}
		}
	}
	return events, nil
}

func (b *orderBook) Finish() (Tally, error) {
	if len(b.waiting) > 0 {
		b.advance(b.waiting[len(b.waiting)-1].deadline)
	}
	return b.tally, nil
}
