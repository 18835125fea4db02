package stdlib

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"os"
	"strconv"
	"sync/atomic"

	"github.com/weir-epl/weir/vm/plugin"
)

func managementPlugin(p *plugin.Plugin) *plugin.Plugin {
	addComponentMethods(p)
	addUserStatusMethods(p)
	p.Func("counter", func(call *plugin.Call, name, fallback string) string {
		if reporter, ok := call.Host().Service(StatusService).(StatusReporter); ok {
			return cmp.Or(reporter.StatusValues()[name], fallback)
		}
		return fallback
	})
	p.Func("setLogFile", func(call *plugin.Call, path string) error {
		return withLog(call, func(log LogController) error { return log.SetLogFile(path) })
	})
	p.Func("setApplicationLogFile", func(call *plugin.Call, scope, path string) error {
		return withLog(call, func(log LogController) error { return log.SetApplicationLogFile(scope, path) })
	})
	p.Func("setApplicationLogLevel", func(call *plugin.Call, scope, level string) error {
		return withLog(call, func(log LogController) error { return log.SetApplicationLogLevel(scope, level) })
	})
	p.Func("rotateLogs", func(call *plugin.Call) error { return withLog(call, LogController.RotateLogs) })
	return p.Func("link", func(call *plugin.Call, attach bool, host string, port int64, channels []string, disconnectIfSlow, parallel bool) error {
		connector, ok := call.Host().Service(ConnectionService).(Connector)
		if !ok {
			return errors.New("this correlator cannot connect to others: run it as a server")
		}
		link := Connection{Host: host, Port: int(port), Channels: channels, DisconnectIfSlow: disconnectIfSlow, Parallel: parallel}
		if attach {
			return connector.Connect(link)
		}
		return connector.Disconnect(link)
	})
}

func withLog(call *plugin.Call, change func(LogController) error) error {
	log, ok := call.Host().Service(LoggingService).(LogController)
	if !ok {
		return errors.New("a program cannot change this correlator's log: run it as a server")
	}
	return change(log)
}

func addComponentMethods(p *plugin.Plugin) {
	component := func(call *plugin.Call) Component {
		c, _ := call.Host().Service(ComponentService).(Component)
		return c
	}
	p.Func("hostname", os.Hostname)
	p.Func("name", func(call *plugin.Call) string { return cmp.Or(component(call).Name, "correlator") })
	p.Func("port", func(call *plugin.Call) int64 { return int64(component(call).Port) })
	p.Func("physicalId", func(call *plugin.Call) string { return strconv.FormatUint(component(call).PhysicalID, 10) })
	p.Func("logicalId", func(call *plugin.Call) string { return strconv.FormatUint(component(call).LogicalID, 10) })
	p.Func("properties", func(call *plugin.Call) map[string]string { return component(call).Properties })
	p.Func("info", func(call *plugin.Call, category string) (map[string]string, error) {
		info, ok := component(call).Info[category]
		if !ok {
			return nil, fmt.Errorf("this correlator has no information in the category %q", category)
		}
		return info, nil
	})
}

// managementState is one correlator's ManagementPlugin.
type managementState struct {
	*UserStatus
	noChunks
}

func addUserStatusMethods(p *plugin.Plugin) {
	p.State(func(host plugin.Host) any {
		return managementState{UserStatus: storeOf[UserStatus](host, UserStatusService)}
	})
	status := func(call *plugin.Call) *UserStatus { return call.State().(managementState).UserStatus }
	p.Func("setStatus", func(call *plugin.Call, key, text string) ([]string, error) {
		return status(call).change(key, func(string) (string, error) { return text, nil })
	}, plugin.Repeatable)
	p.Func("incrementStatus", func(call *plugin.Call, key string, amount int64) ([]string, error) {
		return status(call).change(key, func(old string) (string, error) {
			n, err := strconv.ParseInt(cmp.Or(old, "0"), 10, 64)
			sum := new(big.Int).Add(big.NewInt(n), big.NewInt(amount))
			if err != nil || !sum.IsInt64() {
				return "", fmt.Errorf("adding %d to the status %q, which is %.100q, does not give an integer", amount, key, old)
			}
			return sum.String(), nil
		})
	}, plugin.Repeatable)
	p.Func("deleteStatus", func(call *plugin.Call, key string) string { return status(call).remove(key) }, plugin.Repeatable)
	p.Func("hasStatus", func(call *plugin.Call, key string) bool {
		_, ok := status(call).get(key)
		return ok
	}, plugin.Repeatable)
	p.Func("getStatus", func(call *plugin.Call, key string) (string, error) {
		text, ok := status(call).get(key)
		if !ok {
			return "", fmt.Errorf("there is no user status %q", key)
		}
		return text, nil
	}, plugin.Repeatable)
}

// startupState is one correlator's ConnectivityPlugin.
type startupState struct {
	noChunks
	host plugin.Host
	done atomic.Bool
}

func (s *startupState) announce() {
	s.done.Store(true)
	if started, ok := s.host.Service(StartupService).(func()); ok {
		started()
	}
}

// A replay tells the embedder again, since a correlator that recovers must still open its inputs.
func connectivityPlugin(p *plugin.Plugin) *plugin.Plugin {
	p.State(func(host plugin.Host) any { return &startupState{host: host} })
	return p.Func("started", func(call *plugin.Call) { call.State().(*startupState).announce() }, plugin.Repeatable)
}
