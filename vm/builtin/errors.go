package builtin

import (
	"fmt"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// BadIndex is the error of using position i of a sequence that lacks it.
func BadIndex(i int64, size int) error {
	return value.Throw(value.IndexOutOfBoundsException, "index %d is out of range for a sequence of size %d", i, size)
}

// MissingKey is the error of using a key that d lacks.
func MissingKey(d *value.Dictionary, key value.Value) error {
	text := value.AppendText(nil, d.Type().Key, key)
	return value.Throw(value.IndexOutOfBoundsException, "key %s is not in the dictionary", excerpt(string(text)))
}

// BadCast is the error of casting an any to a type that it does not hold. held is nil if the any is empty.
func BadCast(held, wanted *types.Type) error {
	if held == nil {
		return value.Throw(value.CastException, "cannot cast an empty any to %s", wanted)
	}
	return value.Throw(value.CastException, "cannot cast an any that holds %s to %s", held, wanted)
}

// excerpt shortens a program's text for use in a message.
func excerpt(text string) string {
	start := fmt.Sprintf("%.100s", text)
	if len(start) < len(text) {
		return start + "..."
	}
	return start
}
