package kernel

import "strconv"

const scanKeys = 10_000

func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

func loop(n int) float64 {
	remainders, halves := 0, 0.0
	for i := range n {
		remainders += i % 7
		halves += float64(i) * 0.5
	}
	return float64(remainders) + halves
}

func countPrimes(n int) float64 {
	composite := make([]bool, n+1)
	primes := 0
	for i := 2; i <= n; i++ {
		if !composite[i] {
			primes++
			for multiple := i * i; multiple <= n; multiple += i {
				composite[multiple] = true
			}
		}
	}
	return float64(primes)
}

func allocate(n int) float64 {
	type point struct {
		x, y   int
		weight float64
	}
	recent, total := make([]*point, 1000), 0.0
	for i := range n {
		p := &point{i, i + 1, 0.5}
		recent[i%1000] = p
		total += float64(p.x+p.y) * p.weight
	}
	return total + recent[0].weight
}

func scan(rounds int) float64 {
	type position struct {
		quantity int
		price    float64
	}
	positions := map[string]*position{}
	for i := range scanKeys {
		positions["SYM"+strconv.Itoa(i)] = &position{i, 0.5}
	}
	total := 0.0
	for range rounds {
		for _, p := range positions {
			total += float64(p.quantity) * p.price
		}
	}
	return total
}
