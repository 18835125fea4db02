package api

import (
	"encoding"
	"net/url"

	"github.com/weir-epl/weir/internal/mapping"
)

// Reading says how to read the body of PathSend. The zero value is for event text.
type Reading struct {
	Format mapping.Format
	mapping.Options
}

// ReadingParameters lists the parameters that a Reading travels in.
func ReadingParameters() []string {
	return []string{"format", "type", "decimalMark", "dateOrder", "timeZone"}
}

// AddTo sets the parameters that are not the default.
func (r *Reading) AddTo(query url.Values) {
	values := []string{string(r.Format), r.Type, string(r.DecimalMark), string(r.DateOrder), r.TimeZone.String()}
	for i, name := range ReadingParameters() {
		if values[i] != "" {
			query.Set(name, values[i])
		}
	}
}

// ParseReading undoes AddTo.
func ParseReading(query url.Values) (r Reading, err error) {
	r.Type = query.Get("type")
	fields := []encoding.TextUnmarshaler{&r.Format, nil, &r.DecimalMark, &r.DateOrder, &r.TimeZone}
	for i, name := range ReadingParameters() {
		if text := query.Get(name); text != "" && fields[i] != nil && err == nil {
			err = fields[i].UnmarshalText([]byte(text))
		}
	}
	return r, err
}
