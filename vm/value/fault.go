package value

import "fmt"

// Fault is an error that a running program sees as an Exception, and can catch.
type Fault struct {
	Kind    string // what Exception.getType returns
	Message string
}

// The kinds of Fault that the language raises.
const (
	ArithmeticException       = "ArithmeticException"
	CastException             = "CastException"
	DefaultContextException   = "DefaultContextException"
	IllegalArgumentException  = "IllegalArgumentException"
	IllegalStateException     = "IllegalStateException"
	IndexOutOfBoundsException = "IndexOutOfBoundsException"
	MemoryAllocationException = "MemoryAllocationException"
	NullPointerException      = "NullPointerException"
	OtherInternalException    = "OtherInternalException"
	ParseException            = "ParseException"
	PluginException           = "PluginException"
	StackOverflowException    = "StackOverflowException"
	UnmatchedTypeException    = "UnmatchedTypeException"
)

// Throw returns a Fault.
func Throw(kind, format string, args ...any) error {
	return &Fault{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

func (f *Fault) Error() string { return f.Message }
