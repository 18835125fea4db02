package compile

import (
	"math"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// maxHoisted bounds the work of entering a loop.
const maxHoisted = 16

// constant identifies a constant by its bits, which keeps 0.0 and -0.0 apart.
type constant struct {
	typ  *types.Type
	bits uint64
	text string
}

func constantOf(e *ir.Const) (constant, value.Value) {
	v := value.FromConstant(e.Type, e.Value)
	if e.Type == types.String {
		return constant{typ: e.Type, text: v.Str()}, v
	}
	return constant{typ: e.Type, bits: v.N}, v
}

func (f *function) loadConst(e *ir.Const, dst reg) {
	key, v := constantOf(e)
	op := bytecode.LoadConst
	if e.Type != types.String {
		op = bytecode.LoadWord
		if n := v.Int(); n == int64(int32(n)) {
			f.emitWide(bytecode.LoadInt, dst, int32(n))
			return
		}
		if uint32(v.N) == 0 {
			f.emitWide(bytecode.LoadHigh, dst, int32(v.N>>32))
			return
		}
	}
	i := index(f, &f.fn.Consts, key, v)
	if i == len(f.fn.ConstTypes) {
		f.fn.ConstTypes = append(f.fn.ConstTypes, e.Type)
	}
	f.emitWide(op, dst, int32(i))
}

// immediate returns e as a 16-bit operand, if it is an integer constant that fits with either sign.
func (f *function) immediate(e ir.Expr) (int16, bool) {
	if c, ok := e.(*ir.Const); ok && f.optimise {
		if n, ok := c.Value.(int64); ok && n > math.MinInt16 && n <= math.MaxInt16 {
			return int16(n), true
		}
	}
	return 0, false
}

// hoistConstants loads the constants that a loop would otherwise load on every pass.
func (f *function) hoistConstants(loop ir.Stmt) {
	f.hoisted = map[constant]reg{}
	hoist := func(e ir.Expr) {
		c, ok := e.(*ir.Const)
		if !ok || c.Type == types.String || len(f.hoisted) == maxHoisted || f.top > bytecode.MaxSlots/2 {
			return
		}
		key, _ := constantOf(c)
		if _, done := f.hoisted[key]; !done {
			f.hoisted[key] = f.push(c)
		}
	}
	ir.Inspect(loop, func(n ir.Node) bool {
		switch n := n.(type) {
		case *ir.Listen, *ir.From, *ir.Query:
			return false
		case *ir.While:
			// In a register, the bound lets the step and the test fuse.
			if test, ok := n.Cond.(*ir.Binary); ok && (test.Op == ast.Lt || test.Op == ast.Le) {
				hoist(test.Y)
			}
		case *ir.Binary:
			if _, _, ok := f.withImmediate(n); !ok {
				hoist(n.X)
				hoist(n.Y)
			}
		case *ir.Construct:
			for _, field := range n.Fields {
				hoist(field)
			}
		case *ir.Index:
			hoist(n.Key)
		case *ir.Assign:
			if _, local := n.Target.(*ir.LocalRef); !local {
				hoist(n.Value)
			}
		case *ir.Call:
			if isBuiltIn(n.Action, types.KindSequence, "append") {
				hoist(n.Args[0])
			}
		}
		return true
	})
}

// inRegister returns the register that already holds e, if it is a local or a hoisted constant.
func (f *function) inRegister(e ir.Expr) (r reg, ok bool) {
	switch e := f.resolve(e).(type) {
	case *ir.LocalRef:
		return f.registers[e.Local], true
	case *ir.Const:
		if f.hoisted != nil {
			key, _ := constantOf(e)
			r, ok = f.hoisted[key]
		}
	}
	return r, ok
}
