package bytecode

import (
	"fmt"
	"strings"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Disassemble lists every function of the unit.
func (u *Unit) Disassemble() string {
	listings := make([]string, len(u.Funcs))
	for i, fn := range u.Funcs {
		listings[i] = fn.Disassemble()
	}
	return strings.Join(listings, "\n")
}

// FullName returns the function's name with its owner's.
func (fn *Func) FullName() string { return fn.Owner.Name + "." + fn.Name }

// Disassemble lists the function: for each instruction its position, its source line and its operands.
func (fn *Func) Disassemble() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s (%s:%d, %d registers)\n", fn.FullName(), fn.File, fn.Line, fn.FrameSize/SlotSize)
	for pc := range fn.Code {
		var operands []string
		for letter, n := range fn.Code[pc].operands {
			operands = append(operands, fn.operandText(pc, letter, n))
		}
		line := fmt.Sprintf("%6d  %-6s %-17s %s", pc, fmt.Sprintf("[%d]", fn.Lines[pc]), fn.Code[pc].Op, strings.Join(operands, ", "))
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	for _, h := range fn.Handlers {
		fmt.Fprintf(&b, "        catch %d to %d in r%d -> %d\n", h.Start, h.End-1, h.Register/SlotSize, h.Target)
	}
	return b.String()
}

// operands yields each operand with its letter from the format. A register comes as its number.
func (in *Instr) operands(yield func(letter byte, n int) bool) {
	for i, letter := range []byte(formats[in.Op].operands) {
		n := int([...]uint16{in.A, in.B, in.C}[i])
		switch letter {
		case '-':
			continue
		case '#', 'J', 'k':
			n = int(in.Wide())
		case 'i', 'j':
			n = int(int16(n))
		case 'w', 'p', 'v', 'W', 'P', 'r', 'B', 'f':
			n /= SlotSize
		}
		if !yield(letter, n) {
			return
		}
	}
}

func (fn *Func) operandText(pc int, letter byte, n int) string {
	switch letter {
	case 'i', '#':
		if fn.Code[pc].Op == LoadHigh {
			return fmt.Sprintf("0x%08x", uint32(n))
		}
		return fmt.Sprint(n)
	case 'f':
		return fmt.Sprintf(".%d", n-1)
	case 'j', 'J':
		return fmt.Sprintf("-> %d", pc+n)
	case 'k':
		return string(value.AppendText(nil, fn.ConstTypes[n], fn.Consts[n]))
	case 't', 'g':
		return fn.Types[n].Name
	case 'c':
		return fn.Callees[n].FullName()
	case 'n':
		return actionName(fn.Natives[n].Def)
	case 'd':
		return actionName(fn.Actions[n])
	case 'x':
		return fmt.Sprint(fn.Texts[n])
	case 's':
		return fn.Senders[n].Word + " " + fn.Senders[n].Value.Name
	case 'l':
		return fn.Listeners[n].Body.Name
	case 'q':
		if body := fn.Consumers[n].Body; body != nil {
			return body.Func.Name
		}
		return "query"
	}
	return fmt.Sprintf("r%d", n)
}

func actionName(a *types.Action) string {
	if a.Owner == nil {
		return a.Name
	}
	return a.Owner.Name + "." + a.Name
}
