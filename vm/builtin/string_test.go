package builtin

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// More strings take turns than Scratch remembers, on both sides of every threshold.
func TestPositionsCountCharacters(t *testing.T) {
	env := &testEnv{}
	random := env.Random()
	var texts [][]rune
	for _, alphabet := range [][]rune{[]rune("ab"), []rune("aé€😀")} {
		for _, length := range []int{0, 1, 15, 32, 63, 64, 65, 96, 700} {
			text := make([]rune, length)
			for i := range text {
				text[i] = alphabet[random.IntN(len(alphabet))]
			}
			texts = append(texts, append(text, 'z'))
		}
	}
	values := make([]value.Value, len(texts))
	for i, text := range texts {
		values[i] = value.String(string(text))
	}
	call := func(name string, args ...value.Value) value.Value {
		v, err := env.call(types.String, name, args...)
		require.NoError(t, err)
		return v
	}
	for range 5000 {
		i := random.IntN(len(texts))
		text, s := texts[i], values[i]
		end := random.IntN(len(text) + 1)
		start := random.IntN(end + 1)
		part := call("substring", s, intValue(start), intValue(end))
		require.Equal(t, string(text[start:end]), part.Str())
		require.EqualValues(t, end-start, call("length", part).Int())
		require.EqualValues(t, len(text), call("length", s).Int())
		require.EqualValues(t, len(text)-1, call("find", s, value.String("z")).Int())
		next := slices.Index(text[start:], 'a')
		if next >= 0 {
			next += start
		}
		require.EqualValues(t, next, call("findFrom", s, value.String("a"), intValue(start)).Int())
	}
}

func TestALongStringIsScannedOnce(t *testing.T) {
	var scratch Scratch
	a, b := strings.Repeat("é", 1000), strings.Repeat("€", 1000)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		scratch.characters(a)
		scratch.characters(b)
	}))
	scratch.Release()
	assert.Zero(t, scratch.scanned)
}

func TestAStringThatGrowsInPlaceKeepsItsPositions(t *testing.T) {
	var scratch Scratch
	text := strings.Repeat("a", 100) + strings.Repeat("é€b", 100)
	count := 0
	for end := range text {
		c := scratch.characters(text[:end])
		require.Equal(t, count, c.count)
		require.Equal(t, len(string([]rune(text)[:count*2/3])), c.offset(count*2/3))
		count++
	}
	assert.Zero(t, scratch.scanned[1], "each longer string takes the place of its start")
}

func TestAShortPieceDoesNotPinAHugeString(t *testing.T) {
	env := &testEnv{}
	huge := value.String("ab" + strings.Repeat(" ", 1<<16))
	whole := unsafe.StringData(huge.Str())

	piece, err := env.call(types.String, "rtrim", huge)
	require.NoError(t, err)
	assert.NotSame(t, whole, unsafe.StringData(piece.Str()))

	pieces, err := env.call(types.String, "split", value.String(" "), huge)
	require.NoError(t, err)
	assert.NotSame(t, whole, unsafe.StringData(pieces.Sequence().Get(0).Str()))

	for piece = huge; len(piece.Str()) > 1000; {
		piece, err = env.call(types.String, "substring", piece, value.Int(0), value.Int(-1))
		require.NoError(t, err)
	}
	assert.NotSame(t, whole, unsafe.StringData(piece.Str()))
}

func TestOversizedResultsAreRefused(t *testing.T) {
	env := &testEnv{}
	big := repeated("a", 1<<16)
	_, err := env.call(types.String, "replaceAll", big, value.String("a"), big)
	requireFault(t, err, value.MemoryAllocationException, "1 GiB")
	_, err = env.call(types.String, "join", big, value.SequenceOfStrings(make([]string, 1<<16)))
	requireFault(t, err, value.MemoryAllocationException, "1 GiB")
	_, err = env.call(types.String, "replace", big, value.String(".*"), repeated("$0", 1<<15))
	requireFault(t, err, value.MemoryAllocationException, "1 GiB")
}

func BenchmarkEachCharacter(b *testing.B) {
	for _, letter := range []string{"a", "é"} {
		for _, length := range []int{20, 1 << 20} {
			b.Run(fmt.Sprintf("%s×%d", letter, length), func(b *testing.B) {
				env, def := &testEnv{}, types.String.Action("substring")
				args := []value.Value{repeated(letter, length), {}, {}}
				for i := 0; b.Loop(); i = (i + 1) % length {
					args[1], args[2] = intValue(i), intValue(i+1)
					if _, err := Lookup(def)(env, def, args); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
