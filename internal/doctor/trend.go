package doctor

import "fmt"

const (
	// minGrowth is the least rise that counts, and minTrend the fewest readings that show one.
	minGrowth, minTrend = 500, 4
	// lastStretch is the share of the progress after which a level must still have risen.
	lastStretch = 31.0 / 32
)

// growth is a steady rise that is still going on.
type growth struct{ from, to, events float64 }

func (g growth) rise() float64 { return g.to - g.from }

func (g growth) describe(what string) string {
	return fmt.Sprintf("%s rose from %s to %s over %s, with no sign of levelling off", what, number(g.from), number(g.to), count(g.events, "event"))
}

// growth looks for one in a level. Leaked timers hasten the progress, against which their own rise seems to slow
// down, so a level that is still rising is also set against the input alone.
func (h history) growth(level func(*reading) float64) (growth, bool) {
	g, grows := h.growthByProgress(level)
	if grows || level(h.latest()) < minGrowth || len(h) < minTrend || h.levelAt(lastStretch, level) >= level(h.latest()) {
		return g, grows
	}
	var byInput history
	for _, r := range h {
		if n := len(byInput); n > 0 && byInput[n-1].inputs == r.inputs {
			byInput = byInput[:n-1]
		}
		r.timers = 0
		byInput = append(byInput, r)
	}
	return byInput.growthByProgress(level)
}

// growthByProgress looks ever since the level was last zero, or else lately if that has taken it to new heights.
func (h history) growthByProgress(level func(*reading) float64) (growth, bool) {
	now := level(h.latest())
	if now < minGrowth {
		return growth{}, false
	}
	born := len(h) - 1
	for born > 0 && level(&h[born]) > 0 {
		born--
	}
	for _, w := range []struct{ share, height float64 }{{1, 2}, {0.5, 1.25}, {0.25, 2}, {0.125, 2}} {
		window, peak := h[born:].recent(w.share), 0.0
		for i := range len(h) - len(window) {
			peak = max(peak, level(&h[i]))
		}
		g := growth{level(&window[0]), now, window.events()}
		if len(window) >= minTrend && g.rise() >= minGrowth && now >= w.height*peak && window.steady(level) {
			return g, true
		}
	}
	return growth{}, false
}

// steady reports whether a level has risen in every quarter, is not slowing down, and was still rising at the end.
func (h history) steady(level func(*reading) float64) bool {
	gain := func(from, to float64) float64 { return h.levelAt(to, level) - h.levelAt(from, level) }
	whole := gain(0, 1)
	for from := 0.0; from < 1; from += 0.25 {
		if gain(from, from+0.25) < whole/10 {
			return false
		}
	}
	return gain(0.75, 1) >= 0.8*gain(0, 0.25) && gain(lastStretch, 1) >= whole/128
}

// levelAt interpolates a level at a share of the progress.
func (h history) levelAt(share float64, level func(*reading) float64) float64 {
	at := float64(h[0].progress()) + share*float64(h.latest().progress()-h[0].progress())
	i := 1
	for i < len(h)-1 && float64(h[i].progress()) < at {
		i++
	}
	a, b := &h[i-1], &h[i]
	return level(a) + (level(b)-level(a))*(at-float64(a.progress()))/float64(b.progress()-a.progress())
}
