package workload

import (
	"fmt"

	"github.com/weir-epl/weir/correlator"
)

// Ledgers returns a program for timing the compiler, with the given number of files of application code, and the
// tally with which it answers a Report.
func Ledgers(copies int) ([]correlator.Source, Tally) {
	files := Sources("ledger")
	sources := []correlator.Source{files[0]}
	for i := range copies {
		sources = append(sources, correlator.Source{
			Name: fmt.Sprintf("ledger%d.mon", i),
			Data: fmt.Appendf(nil, "package desk%d;\n%s", i, files[1].Data),
		})
	}
	return sources, Tally{Count: int64(copies), Sum: 1.5 * float64(copies)}
}
