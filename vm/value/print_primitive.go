package value

import (
	"bytes"
	"math"
	"strconv"

	"github.com/weir-epl/weir/lang/types"
)

func appendPrimitive(buf []byte, t *types.Type, v Value) []byte {
	switch t.Kind {
	case types.KindBoolean:
		return strconv.AppendBool(buf, v.Bool())
	case types.KindInteger:
		return strconv.AppendInt(buf, v.Int(), 10)
	case types.KindFloat:
		return AppendFloat(buf, v.Float())
	case types.KindDecimal:
		return v.Decimal().Append(buf)
	}
	return AppendQuoted(buf, v.Str())
}

// escapes gives the letter that follows a backslash to stand for a byte, or 0.
var escapes = [256]byte{'"': '"', '\\': '\\', '\n': 'n', '\t': 't', '\r': 'r'}

// AppendQuoted appends a string in quotes, with escapes.
func AppendQuoted(buf []byte, s string) []byte {
	buf = append(buf, '"')
	plain := 0
	for i := range len(s) {
		if letter := escapes[s[i]]; letter != 0 {
			buf = append(append(buf, s[plain:i]...), '\\', letter)
			plain = i + 1
		}
	}
	return append(append(buf, s[plain:]...), '"')
}

// AppendFloat appends the shortest text that reads back as f, laid out as EPL does: 3, .25, 7.5e-05, 1e+06.
func AppendFloat(buf []byte, f float64) []byte {
	if math.IsNaN(f) {
		return append(buf, "NaN"...)
	}
	if math.Signbit(f) {
		buf, f = append(buf, '-'), -f
	}
	switch {
	case f == 0:
		return append(buf, '0')
	case f > math.MaxFloat64:
		return append(buf, "Infinity"...)
	case f < 1e-4 || f >= 1e22:
		return strconv.AppendFloat(buf, f, 'e', -1, 64)
	case f < 1e6 || f < 1e11 && f != math.Trunc(f):
		// Text of at most 15 digits that reads back as f is the only such text, and so the shortest.
		if n := int64(f*1e4 + 0.5); float64(n)/1e4 == f {
			return appendTenThousandths(buf, uint64(n))
		}
	}
	start := len(buf)
	buf = strconv.AppendFloat(buf, f, 'f', -1, 64)
	switch {
	case f < 1:
		return append(buf[:start], buf[start+1:]...)
	case bytes.HasSuffix(buf[start:], []byte("000000")):
		return strconv.AppendFloat(buf[:start], f, 'e', -1, 64)
	}
	return buf
}

func appendTenThousandths(buf []byte, n uint64) []byte {
	whole, part := n/10000, n%10000
	if whole != 0 {
		buf = strconv.AppendUint(buf, whole, 10)
	}
	if part == 0 {
		return buf
	}
	buf = append(buf, '.', '0'+byte(part/1000), '0'+byte(part/100%10), '0'+byte(part/10%10), '0'+byte(part%10))
	for buf[len(buf)-1] == '0' {
		buf = buf[:len(buf)-1]
	}
	return buf
}
