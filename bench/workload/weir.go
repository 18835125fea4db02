package workload

import (
	"embed"
	"errors"
	"fmt"

	"github.com/weir-epl/weir/correlator"
)

//go:embed epl
var epl embed.FS

// Sources returns the shared event definitions and the named program of the epl folder.
// An unknown name is a bug in the caller, and panics.
func Sources(program string) []correlator.Source {
	var sources []correlator.Source
	for _, name := range []string{"common.mon", program + ".mon"} {
		data, err := epl.ReadFile("epl/" + name)
		if err != nil {
			panic(err)
		}
		sources = append(sources, correlator.Source{Name: name, Data: data})
	}
	return sources
}

// Sources returns the workload's EPL.
func (w Workload) Sources() []correlator.Source { return Sources(w.program) }

// Weir is a workload on a correlator, driven through the public API. Close it when done.
type Weir struct {
	*correlator.Correlator
	in        *Input
	realClock bool
	feed      func(from, to int) (int, error)
}

// Weir compiles the workload and opens its listeners.
func (w Workload) Weir(in *Input) (*Weir, error) {
	config := w.config
	config.StartTime = clock(0)
	engine := &Weir{Correlator: correlator.New(config), in: in, realClock: config.RealClock}
	err := engine.Inject(w.Sources()...)
	if err == nil {
		err = w.weir(engine)
	}
	if err != nil {
		engine.Close()
		return nil, err
	}
	return engine, nil
}

// Feed implements Engine.
func (w *Weir) Feed(from, to int) (int, error) { return w.feed(from, to) }

// Finish implements Engine.
func (w *Weir) Finish() (Tally, error) {
	if !w.realClock {
		if err := w.AdvanceTime(w.Now() + 2*orderTimeout/1000); err != nil {
			return Tally{}, err
		}
	}
	return Report(w.Correlator)
}

// Report sends a Report event, and adds up the tallies that answer it.
func Report(c *correlator.Correlator) (total Tally, err error) {
	subscription := c.Subscribe(func(out correlator.Output) {
		total.Count += out.Event.Int(0)
		total.Timeouts += out.Event.Int(1)
		total.Sum += out.Event.Float(2)
	}, "tally")
	defer subscription.Close()
	err = errors.Join(c.SendText(correlator.DefaultChannel, "Report()"), c.Settle())
	return total, err
}

// clock returns the time that many milliseconds into a run. At a present-day date all times round alike, so that
// adding whole seconds to one gives exactly another.
func clock(millis int) float64 { return float64(1_700_000_000_000+int64(millis)) / 1000 }

func (in *Input) fillTick(tick correlator.Event, step int) {
	row := in.Row(step)
	tick.SetStr(0, in.Symbols[row.Symbol])
	tick.SetFloat(1, row.Price)
	tick.SetInt(2, int64(row.Volume))
}

func (in *Input) fillOrder(order correlator.Event, step int) {
	order.SetInt(0, int64(step))
	order.SetFloat(1, in.Row(step).Price)
}

func (w *Weir) watchSymbols() error {
	for _, symbol := range w.in.Symbols {
		if err := w.SendText(correlator.DefaultChannel, fmt.Sprintf("Watch(%q)", symbol)); err != nil {
			return err
		}
	}
	return w.useTicks()
}

func (w *Weir) watchBands() error {
	for _, symbol := range w.in.Symbols {
		for low := 0.0; low < bands*bandWidth; low += bandWidth {
			text := fmt.Sprintf("WatchBand(%q,%.1f,%.1f)", symbol, low, low+bandWidth)
			if err := w.SendText(correlator.DefaultChannel, text); err != nil {
				return err
			}
		}
	}
	return w.useTicks()
}

func (w *Weir) useTicks() error {
	tick, err := w.NewEvent("Tick")
	w.feed = func(from, to int) (int, error) {
		for i := from; i < to; i++ {
			w.in.fillTick(tick, i)
			if err := w.Send(correlator.DefaultChannel, tick); err != nil {
				return 0, err
			}
		}
		return to - from, nil
	}
	return err
}

func (w *Weir) useTimedTicks() error {
	err := w.useTicks()
	sendTicks := w.feed
	w.feed = func(from, to int) (int, error) {
		for milli := from / ticksPerMilli; milli*ticksPerMilli < to; milli++ {
			if err := w.AdvanceTime(clock(milli)); err != nil {
				return 0, err
			}
			if _, err := sendTicks(max(from, milli*ticksPerMilli), min(to, (milli+1)*ticksPerMilli)); err != nil {
				return 0, err
			}
		}
		return to - from, nil
	}
	return err
}

func (w *Weir) useOrders() error {
	order, orderErr := w.NewEvent("Order")
	fill, fillErr := w.NewEvent("Fill")
	w.feed = func(from, to int) (int, error) {
		events := to - from
		for i := from; i < to; i++ {
			if err := w.AdvanceTime(clock(i)); err != nil {
				return 0, err
			}
			w.in.fillOrder(order, i)
			if err := w.Send(correlator.DefaultChannel, order); err != nil {
				return 0, err
			}
			for _, age := range w.in.fillAges(i) {
				if id := i - int(age); id >= 0 {
					events++
					fill.SetInt(0, int64(id))
					if err := w.Send(correlator.DefaultChannel, fill); err != nil {
						return 0, err
					}
				}
			}
		}
		return events, nil
	}
	return errors.Join(orderErr, fillErr)
}
