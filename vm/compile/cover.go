package compile

import (
	"sync/atomic"

	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/builtin"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// Cover returns the flag to raise when the statement at a position starts, or nil to leave it unmarked.
type Cover func(source *diag.Source, at diag.Pos) *atomic.Bool

// mark raises a statement's flag through an ordinary native call, so that the machine knows nothing of coverage.
func (f *function) mark(s ir.Stmt) {
	if _, isBlock := s.(*ir.Block); f.cover == nil || isBlock || f.fn.Name == bytecode.StartupName {
		return
	}
	ran := f.cover(f.unit.Source, s.Position())
	if ran == nil {
		return
	}
	raise := builtin.Func(func(builtin.Env, *types.Action, []value.Value) (value.Value, error) {
		ran.Store(true)
		return value.Value{}, nil
	})
	def := &types.Action{Name: "::cover::", Origin: types.External, Static: true, Type: types.ActionOf(nil, nil), Code: raise}
	unused := f.reserve(1)
	f.emit(bytecode.CallNative, unused.offset(), unused.offset(), shortIndex(f, &f.fn.Natives, nil, bytecode.NativeOf(def)))
	f.top = unused
}
