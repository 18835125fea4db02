package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// interruption is the signal that ended a command.
type interruption syscall.Signal

func (interruption) Error() string { return "interrupted" }

// interruptible returns a context that Ctrl-C or SIGTERM cancels, with an interruption as its cause. A second
// signal ends the process at once.
func interruptible() (ctx context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer signal.Stop(signals)
		select {
		case received := <-signals:
			number, _ := received.(syscall.Signal)
			cancel(interruption(number))
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}
