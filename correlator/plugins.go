package correlator

import (
	"slices"
	"sync"
	"time"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/stdlib"
	"github.com/weir-epl/weir/vm/builtin"
	"github.com/weir-epl/weir/vm/plugin"
	"github.com/weir-epl/weir/vm/value"
)

// plugins holds this correlator's instance of each plug-in that has been imported.
type plugins struct {
	mu        sync.Mutex
	instances map[string]*plugin.Instance
}

// plugin returns the methods of the plug-in with this name, or nil. The embedder's hide the library's.
func (c *Correlator) plugin(name string) *types.Plugin {
	all := &c.plugins
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.instances[name] == nil {
		p := stdlib.Plugin(name)
		if i := slices.IndexFunc(c.config.Plugins, func(p *plugin.Plugin) bool { return p.Name() == name }); i >= 0 {
			p = c.config.Plugins[i]
		}
		if p == nil {
			return nil
		}
		if all.instances == nil {
			all.instances = map[string]*plugin.Instance{}
		}
		all.instances[name] = p.Instantiate(pluginHost{c})
	}
	return all.instances[name].Methods()
}

// pluginHost implements plugin.Host and plugin.Tracker.
type pluginHost struct{ c *Correlator }

func (h pluginHost) Observe(what string, read func() string) string { return h.c.observe(what, read) }
func (h pluginHost) Zone() *time.Location                           { return h.c.config.Zone }
func (h pluginHost) Service(name string) any                        { return h.c.config.Services[name] }

// Called counts an effect, since the method may take a reading or change what other monitors see.
func (h pluginHost) Called() {
	if s := h.c.serial; s != nil {
		s.effects++
	}
}

func (pluginHost) Send(env builtin.Env, to *value.Context, event *value.Record) error {
	if to == nil {
		return errEmptyContext
	}
	from := placeOf(env.CurrentContext())
	from.effect()
	return from.sendToEach([]*place{placeOf(to)}, event, true)
}
