package stream_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/restart"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// program is a loaded monitor, with the lines that it has printed and the errors that it has logged.
type program struct {
	*correlator.Correlator
	t       require.TestingT
	config  correlator.Config
	decoder *correlator.Decoder
	lines   []string
}

var usings = func() string {
	var b strings.Builder
	for name := range strings.FieldsSeq("count countUnique sum mean wavg stddev stddev2 min max percentile first last nth prior") {
		fmt.Fprintf(&b, "using com.apama.aggregates.%s;\n", name)
	}
	return b.String()
}()

// load injects a monitor M with this onload. The caller closes it.
func load(t require.TestingT, unoptimised bool, declarations, onload string) *program {
	p := &program{t: t}
	p.config = correlator.Config{
		Unoptimised: unoptimised, VerifyBytecode: true, LogLevel: correlator.Error,
		Print: func(line string) { p.lines = append(p.lines, line) },
		Log:   func(e correlator.LogEntry) { p.lines = append(p.lines, e.Message()) },
	}
	p.Correlator = correlator.New(p.config)
	source := fmt.Sprintf("%s%s\nmonitor M { action onload() {\n%s\n} }", usings, declarations, onload)
	require.NoError(t, p.Inject(correlator.Source{Name: "app.mon", Data: []byte(source)}), source)
	p.decoder = p.NewDecoder()
	return p
}

func (p *program) send(format string, args ...any) {
	event, err := p.decoder.Decode(fmt.Appendf(nil, format, args...))
	require.NoError(p.t, err)
	require.NoError(p.t, p.Send("", event))
}

// mayRestart now and then replaces the correlator by one restored from its snapshot, which must change nothing.
func (p *program) mayRestart(t *rapid.T) {
	if rapid.IntRange(0, 7).Draw(t, "restart") == 3 {
		restored, err := restart.Flipped(p.Correlator, &p.config)
		require.NoError(t, err)
		p.Correlator, p.decoder = restored, restored.NewDecoder()
	}
}

// take returns the lines so far, and forgets them.
func (p *program) take() []string {
	lines := p.lines
	p.lines = nil
	return lines
}
