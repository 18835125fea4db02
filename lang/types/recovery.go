package types

import "slices"

// The actions that run when a correlator recovers.
const (
	BeginRecovery    = "onBeginRecovery"
	ConcludeRecovery = "onConcludeRecovery"
)

// Recovers reports whether the type has one of the recovery actions.
func (t *Type) Recovers() bool {
	return slices.ContainsFunc(t.Actions, func(a *Action) bool { return a.Name == BeginRecovery || a.Name == ConcludeRecovery })
}
