// Package kernel defines the VM kernels: small programs that do the same work in EPL, Lua and Go.
package kernel

import (
	"embed"
	"fmt"
	"math"
	"time"
)

//go:embed programs
var programs embed.FS

// Kernel is one program at one size.
type Kernel struct {
	Name string

	size  int
	want  float64
	plain func(size int) float64
}

// All returns the kernels, at full size or at about a hundredth of it. The results that they must give come from
// formulas and from tables of primes, and are exact in floating point.
func All(small bool) []Kernel {
	depth, iterations, limit, primes, records, rounds := 32, 50_000_000, 5_000_000, 348_513.0, 5_000_000, 200
	if small {
		depth, iterations, limit, primes, records, rounds = 22, 500_000, 50_000, 5133, 50_000, 2
	}
	return []Kernel{
		{"fib", depth, math.Round(math.Pow(math.Phi, float64(depth)) / math.Sqrt(5)), func(n int) float64 { return float64(fib(n)) }},
		{"loop", iterations, float64(iterations/7)*sumBelow(7) + sumBelow(iterations%7) + sumBelow(iterations)/2, loop},
		{"sieve", limit, primes, countPrimes},
		{"records", records, sumBelow(records) + float64(records+1)/2, allocate},
		{"scan", rounds, float64(rounds) * sumBelow(scanKeys) / 2, scan},
	}
}

func sumBelow(n int) float64 { return float64(n) * float64(n-1) / 2 }

func (k Kernel) check(got float64) error {
	if got != k.want {
		return fmt.Errorf("wrong result: got %v, want %v", got, k.want)
	}
	return nil
}

// timed returns how long run took to give the right result.
func (k Kernel) timed(run func() (float64, error)) (time.Duration, error) {
	start := time.Now()
	got, err := run()
	elapsed := time.Since(start)
	if err != nil {
		return 0, err
	}
	return elapsed, k.check(got)
}

// program returns a file of the programs folder. An unknown name is a bug in this package.
func program(name string) []byte {
	data, err := programs.ReadFile("programs/" + name)
	if err != nil {
		panic(err)
	}
	return data
}
