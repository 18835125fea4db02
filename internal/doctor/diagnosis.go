package doctor

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

// Diagnosis is the doctor's answer.
type Diagnosis struct {
	Bottleneck Bottleneck `json:"bottleneck"`
	Reason     string     `json:"reason"`
	Findings   []Finding  `json:"findings"` // the most pressing first
}

// Bottleneck is what sets a correlator's pace.
type Bottleneck string

// The bottlenecks.
const (
	None     Bottleneck = "none"
	Input    Bottleneck = "input"
	Output   Bottleneck = "output"
	Internal Bottleneck = "internal"
)

// Kind is a kind of finding.
type Kind string

// The kinds of finding.
const (
	StuckAction        Kind = "stuck-action"
	SlowReceiver       Kind = "slow-receiver"
	RouteLoop          Kind = "route-loop"
	RouteAmplification Kind = "route-amplification"
	OverloadedContext  Kind = "overloaded-context"
	HotAction          Kind = "hot-action"
	UncaughtException  Kind = "uncaught-exception"
	InstanceLeak       Kind = "instance-leak"
	ListenerLeak       Kind = "listener-leak"
	GrowingCollection  Kind = "growing-collection"
)

// Finding is one fault, with the line to change.
type Finding struct {
	Kind  Kind   `json:"kind"`
	Title string `json:"title"`
	Place
	Evidence []string `json:"evidence"`
	Chain    []Place  `json:"chain,omitempty"` // the lines involved, causes first
	Remedy   string   `json:"remedy"`

	weight float64 // ranks it among those of its rule
}

// Place is a line of source.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Source string `json:"source"`
	Note   string `json:"note,omitempty"`
}

// placeIn returns a line of the file that declares a type.
func placeIn(t *types.Type, line int) Place {
	source := t.Declaration.Source
	return Place{File: source.Name, Line: line, Source: fmt.Sprintf("%.160s", strings.TrimSpace(source.LineText(max(line, 1))))}
}

func placeAt(fn *bytecode.Func, at int) Place { return placeIn(fn.Owner, int(fn.Lines[at])) }

func (s statement) place() Place { return placeIn(s.In.Owner, s.Line) }

func (p Place) noting(format string, args ...any) Place {
	p.Note = fmt.Sprintf(format, args...)
	return p
}

// String returns the diagnosis as text for a terminal.
func (d Diagnosis) String() string {
	var b strings.Builder
	line := func(format string, args ...any) {
		b.WriteString(strings.Map(printable, fmt.Sprintf(format, args...)) + "\n")
	}
	line("Bottleneck: %s (%s)", d.Bottleneck, d.Reason)
	if len(d.Findings) == 0 {
		line("No findings.")
	}
	for i, f := range d.Findings {
		line("")
		line("%d. %s: %s", i+1, strings.ReplaceAll(string(f.Kind), "-", " "), f.Title)
		if f.File != "" {
			line("   %s:%d: %s", f.File, f.Line, f.Source)
		}
		for _, fact := range f.Evidence {
			line("   - %s", fact)
		}
		for _, p := range f.Chain {
			line("     %s:%d: %s  [%s]", p.File, p.Line, p.Source, p.Note)
		}
		line("   Remedy: %s", f.Remedy)
	}
	return b.String()
}

// printable keeps source and messages from steering the terminal.
func printable(r rune) rune {
	if !unicode.IsPrint(r) {
		return ' '
	}
	return r
}

// number rounds n for reading, as in 2.5 and 12,345.
func number[N int | int64 | float64](n N) string {
	f, printer := float64(n), message.NewPrinter(language.English)
	if tenths := math.Round(10 * f); f < 10 && math.Mod(tenths, 10) != 0 {
		return printer.Sprintf("%.1f", f)
	}
	return printer.Sprintf("%.0f", f)
}

func count[N int | int64 | float64](n N, noun string) string {
	if number(n) != "1" {
		noun += "s"
	}
	return number(n) + " " + noun
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*min(share, 1)) }

func actionName(fn *bytecode.Func) string {
	if strings.HasPrefix(fn.Name, "::") {
		return fmt.Sprintf("the block at line %d of %s", fn.Line, fn.Owner.Name)
	}
	return fn.FullName()
}

func holderName(h bytecode.Holder) string {
	if h.Record == nil {
		return fmt.Sprintf("the %s that the listener at line %d holds", h.Type, h.Func.Line)
	}
	field := h.Record.Fields[h.Index]
	if field.Type != h.Type {
		return fmt.Sprintf("a %s in %s.%s", h.Type, h.Record.Name, field.Name)
	}
	return h.Record.Name + "." + field.Name
}
