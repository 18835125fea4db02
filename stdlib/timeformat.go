package stdlib

import (
	"math"
	"sync"
	"time"

	"github.com/weir-epl/weir/stdlib/timepattern"
	"github.com/weir-epl/weir/vm/plugin"
	"github.com/weir-epl/weir/vm/value"
)

// timeState is one correlator's TimeFormatPlugin.
type timeState struct {
	started  time.Time
	local    *time.Location
	patterns memo[*timepattern.Pattern]
	zones    memo[*time.Location]
}

// compiledPattern is the chunk in a CompiledPattern.
type compiledPattern struct {
	pattern *timepattern.Pattern
	zone    *time.Location
	text    string // of the pattern
}

func (c compiledPattern) Clone() plugin.Chunk { return c }

func (c compiledPattern) format(seconds value.Value) (value.Value, error) {
	text, err := c.pattern.Format(seconds.Float(), c.zone)
	return value.String(text), err
}

func (c compiledPattern) parse(text value.Value) value.Value {
	seconds, ok := c.pattern.Parse(text.Str(), c.zone)
	if !ok {
		seconds = math.NaN()
	}
	return value.Float(seconds)
}

// zoneChoice is one of the three ways in which a method names its zone.
type zoneChoice struct {
	suffix string // of the method's name
	param  string // what it adds to the signature
	zone   func(call plugin.Call, lastArg value.Value) (*time.Location, error)
}

var zoneChoices = []zoneChoice{
	{"", "", func(call plugin.Call, _ value.Value) (*time.Location, error) { return call.Host().Zone(), nil }},
	{"UTC", "", func(plugin.Call, value.Value) (*time.Location, error) { return time.UTC, nil }},
	{"WithTimeZone", ",string", func(call plugin.Call, name value.Value) (*time.Location, error) {
		return call.State().(*timeState).zones.get(name.Str(), timepattern.Zone)
	}},
}

// method makes a method whose argument number patternAt is a pattern.
func (z zoneChoice) method(patternAt int, use func(plugin.Call, compiledPattern, []value.Value) (value.Value, error)) plugin.RawFunc {
	return func(call plugin.Call, args []value.Value) (value.Value, error) {
		pattern, err := call.State().(*timeState).patterns.get(args[patternAt].Str(), timepattern.Compile)
		if err != nil {
			return value.Value{}, err
		}
		zone, err := z.zone(call, args[len(args)-1])
		if err != nil {
			return value.Value{}, err
		}
		return use(call, compiledPattern{pattern, zone, args[patternAt].Str()}, args)
	}
}

func timeFormatPlugin(p *plugin.Plugin) *plugin.Plugin {
	p.State(func(host plugin.Host) any { return &timeState{started: time.Now(), local: host.Zone()} })
	p.Raw("getTime", "action<> returns float", func(plugin.Call, []value.Value) (value.Value, error) {
		return value.Float(float64(time.Now().UnixMicro()) / 1e6), nil
	})
	p.Raw("getMicroTime", "action<> returns float", func(call plugin.Call, _ []value.Value) (value.Value, error) {
		return value.Float(time.Since(call.State().(*timeState).started).Seconds()), nil
	})
	for _, z := range zoneChoices {
		p.Raw("format"+z.suffix, "action<float,string"+z.param+"> returns string",
			z.method(1, func(_ plugin.Call, c compiledPattern, args []value.Value) (value.Value, error) {
				return c.format(args[0])
			}), plugin.Pure)
		for _, name := range []string{"parse", "parseTime"} {
			p.Raw(name+z.suffix, "action<string,string"+z.param+"> returns float",
				z.method(0, func(_ plugin.Call, c compiledPattern, args []value.Value) (value.Value, error) {
					return c.parse(args[1]), nil
				}), plugin.Pure)
		}
		p.Raw("compilePattern"+z.suffix, "action<string"+z.param+"> returns chunk",
			z.method(0, func(call plugin.Call, c compiledPattern, _ []value.Value) (value.Value, error) {
				return call.NewChunk(c), nil
			}), plugin.Pure)
	}
	p.Raw("formatFromPattern", "action<chunk,float> returns string",
		onChunk(func(_ plugin.Call, c compiledPattern, args []value.Value) (value.Value, error) {
			return c.format(args[0])
		}), plugin.Pure)
	return p.Raw("parseTimeFromPattern", "action<chunk,string> returns float",
		onChunk(func(_ plugin.Call, c compiledPattern, args []value.Value) (value.Value, error) {
			return c.parse(args[0]), nil
		}), plugin.Pure)
}

// memo remembers what was made from recent short texts. The zero memo is empty, and safe for concurrent use.
type memo[T any] struct {
	mu   sync.RWMutex
	made map[string]T
}

func (m *memo[T]) get(text string, create func(string) (T, error)) (T, error) {
	const maxEntries, maxText = 1024, 256
	m.mu.RLock()
	made, ok := m.made[text]
	m.mu.RUnlock()
	if ok {
		return made, nil
	}
	made, err := create(text)
	if err != nil || len(text) > maxText {
		return made, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.made == nil || len(m.made) == maxEntries {
		m.made = map[string]T{}
	}
	m.made[text] = made
	return made, nil
}
