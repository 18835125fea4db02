package workload

import "github.com/weir-epl/weir/correlator"

// heldPerMilli packs a million orders into less than their timeout.
const heldPerMilli = 100

// Holder is an engine of W3, which can be filled with open orders to measure their memory.
type Holder interface {
	Engine
	// Hold sends orders that are never filled, in place of Feed. All are still open when it returns.
	Hold(orders int) error
}

// Hold implements Holder. Every order arrives at a time of its own.
func (w *Weir) Hold(orders int) error {
	order, err := w.NewEvent("Order")
	if err != nil {
		return err
	}
	for i := range orders {
		if err := w.AdvanceTime(clock(0) + float64(i)/(1000*heldPerMilli)); err != nil {
			return err
		}
		w.in.fillOrder(order, i)
		if err := w.Send(correlator.DefaultChannel, order); err != nil {
			return err
		}
	}
	return nil
}

func (b *orderBook) Hold(orders int) error {
	for i := range orders {
		b.place(&order{id: int64(i), price: b.in.Row(i).Price, deadline: i/heldPerMilli + orderTimeout})
	}
	return nil
}
