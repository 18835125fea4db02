package client

import (
	"context"
	"strings"
	"time"

	"github.com/weir-epl/weir/internal/api"
)

// Watch takes a reading at once and then at each interval, which must be positive. It shows each with the one
// before, which is nil at first. It returns after count readings, if that is positive.
func (c *Client) Watch(ctx context.Context, interval time.Duration, count int, show func(now, before *api.Status) error) error {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var before *api.Status
	for taken := 1; ; taken++ {
		now, err := c.Status(ctx)
		if err == nil {
			err = show(&now, before)
		}
		if before = &now; err != nil || taken == count {
			return err
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Screen returns the codes that make a terminal of this height show a text in place of what it showed before.
// Lines are cut off rather than wrapped.
func Screen(text string, height int) string {
	const home, wrapOff, wrapOn, eraseLine, eraseBelow = "\x1b[H", "\x1b[?7l", "\x1b[?7h", "\x1b[K", "\x1b[J"
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if height > 1 {
		lines = lines[:min(len(lines), height-1)]
	}
	return home + wrapOff + strings.Join(lines, eraseLine+"\n") + eraseLine + "\n" + eraseBelow + wrapOn
}
