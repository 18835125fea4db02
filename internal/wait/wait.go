// Package wait has a sleep that a context can cut short.
package wait

import (
	"context"
	"time"
)

// For returns once d has passed, or with ctx's error if ctx ends first.
func For(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return nil
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
