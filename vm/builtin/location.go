package builtin

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

var locationMethods = methods{
	"new": pure(func(args []value.Value) value.Value {
		return rectangleOf(args[1:]).location()
	}),
	"expand": pure(func(args []value.Value) value.Value {
		r, d := rectangleOf(args[0].Record().Fields()), args[1].Float()
		return rectangle{r.x1 - d, r.y1 - d, r.x2 + d, r.y2 + d}.ordered().location()
	}),
	"inside": pure(func(args []value.Value) value.Value {
		r, outer := rectangleOf(args[0].Record().Fields()), rectangleOf(args[1].Record().Fields())
		return value.Bool(r.x1 >= outer.x1 && r.y1 >= outer.y1 && r.x2 <= outer.x2 && r.y2 <= outer.y2)
	}),
}

type rectangle struct{ x1, y1, x2, y2 float64 }

// rectangleOf reads two opposite corners, which can be in any order.
func rectangleOf(v []value.Value) rectangle {
	return rectangle{v[0].Float(), v[1].Float(), v[2].Float(), v[3].Float()}.ordered()
}

func (r rectangle) ordered() rectangle {
	if r.x1 > r.x2 {
		r.x1, r.x2 = r.x2, r.x1
	}
	if r.y1 > r.y2 {
		r.y1, r.y2 = r.y2, r.y1
	}
	return r
}

func (r rectangle) location() value.Value {
	return newRecord(types.Location, value.Float(r.x1), value.Float(r.y1), value.Float(r.x2), value.Float(r.y2))
}
