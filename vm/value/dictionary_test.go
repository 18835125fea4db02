package value

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
)

func TestDictionaryAgreesWithASortedList(t *testing.T) {
	g := newGenerator(t)
	// Each format spells keys that rise with a number.
	for name, format := range map[string]string{
		"integer": "%d", "string": `"%04d"`, "float": "%d.5", "decimal": "%d.50", "Tick": `Tick("a",1,%d)`,
		"any": "any(sequence<integer>,[1,%d])",
	} {
		keys := make([]Value, 300)
		for i := range keys {
			_, keys[i] = g.value(name, fmt.Sprintf(format, i))
		}
		d := NewDictionary(types.DictionaryOf(g.typ(name), types.Integer))
		model := make([]int64, len(keys)) // 0 for an absent key
		for step := range 24_000 {
			putShare := [...]int{90, 50, 10, 60, 1, 0}[step/1000%6]
			i := g.IntN(len(keys))
			if step >= 18_000 {
				i %= 12
			}
			found, err := d.Find(keys[i])
			require.NoError(t, err)
			require.True(t, found == nil && model[i] == 0 || found != nil && found.Int() == model[i], "%s, step %d", name, step)
			if g.IntN(100) < putShare {
				model[i] = int64(step + 1)
				require.NoError(t, d.Put(keys[i], Int(model[i])))
			} else {
				removed, err := d.Remove(keys[i])
				require.NoError(t, err)
				require.Equal(t, model[i] != 0, removed)
				model[i] = 0
			}
			switch g.IntN(300) {
			case 0:
				d = Clone(d.typ, d.Value()).Dictionary()
			case 1, 2, 3:
				requireEntries(t, d, keys, model)
			}
		}
	}
}

func requireEntries(t *testing.T, d *Dictionary, keys []Value, model []int64) {
	t.Helper()
	var wantKeys, wantValues, yielded []Value
	for i, n := range model {
		if n != 0 {
			wantKeys, wantValues = append(wantKeys, keys[i]), append(wantValues, Int(n))
		}
	}
	for _, v := range d.All() {
		yielded = append(yielded, v)
	}
	require.Len(t, wantKeys, d.Len())
	require.True(t, slices.Equal(wantValues, yielded))
	require.Equal(t, text(d.Keys().typ, sequence(d.typ.Key, wantKeys...)), text(d.Keys().typ, d.Keys().Value()))
	require.Equal(t, text(d.Values().typ, sequence(types.Integer, wantValues...)), text(d.Values().typ, d.Values().Value()))
}

func numbered(tb testing.TB, n int) *Dictionary {
	d := NewDictionary(types.DictionaryOf(types.Integer, types.Integer))
	for i := range int64(n) {
		require.NoError(tb, d.Put(Int(i), Int(i)))
	}
	return d
}

func TestDictionaryGivesMemoryBack(t *testing.T) {
	d := numbered(t, 50_000)
	d.Keys()
	for i := range int64(49_900) {
		_, err := d.Remove(Int(i))
		require.NoError(t, err)
	}
	assert.Less(t, cap(d.entries)+len(d.index)+cap(d.ledger.order), 3000)
	d.Clear()
	assert.Zero(t, d.Len()+cap(d.entries)+len(d.index))
}

func TestEqualNumbersAreOneKey(t *testing.T) {
	w := newWorld(t)
	for _, padding := range []string{"", ",2:0,3:0,4:0,5:0,6:0,7:0,8:0,9:0,10:0"} {
		for _, key := range []string{"float", "decimal"} {
			typ, v := w.value("dictionary<"+key+",integer>", "{0:1,1:2"+padding+"}")
			_, again := w.value("dictionary<"+key+",integer>", "{-0.0:3,1.000:4}")
			for k, item := range again.Dictionary().All() {
				require.NoError(t, v.Dictionary().Put(k, item))
			}
			assert.Equal(t, "{0:3,1:4"+padding+"}", text(typ, v))
		}
	}
}

func TestNaNIsNeverAKey(t *testing.T) {
	w := newWorld(t)
	for name, in := range map[string]string{
		"float": "NaN", "decimal": "NaN", "Tick": `Tick("",NaN,1)`, "any": "any(sequence<float>,[1,NaN])",
	} {
		typ, key := w.value(name, in)
		d := NewDictionary(types.DictionaryOf(typ, types.Integer))
		requireFault(t, ArithmeticException, d.Put(key, Int(1)))
		_, err := d.Find(key)
		requireFault(t, ArithmeticException, err)
		_, err = d.Remove(key)
		requireFault(t, ArithmeticException, err)
	}
}

func TestKeysAreCopiedInAndOut(t *testing.T) {
	typ, key := newWorld(t).value("sequence<integer>", "[1]")
	d := NewDictionary(types.DictionaryOf(typ, types.Integer))
	require.NoError(t, d.Put(key, Int(5)))
	key.Sequence().Clear()
	d.Keys().Get(0).Sequence().Clear()
	assert.Equal(t, "{[1]:5}", text(d.typ, d.Value()))
}

func TestDictionaryAllocations(t *testing.T) {
	w := newWorld(t)
	for name, in := range map[string]string{
		"Order": `Order(Tick("a",1,2),[Tick("b",1,2)],{"x":1})`, "any": `any(sequence<string>,["a"])`,
	} {
		typ, key := w.value(name, in)
		d := NewDictionary(types.DictionaryOf(typ, types.Integer))
		require.NoError(t, d.Put(key, Int(1)))
		var found *Value
		assert.Zero(t, testing.AllocsPerRun(10, func() { found, _ = d.Find(key) }), name)
		assert.NotNil(t, found)
	}
	typ := w.typ("dictionary<string,integer>")
	assert.LessOrEqual(t, testing.AllocsPerRun(10, func() {
		d := NewDictionary(typ)
		for _, key := range [...]string{"c", "a", "d", "b"} {
			_ = d.Put(String(key), Int(1))
		}
	}), 2.0)
}

func TestCopiesCanBeReadInParallel(t *testing.T) {
	d := numbered(t, 100)
	copied := Clone(d.typ, d.Value())
	want := text(d.typ, d.Value())
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() { assert.Equal(t, want, text(d.typ, Clone(d.typ, copied))) })
	}
	readers.Wait()
}
