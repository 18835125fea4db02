package value

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
)

func TestLayout(t *testing.T) {
	const word = unsafe.Sizeof(uintptr(0))
	assert.Equal(t, unsafe.Sizeof(""), unsafe.Sizeof(Value{}))
	assert.Equal(t, word, unsafe.Offsetof(Value{}.N))
	assert.Equal(t, unsafe.Sizeof(Value{}), unsafe.Sizeof(Record{}))
	assert.Equal(t, []uintptr{0, 0, 0, 0}, []uintptr{
		unsafe.Offsetof(Record{}.typ), unsafe.Offsetof(Sequence{}.typ), unsafe.Offsetof(Dictionary{}.typ), unsafe.Offsetof(box{}.typ),
	})
	assert.Equal(t, []uintptr{word, 2 * word, 3 * word}, []uintptr{
		unsafe.Offsetof(Sequence{}.Data), unsafe.Offsetof(Sequence{}.Len), unsafe.Offsetof(Sequence{}.Cap),
	})
}

func TestPredeclaredFieldPositions(t *testing.T) {
	assert.Equal(t, []int{channelNamed, channelName, channelContext, exceptionTrace}, []int{
		types.Channel.FieldIndex("named"), types.Channel.FieldIndex("name"), types.Channel.FieldIndex("context"),
		types.Exception.FieldIndex("stackTrace"),
	})
	at := types.StackTraceElement.FieldIndex
	assert.Equal(t, []int{traceType, traceAction, traceFilename, traceLine},
		[]int{at("typeName"), at("actionName"), at("filename"), at("lineNumber")})
}

func TestDefault(t *testing.T) {
	w := newWorld(t)
	for name, want := range map[string]string{
		"boolean": "false", "decimal": "0", "string": `""`, "any": "any()", "optional<float>": "optional()",
		"location": "(0,0,0,0)", "context": `context(0,"",false)`, "action<>": "new action<>", "listener": "listener",
		"chunk": "chunk", "stream<float>": "stream", "Order": `Order(Tick("",0,0),[],{})`,
		"com.apama.Channel": `com.apama.Channel(context(0,"",false))`,
	} {
		assert.Equal(t, want, text(w.typ(name), Default(w.typ(name), 0)))
	}
	assert.InDelta(t, 7.5, Default(w.typ("Order"), 7.5).Record().Field(0).Record().Time(), 0)
}

func TestFromConstant(t *testing.T) {
	assert.True(t, FromConstant(types.Boolean, true).Bool())
	assert.Equal(t, Int(-3), FromConstant(types.Integer, int64(-3)))
	assert.Equal(t, Float(2.5), FromConstant(types.Float, 2.5))
	assert.Equal(t, "2.50", FromConstant(types.String, "2.50").Str())
	assert.Equal(t, "2.5", text(types.Decimal, FromConstant(types.Decimal, "2.50")))
}

func TestConcat(t *testing.T) {
	joined, err := Concat("a", "b")
	require.NoError(t, err)
	assert.Equal(t, "ab", joined)

	untouched := make([]byte, MaxBytes/2+1)
	half := unsafe.String(&untouched[0], len(untouched))
	_, err = Concat(half, half)
	requireFault(t, MemoryAllocationException, err)
}
