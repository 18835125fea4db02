package plugin

import (
	"errors"
	"strings"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// An outcome is recorded as "=" and the result's text, or as "Kind:message".
const resultMark = "="

// recorded passes a method's outcome through Host.Observe. result is nil if it returns nothing.
func recorded(what string, result *types.Type, run RawFunc) RawFunc {
	return func(call Call, args []value.Value) (v value.Value, err error) {
		ran := false
		text := call.Host().Observe(what, func() string {
			ran = true
			v, err = run(call, args)
			return outcomeText(result, v, err)
		})
		if ran {
			return v, err
		}
		return parseOutcome(call, result, text)
	}
}

func outcomeText(result *types.Type, v value.Value, err error) string {
	if fault, ok := errors.AsType[*value.Fault](err); ok {
		return fault.Kind + ":" + fault.Message
	}
	switch {
	case err != nil:
		return value.PluginException + ":" + err.Error()
	case result == nil:
		return resultMark
	}
	return string(value.AppendText([]byte(resultMark), result, v))
}

func parseOutcome(call Call, result *types.Type, text string) (value.Value, error) {
	text, succeeded := strings.CutPrefix(text, resultMark)
	switch {
	case !succeeded:
		kind, message, _ := strings.Cut(text, ":")
		return value.Value{}, &value.Fault{Kind: kind, Message: message}
	case result == nil:
		return value.Value{}, nil
	}
	parser := value.Parser{Lookup: call.env.LookupType}
	return parser.Parse(result, text)
}
