package plugin

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/builtin"
	"github.com/weir-epl/weir/vm/value"
)

// Instance is a plug-in in one correlator.
type Instance struct {
	host    Host
	state   func() any
	methods types.Plugin
}

// Saver is implemented by plug-in state that belongs in a snapshot. No method runs during either call.
type Saver interface {
	Save() ([]byte, error)
	Restore(saved []byte) error
}

// Instantiate makes an instance with fresh state.
func (p *Plugin) Instantiate(host Host) *Instance {
	in := &Instance{host: host, methods: types.Plugin{Name: p.name}}
	in.state = sync.OnceValue(func() any {
		if p.newState == nil {
			return nil
		}
		return p.newState(host)
	})
	for _, m := range p.methods {
		run := guarded(m.name, m.run)
		if result := m.signature.Result; len(m.options) == 0 && (result == nil || result.Parseable()) {
			run = recorded(p.name+"."+m.name, result, run)
		}
		pure := slices.Contains(m.options, Pure)
		tracker, tracked := host.(Tracker)
		names := make([]string, len(m.signature.Params))
		for i := range names {
			names[i] = "argument" + strconv.Itoa(i+1)
		}
		in.methods.Methods = append(in.methods.Methods, &types.Action{
			Name: m.name, Origin: types.External, Static: true, Type: m.signature, ParamNames: names,
			SideEffectFree: pure,
			Code: builtin.Func(func(env builtin.Env, _ *types.Action, args []value.Value) (value.Value, error) {
				if tracked && !pure {
					tracker.Called()
				}
				return run(Call{env, in}, args[1:])
			}),
		})
	}
	return in
}

// Methods returns what the checker and the machine need of the instance.
func (in *Instance) Methods() *types.Plugin { return &in.methods }

// Saver returns the hooks of the instance's state, or nil if it has none.
func (in *Instance) Saver() Saver {
	saver, _ := in.state().(Saver)
	return saver
}

// guarded turns a method's errors and panics into exceptions.
func guarded(name string, run RawFunc) RawFunc {
	return func(call Call, args []value.Value) (result value.Value, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("%v", cause)
			}
			if err != nil {
				err = exception(name, err)
			}
		}()
		return run(call, args)
	}
}

func exception(method string, err error) error {
	if passed, ok := errors.AsType[machineError](err); ok {
		return passed.error
	}
	if fault, ok := errors.AsType[*value.Fault](err); ok {
		return fault
	}
	return value.Throw(value.PluginException, "%v (in plugin method %s)", err, method)
}
