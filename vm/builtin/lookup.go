package builtin

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Lookup returns the implementation of a built-in method or constructor.
func Lookup(def *types.Action) Func { return implementations[def.Row][def.Owner.Kind] }

// methods holds implementations under the names of types.MethodRows.
type methods map[string]Func

const kindCount = types.KindMonitor + 1

var implementations = link()

// link finds the implementation of each row for each kind: the kind's own, or else the one that all kinds share.
func link() [][kindCount]Func {
	own := [kindCount]methods{
		types.KindBoolean:           booleanMethods,
		types.KindInteger:           integerMethods,
		types.KindFloat:             floatMethods,
		types.KindDecimal:           decimalMethods,
		types.KindString:            stringMethods,
		types.KindAny:               anyMethods,
		types.KindOptional:          optionalMethods,
		types.KindListener:          handleMethods,
		types.KindStream:            handleMethods,
		types.KindContext:           contextMethods,
		types.KindChunk:             chunkMethods,
		types.KindAction:            actionMethods,
		types.KindSequence:          sequenceMethods,
		types.KindDictionary:        dictionaryMethods,
		types.KindEvent:             eventMethods,
		types.KindLocation:          locationMethods,
		types.KindChannel:           channelMethods,
		types.KindException:         exceptionMethods,
		types.KindStackTraceElement: frameMethods,
		types.KindMonitor:           monitorMethods,
	}
	rows := types.MethodRows()
	table := make([][kindCount]Func, len(rows))
	for i, row := range rows {
		for _, kind := range row.Kinds {
			f, ok := own[kind][row.Name]
			if !ok {
				f = sharedMethods[row.Name]
			}
			table[i][kind] = f
		}
	}
	return table
}

// query makes a method of a function of the receiver alone.
func query(f func(receiver value.Value) value.Value) Func {
	return func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) { return f(args[0]), nil }
}

// pure makes a method of a function of the receiver and the arguments that cannot fail.
func pure(f func(args []value.Value) value.Value) Func {
	return func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) { return f(args), nil }
}

// receiver implements the methods that return what they are called on.
func receiver(_ Env, _ *types.Action, args []value.Value) (value.Value, error) { return args[0], nil }

func intValue(i int) value.Value { return value.Int(int64(i)) }

// throw is the result of a method that fails.
func throw(kind, format string, args ...any) (value.Value, error) {
	return value.Value{}, value.Throw(kind, format, args...)
}
