package eventio_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/eventio"
	"github.com/weir-epl/weir/internal/mapping"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/value"
)

func awkwardText() *rapid.Generator[string] {
	pieces := []string{"a", "é", "'", "=", "-", "@", `"`, `\`, ",", ";", " ", "\t", "\r", "\n", "NA", "_type", "1", "{", "\ufeff"}
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 3), func(p []string) string { return strings.Join(p, "") })
}

func drawValue(r *rapid.T, t *types.Type, held []*types.Type, depth int) value.Value {
	draw := func(t *types.Type) value.Value { return drawValue(r, t, held, depth+1) }
	size := 0
	if depth < 4 {
		size = rapid.IntRange(0, 2).Draw(r, "size")
	}
	switch t.Kind {
	case types.KindBoolean:
		return value.Bool(rapid.Bool().Draw(r, "boolean"))
	case types.KindInteger:
		return value.Int(rapid.Int64().Draw(r, "integer"))
	case types.KindFloat:
		special := rapid.SampledFrom([]float64{1.234, .5, 1e6, 1e21, math.Inf(-1), math.Copysign(0, -1)})
		return value.Float(rapid.OneOf(rapid.Float64(), special).Draw(r, "float"))
	case types.KindDecimal:
		d, _ := decimal.Parse(fmt.Sprintf("%de%d", rapid.Int64().Draw(r, "digits"), rapid.IntRange(-400, 400).Draw(r, "exponent")/(1+50*size)))
		return value.Decimal(d)
	case types.KindString:
		return value.String(awkwardText().Draw(r, "string"))
	case types.KindAny, types.KindOptional:
		inner := t.Elem
		if size == 0 {
			return value.Value{}
		} else if inner == nil {
			inner = rapid.SampledFrom(held).Draw(r, "held")
		}
		return value.Wrap(inner, draw(inner))
	case types.KindSequence:
		s := value.NewSequence(t)
		for range size {
			require.NoError(r, s.Append(draw(t.Elem)))
		}
		return s.Value()
	case types.KindDictionary:
		d := value.NewDictionary(t)
		for range size {
			require.NoError(r, d.Put(draw(t.Key), draw(t.Elem)))
		}
		return d.Value()
	case types.KindChannel:
		var p value.Parser
		v, err := p.Parse(t, fmt.Sprintf("%s(%s)", t, value.AppendQuoted(nil, draw(types.String).Str())))
		require.NoError(r, err)
		return v
	}
	record := value.NewRecord(t)
	for i, f := range t.Fields {
		*record.Field(i) = draw(f.Type)
	}
	if t == types.Location {
		record.OrderCorners()
	}
	return record.Value()
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	loaded := loadTypes(t)
	held := []*types.Type{
		types.Boolean, types.Integer, types.Float, types.Decimal, types.String, types.Location, loaded.Event("Text"),
		types.SequenceOf(types.Any), types.SequenceOf(types.Float), types.DictionaryOf(types.Any, types.Any), types.OptionalOf(types.Integer),
	}
	rapid.Check(t, func(r *rapid.T) {
		typ := loaded.Event(rapid.SampledFrom([]string{"All", "Text", "T"}).Draw(r, "type"))
		var outputs []correlator.Output
		var want []string
		for range 3 {
			o := correlator.Output{Channel: "c" + awkwardText().Draw(r, "channel"), Event: correlator.EventOf(drawValue(r, typ, held, 0).Record())}
			outputs, want = append(outputs, o), append(want, o.Channel+","+o.Event.String())
		}
		for _, format := range []mapping.Format{mapping.JSON, mapping.CSV, mapping.TSV} {
			var text []byte
			writer := mapping.NewWriter(format, false)
			for _, o := range outputs {
				line, err := writer.Append(text, o)
				require.NoError(r, err)
				require.True(r, format != mapping.JSON || json.Valid(line[len(text):]), "%s", line)
				text = append(line, '\n') //nolint:gocritic // line is text, extended
			}
			got := readEvents(r, eventio.NewEvents(bytes.NewReader(text), loaded, eventio.Options{Format: format}))
			for i := range got {
				_, got[i], _ = strings.Cut(got[i], ": ")
			}
			require.Equal(r, want, got, "%s", text)
			if format == mapping.CSV && typ.Name == "Text" {
				requireNoFormula(r, text)
			}
		}
	})
}

func requireNoFormula(r *rapid.T, table []byte) {
	rows, err := csv.NewReader(bytes.NewReader(table)).ReadAll()
	require.NoError(r, err)
	for _, row := range rows {
		for _, cell := range row {
			require.NotRegexp(r, `^ *[=+\-@\t\r]`, cell)
		}
	}
}
