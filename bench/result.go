package main

import (
	"cmp"
	"errors"
	"slices"
)

// result is a row's outcome.
type result struct {
	Row     string    `json:"row"`
	Unit    unit      `json:"unit"`
	Figures []figure  `json:"figures"`
	Targets []verdict `json:"targets"`
}

// figure sums up one contender's samples. It has none if Error or LeftOut is set.
type figure struct {
	Contender string   `json:"contender"`
	Median    float64  `json:"median,omitzero"`
	Min       float64  `json:"min,omitzero"`
	Max       float64  `json:"max,omitzero"`
	Allocs    *float64 `json:"allocsPerEvent,omitempty"`
	// Ratio is how many times as good the row's first contender is.
	Ratio   float64 `json:"ratio,omitzero"`
	Error   string  `json:"error,omitempty"`
	LeftOut string  `json:"leftOut,omitempty"`
}

// verdict says whether a target is met.
type verdict struct {
	Peer    string  `json:"peer,omitempty"`
	Bound   float64 `json:"bound"`
	Outcome string  `json:"outcome"`
}

const (
	met        = "met"
	missed     = "MISSED"
	unmeasured = "not measured"
)

func (f figure) measured() bool { return f.Error == "" && f.LeftOut == "" }

func (r result) failed() bool {
	return slices.ContainsFunc(r.Figures, func(f figure) bool { return f.Error != "" })
}

func summarise(contender string, samples []sample, err error) figure {
	switch {
	case errors.Is(err, errAbsent):
		return figure{Contender: contender, LeftOut: err.Error()}
	case err != nil:
		return figure{Contender: contender, Error: err.Error()}
	}
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.Value, b.Value) })
	n := len(samples)
	return figure{
		Contender: contender,
		Median:    (samples[(n-1)/2].Value + samples[n/2].Value) / 2,
		Min:       samples[0].Value,
		Max:       samples[n-1].Value,
		Allocs:    samples[n/2].Allocs,
	}
}

func judge(row row, figures []figure) result {
	subject := figures[0]
	ratios := map[string]float64{}
	for i := 1; i < len(figures); i++ {
		if peer := &figures[i]; subject.measured() && peer.measured() {
			peer.Ratio = row.unit.advantage(subject.Median, peer.Median)
			ratios[peer.Contender] = peer.Ratio
		}
	}
	r := result{Row: row.name, Unit: row.unit, Figures: figures}
	for _, t := range row.targets {
		ratio, known := ratios[t.peer]
		enough := ratio >= t.bound
		if t.peer == "" {
			known, enough = subject.measured(), row.unit.advantage(subject.Median, t.bound) >= 1
		}
		v := verdict{t.peer, t.bound, missed}
		if !known {
			v.Outcome = unmeasured
		} else if enough {
			v.Outcome = met
		}
		r.Targets = append(r.Targets, v)
	}
	return r
}
