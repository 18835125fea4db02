package vm

import (
	"errors"
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// ErrDie ends a run that reached a die statement.
var ErrDie = errors.New("die")

var (
	errStackOverflow = value.Throw(value.StackOverflowException, "Stack overflow")
	errDivideByZero  = value.Throw(value.ArithmeticException, "Integer divide by zero")
	errEmptyAction   = value.Throw(value.NullPointerException, "the action variable is empty: assign it before calling it")
)

// maxTrace is how many frames an exception records, innermost first.
const maxTrace = 256

// Exception is an EPL exception on its way up the stack.
type Exception struct {
	Record *value.Record // of types.Exception
}

// The fields of types.Exception and types.StackTraceElement.
const (
	messageField, kindField, traceField           = 0, 1, 2
	ownerField, actionField, fileField, lineField = 0, 1, 2, 3
)

// Kind returns what getType returns.
func (e *Exception) Kind() string { return e.Record.Field(kindField).Str() }

// Message returns what getMessage returns.
func (e *Exception) Message() string { return e.Record.Field(messageField).Str() }

func (e *Exception) Error() string { return e.Kind() + " - " + e.Message() }

// TraceElement is a frame of an exception's stack trace.
type TraceElement struct {
	Owner, Action, File string
	Line                int
}

// Trace returns the stack at the first throw, innermost frame first.
func (e *Exception) Trace() []TraceElement {
	frames := e.Record.Field(traceField).Sequence()
	trace := make([]TraceElement, frames.Len)
	for i := range trace {
		f := frames.Get(i).Record().Fields()
		trace[i] = TraceElement{f[ownerField].Str(), f[actionField].Str(), f[fileField].Str(), int(f[lineField].Int())}
	}
	return trace
}

// AsException returns err as an exception, or nil if it is not one that a program can see. A fault that arose
// outside any run is placed at the given frame.
func AsException(err error, at Frame) *Exception {
	e := asException(err)
	if e != nil {
		e.record(func(yield func(Frame) bool) { _ = at.Func != nil && yield(at) })
	}
	return e
}

func asException(err error) *Exception {
	if e, ok := errors.AsType[*Exception](err); ok {
		return e
	}
	fault, ok := errors.AsType[*value.Fault](err)
	if !ok {
		return nil
	}
	r := value.Default(types.Exception, 0).Record()
	*r.Field(messageField), *r.Field(kindField) = value.String(fault.Message), value.String(fault.Kind)
	return &Exception{r}
}

// record fills in the stack trace, unless an earlier throw has.
func (e *Exception) record(stack func(yield func(Frame) bool)) {
	trace := e.Record.Field(traceField).Sequence()
	if trace.Len > 0 {
		return
	}
	for at := range stack {
		r := value.NewRecord(types.StackTraceElement)
		f, fn := r.Fields(), at.Func
		f[ownerField], f[actionField] = value.String(fn.Owner.Name), value.String(fn.Name)
		f[fileField], f[lineField] = value.String(fn.File), value.Int(int64(at.Line))
		if trace.Append(r.Value()) != nil || trace.Len == maxTrace {
			return
		}
	}
}

// raise continues at the handler that catches err, or ends the run with it.
func (m *Machine) raise(pc *bytecode.Instr, fp unsafe.Pointer, err error) (*bytecode.Instr, unsafe.Pointer) {
	if e := asException(err); e != nil {
		m.park(pc, fp)
		e.record(m.Stack)
		for ; function(fp) != nil; pc, fp = caller(fp) {
			fn := function(fp)
			at := position(fn, pc)
			for _, h := range fn.Handlers {
				if at >= h.Start && at < h.End {
					*slot(fp, h.Register) = e.Record.Value()
					return &fn.Code[h.Target], fp
				}
			}
		}
		err = e
	}
	m.err = err
	return &entryCode[1], fp
}
