package kernel

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/weir-epl/weir/correlator"
)

// Each method here runs the kernel once, checks the result, and returns the time taken, without start-up or compiling.

// Weir runs the EPL.
func (k Kernel) Weir() (time.Duration, error) { return k.runOn(correlator.New(correlator.Config{})) }

// WeirProfiled runs the EPL with the profiler on.
func (k Kernel) WeirProfiled() (time.Duration, error) {
	c := correlator.New(correlator.Config{})
	c.StartProfile(correlator.DefaultProfileFrequency)
	return k.runOn(c)
}

func (k Kernel) runOn(c *correlator.Correlator) (time.Duration, error) {
	defer c.Close()
	source := func(name string) correlator.Source { return correlator.Source{Name: name, Data: program(name)} }
	if err := c.Inject(source("common.mon"), source(k.Name+".mon")); err != nil {
		return 0, err
	}
	var result float64
	c.Subscribe(func(out correlator.Output) { result = out.Event.Float(0) }, "result")
	return k.timed(func() (float64, error) {
		err := c.SendText(correlator.DefaultChannel, fmt.Sprintf("Run(%d)", k.size))
		return result, err
	})
}

// Plain runs the Go.
func (k Kernel) Plain() (time.Duration, error) {
	return k.timed(func() (float64, error) { return k.plain(k.size), nil })
}

// GopherLua runs the Lua on gopher-lua.
func (k Kernel) GopherLua() (time.Duration, error) {
	state := lua.NewState()
	defer state.Close()
	if err := state.DoString(string(program(k.Name + ".lua"))); err != nil {
		return 0, err
	}
	return k.timed(func() (float64, error) {
		state.Push(lua.LNumber(k.size))
		err := state.PCall(1, 1, nil)
		return float64(state.ToNumber(-1)), err
	})
}

const luaDriver = `local kernel = (function() %s end)()
local start = os.clock()
local result = kernel(%d)
print(string.format("%%.17g %%.17g", result, os.clock() - start))`

// Lua runs the Lua on an installed interpreter. The time is processor time, the only fine clock that Lua has.
func (k Kernel) Lua(interpreter string) (time.Duration, error) {
	cmd := exec.Command(interpreter, "-")
	cmd.Stdin = strings.NewReader(fmt.Sprintf(luaDriver, program(k.Name+".lua"), k.size))
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return 0, fmt.Errorf("%s: %w", interpreter, err)
	}
	var result, seconds float64
	if _, err := fmt.Sscan(string(out), &result, &seconds); err != nil {
		return 0, fmt.Errorf("%s printed %q: %w", interpreter, out, err)
	}
	return time.Duration(seconds * float64(time.Second)), k.check(result)
}
