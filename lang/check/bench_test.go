package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/check"
)

// repeated formats n copies of text, in which %[1]d is the number of the copy.
func repeated(n int, text string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, text, i)
	}
	return out.String()
}

func sampleProgram(copies int) string {
	return "package shop;\nusing com.apama.exceptions.Exception;\n" + repeated(copies, `event Sale%[1]d {
	constant float TAX := 0.2;
	string item;
	float price;
	action gross() returns float { return price * (1.0 + TAX); }
}
monitor Till%[1]d {
	dictionary<string, sequence<float> > sold := {};
	action onload() {
		on all Sale%[1]d(price > 0.0) as sale -> wait(1.0) and not Sale%[1]d(item = sale.item) {
			sold.getOrAddDefault(sale.item).append(sale.gross());
			send Sale%[1]d(sale.item, total(sale.item)) to "totals";
		}
	}
	action total(any item) returns float {
		float sum := 0.0;
		float price;
		try {
			for price in sold[<string> item] { sum := sum + price; }
		} catch (Exception e) {
			log "no sales of " + item.valueToString() + ": " + e.getMessage() at WARN;
		}
		return sum;
	}
}
`)
}

// BenchmarkFile has each shape at two sizes, whose rates should be close.
func BenchmarkFile(b *testing.B) {
	inOneAction := func(line string) func(int) string {
		return func(n int) string { return "event E { action f() {\n" + repeated(n, line) + "} }" }
	}
	for name, program := range map[string]func(lines int) string{
		"typical": func(n int) string { return sampleProgram(n / 25) },
		"locals":  inOneAction("integer v%[1]d := 1; v0 := v%[1]d;\n"),
		"faults":  inOneAction("integer v%[1]d := w%[1]d;\n"),
		"members": func(n int) string {
			return "event E {\n" + repeated(n, "action f%[1]d() { self.clone().f%[1]d(); }\n") + "}"
		},
		"types": func(n int) string {
			return repeated(n, "event E%[1]d { sequence<E%[1]d> more; }\n")
		},
	} {
		for _, lines := range []int{2_000, 50_000} {
			b.Run(fmt.Sprint(name, "/", lines), func(b *testing.B) {
				f := parse(b, "app.mon", program(lines))
				b.ReportAllocs()
				for b.Loop() {
					_, errs := check.File(f, scope{})
					require.Equal(b, name == "faults", len(errs) > 0)
				}
				b.ReportMetric(float64(lines*b.N)/b.Elapsed().Seconds(), "lines/s")
			})
		}
	}
}
