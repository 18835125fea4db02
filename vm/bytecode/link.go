package bytecode

import (
	"unsafe"

	"github.com/weir-epl/weir/vm/value"
)

// Link makes the unit ready to run, by giving each instruction the address of its table entry. Finding a callee
// through the tables took four dependent loads, and half as long again on a recursive benchmark.
func (u *Unit) Link() {
	for _, fn := range u.Funcs {
		header := Instr{Ref: unsafe.Pointer(fn)}
		header.SetWide(int32(fn.FrameSize))
		code := append(append(make([]Instr, 0, 1+len(fn.Code)), header), fn.Code...)
		fn.Header, fn.Code = &code[0], code[1:]
	}
	for _, fn := range u.Funcs {
		for pc := range fn.Code {
			in := &fn.Code[pc]
			for letter, n := range in.operands {
				if ref := fn.reference(letter, n); ref != nil {
					in.Ref = ref
				}
			}
		}
	}
}

func (fn *Func) reference(letter byte, n int) unsafe.Pointer {
	switch letter {
	case 'k':
		return unsafe.Pointer(&fn.Consts[n])
	case 't':
		return unsafe.Pointer(fn.Types[n])
	case 'g':
		return value.Wrap(fn.Types[n], value.Value{}).P
	case 'c':
		return unsafe.Pointer(fn.Callees[n].Header)
	case 'n':
		return unsafe.Pointer(&fn.Natives[n])
	case 'd':
		return unsafe.Pointer(fn.Actions[n])
	case 'x':
		return unsafe.Pointer(&fn.Texts[n])
	case 's':
		return unsafe.Pointer(fn.Senders[n])
	case 'l':
		return unsafe.Pointer(fn.Listeners[n])
	case 'q':
		return unsafe.Pointer(fn.Consumers[n])
	}
	return nil
}
