package types

// The types that have a word of their own.
var (
	Boolean  = newType(KindBoolean, "boolean")
	Integer  = newType(KindInteger, "integer")
	Float    = newType(KindFloat, "float")
	Decimal  = newType(KindDecimal, "decimal")
	String   = newType(KindString, "string")
	Any      = newType(KindAny, "any")
	Listener = newType(KindListener, "listener")
	Context  = newType(KindContext, "context")
	Chunk    = newType(KindChunk, "chunk")
	Location = newType(KindLocation, "location",
		Field{Name: "x1", Type: Float}, Field{Name: "y1", Type: Float},
		Field{Name: "x2", Type: Float}, Field{Name: "y2", Type: Float})
)

// The types that are always loaded, but named like events. Programs cannot name their fields.
var (
	// Channel holds a name when its first field is true, and otherwise a context.
	Channel = newType(KindChannel, "com.apama.Channel",
		Field{Name: "named", Type: Boolean}, Field{Name: "name", Type: String}, Field{Name: "context", Type: Context})
	StackTraceElement = newType(KindStackTraceElement, "com.apama.exceptions.StackTraceElement",
		Field{Name: "typeName", Type: String}, Field{Name: "actionName", Type: String},
		Field{Name: "filename", Type: String}, Field{Name: "lineNumber", Type: Integer})
	Exception = newType(KindException, "com.apama.exceptions.Exception",
		Field{Name: "message", Type: String}, Field{Name: "type", Type: String},
		Field{Name: "stackTrace", Type: SequenceOf(StackTraceElement)})
)

// MonitorStatics is what the word "monitor" names in monitor.subscribe(...). It has no values.
var MonitorStatics = newType(KindMonitor, "monitor")

// The text of the constants that say why an instance ended.
const (
	DieCalled   = "DIE_CALLED"
	EPLDeleted  = "EPL_DELETED"
	NoListeners = "NO_LISTENERS"
)

// AllPredeclared lists the types that exist before any injection.
func AllPredeclared() []*Type {
	return []*Type{
		Boolean, Integer, Float, Decimal, String, Any, Listener, Context, Chunk, Location,
		Channel, StackTraceElement, Exception,
	}
}

// Predeclared returns the predeclared type with this full name, or nil.
func Predeclared(name string) *Type {
	for _, t := range AllPredeclared() {
		if t.Name == name {
			return t
		}
	}
	return nil
}
