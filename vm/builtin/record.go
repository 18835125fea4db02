package builtin

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

var eventMethods = methods{
	"getName": func(_ Env, def *types.Action, _ []value.Value) (value.Value, error) {
		return value.String(def.Owner.Name), nil
	},
	"getFieldNames": func(_ Env, def *types.Action, _ []value.Value) (value.Value, error) {
		return fieldNames(def.Owner.Fields), nil
	},
	"getFieldTypes": func(_ Env, def *types.Action, _ []value.Value) (value.Value, error) {
		return fieldTypes(def.Owner.Fields), nil
	},
	"getFieldValues": func(env Env, def *types.Action, args []value.Value) (value.Value, error) {
		return fieldTexts(env, def.Owner.Fields, args[0].Record().Fields())
	},
	"getTime":    query(func(e value.Value) value.Value { return value.Float(e.Record().Time()) }),
	"isExternal": query(func(e value.Value) value.Value { return value.Bool(e.Record().External()) }),
}

// The positions of the hidden fields.
const (
	channelNamed, channelContext                    = 0, 2
	exceptionMessage, exceptionType, exceptionTrace = 0, 1, 2
	frameType, frameAction, frameFile, frameLine    = 0, 1, 2, 3
)

var channelMethods = methods{
	"newNamed": pure(func(args []value.Value) value.Value {
		return newRecord(types.Channel, value.Bool(true), args[1], value.Value{})
	}),
	"newOfContext": pure(func(args []value.Value) value.Value {
		return newRecord(types.Channel, value.Bool(false), value.String(""), args[1].Context().Value())
	}),
	"empty": query(func(c value.Value) value.Value {
		return value.Bool(!c.Record().Field(channelNamed).Bool() && c.Record().Field(channelContext).Context() == nil)
	}),
}

var exceptionMethods = methods{
	"new": pure(func(args []value.Value) value.Value {
		trace := value.NewSequence(types.Exception.Fields[exceptionTrace].Type)
		return newRecord(types.Exception, args[1], args[2], trace.Value())
	}),
	"getMessage": getter(exceptionMessage),
	"getType":    getter(exceptionType),
	"getStackTrace": func(_ Env, def *types.Action, args []value.Value) (value.Value, error) {
		trace := value.NewSequence(def.Type.Result)
		return trace.Value(), trace.AppendAll(args[0].Record().Field(exceptionTrace).Sequence())
	},
	"toStringWithStackTrace": exceptionReport,
}

var frameMethods = methods{
	"getTypeName":   getter(frameType),
	"getActionName": getter(frameAction),
	"getFilename":   getter(frameFile),
	"getLineNumber": getter(frameLine),
}

func newRecord(t *types.Type, fields ...value.Value) value.Value {
	r := value.NewRecord(t)
	copy(r.Fields(), fields)
	return r.Value()
}

func getter(field int) Func {
	return func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return *args[0].Record().Field(field), nil
	}
}

// stringsOf makes a sequence<string> with one element for each item.
func stringsOf[T any](items []T, text func(T) string) value.Value {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return value.SequenceOfStrings(texts)
}

func fieldNames(fields []types.Field) value.Value {
	return stringsOf(fields, func(f types.Field) string { return f.Name })
}

func fieldTypes(fields []types.Field) value.Value {
	return stringsOf(fields, func(f types.Field) string { return f.Type.Name })
}

func fieldTexts(env Env, fields []types.Field, values []value.Value) (value.Value, error) {
	texts := make([]string, len(fields))
	for i, f := range fields {
		text, err := env.Scratch().text(f.Type, values[i])
		if err != nil {
			return value.Value{}, err
		}
		texts[i] = text.Str()
	}
	return value.SequenceOfStrings(texts), nil
}

// exceptionReport follows the layout of an uncaught exception in the log.
func exceptionReport(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
	e := args[0].Record()
	var out boundedText
	out.add(e.Field(exceptionType).Str())
	out.add(" - ")
	out.add(e.Field(exceptionMessage).Str())
	trace := e.Field(exceptionTrace).Sequence()
	for i := range trace.Len {
		out.add("\n\t" + value.ToString(types.StackTraceElement, trace.Get(i)))
	}
	return out.result()
}
