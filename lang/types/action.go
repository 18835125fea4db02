package types

// Origin says what implements an action.
type Origin uint8

// The origins of an action.
const (
	Written  Origin = iota // in EPL
	BuiltIn                // by the language
	External               // by a plug-in
)

// Action describes an action, a built-in method or a plug-in's method.
type Action struct {
	Name   string
	Origin Origin
	Owner  *Type // the type it is called on, with its type arguments filled in; nil for a plug-in's method
	// Static actions take no receiver. Neither do a monitor's actions, which use the running instance.
	Static         bool
	SideEffectFree bool
	Type           *Type // the action type, which gives the parameters and the result
	ParamNames     []string

	// Row numbers a built-in method's entry in the method table, which all its instantiations share.
	Row int
	// Code is set once, by the compiler or by the plug-in's registration, and is opaque here.
	Code any
}

// HasReceiver reports whether a call passes a value of type Owner.
func (a *Action) HasReceiver() bool {
	return !a.Static && a.Owner != nil && a.Owner.Kind != KindMonitor
}

// Plugin lists the methods of a plug-in that programs can import. They are all static.
type Plugin struct {
	Name    string
	Methods []*Action
}
