package value

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
)

func BenchmarkEvent(b *testing.B) {
	for _, c := range []struct{ name, line string }{
		{"flat", `Tick("SYM123",101.25,300)`},
		{"nested", `Order(Tick("SYM123",101.25,300),[Tick("A",1.5,1),Tick("B",2.5,2)],{"fee":.25,"tax":1})`},
		{"any", `Box(any(dictionary<string,any>,{"a":any(float,1.5),"b":any(string,"x")}))`},
	} {
		w, line := newWorld(b), []byte(c.line)
		r, err := w.ParseEvent(line)
		require.NoError(b, err)
		out := make([]byte, 0, 256)
		measure(b, c.name+"/parse", func(int) { _, _ = w.ParseEvent(line) })
		measure(b, c.name+"/print", func(int) { AppendText(out, r.typ, r.Value()) })
		measure(b, c.name+"/clone", func(int) { _, _ = CloneEvent(r) })
		measure(b, c.name+"/equal", func(int) { _, _ = Equal(r.typ, r.Value(), r.Value()) })
		measure(b, c.name+"/hash", func(int) { _, _ = Hash(r.typ, r.Value()) })
	}
}

func measure(b *testing.B, name string, step func(i int)) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for i := range b.N {
			step(i)
		}
	})
}

// BenchmarkDictionary puts each operation beside the same one on a Go map. Keys are visited in random order.
func BenchmarkDictionary(b *testing.B) {
	for _, n := range []int{4, 1 << 10, 1 << 18} {
		words, wordMap := numbered(b, n), map[uint64]Value{}
		texts, textMap := NewDictionary(types.DictionaryOf(types.String, types.Integer)), map[string]Value{}
		names := make([]string, n)
		for i := range names {
			names[i] = fmt.Sprint("SYM", i)
			wordMap[uint64(i)], textMap[names[i]] = Int(1), Int(1)
			require.NoError(b, texts.Put(String(names[i]), Int(1)))
		}
		visits := rand.New(rand.NewPCG(1, 2)).Perm(max(n, 1<<16))
		key := func(i int) uint64 { return uint64(visits[i&(len(visits)-1)] & (n - 1)) }
		var sum uint64
		beside := func(name string, dictionary, goMap func(int)) {
			measure(b, fmt.Sprintf("%d/%s/dictionary", n, name), dictionary)
			measure(b, fmt.Sprintf("%d/%s/map", n, name), goMap)
		}
		beside("findInteger", func(i int) { sum += words.FindWord(key(i)).N }, func(i int) { sum += wordMap[key(i)].N })
		beside("findString",
			func(i int) { sum += texts.FindString(names[key(i)]).N }, func(i int) { sum += textMap[names[key(i)]].N })
		beside("missInteger", func(i int) { words.FindWord(^key(i)) }, func(i int) { sum += wordMap[^key(i)].N })
		beside("replaceString",
			func(i int) { _ = texts.Put(String(names[key(i)]), Int(2)) }, func(i int) { textMap[names[key(i)]] = Int(2) })
		beside("removeAndPut",
			func(i int) { _, _ = words.Remove(Value{N: key(i)}); _ = words.Put(Value{N: key(i)}, Int(1)) },
			func(i int) { delete(wordMap, key(i)); wordMap[key(i)] = Int(1) })
		growing, growingMap := words, wordMap
		beside("fill", func(i int) {
			if i&(n-1) == 0 {
				growing = NewDictionary(words.typ)
			}
			_ = growing.Put(Int(int64(i)), Int(1))
		}, func(i int) {
			if i&(n-1) == 0 {
				growingMap = map[uint64]Value{}
			}
			growingMap[uint64(i)] = Int(1)
		})
	}
}

func BenchmarkKeysAfterAChange(b *testing.B) {
	d := numbered(b, 1000)
	for i := int64(0); b.Loop(); i++ {
		_, _ = d.Remove(Int(i * 7 % 1000))
		_ = d.Put(Int(i*7%1000), Int(i))
		d.Keys()
	}
}

func BenchmarkQueue(b *testing.B) {
	s := sequenceOfLength(types.Integer.InSequence(), 1000)
	for b.Loop() {
		_ = s.Append(Int(1))
		s.Remove(0)
	}
}
