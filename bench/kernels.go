package main

import (
	"math"
	"slices"
	"strings"

	"github.com/weir-epl/weir/bench/kernel"
)

const kernelPrefix = "vm/"

func kernelRow(k kernel.Kernel) row {
	interpreter := func(name string) contender {
		return contender{name, []tool{installed(name)}, func(env) (sample, error) { return inMilliseconds(k.Lua(name)) }}
	}
	overLua := map[string]float64{"fib": 2.5, "loop": 1.6, "sieve": 3, "records": 1.7, "scan": 1}
	return row{
		name: kernelPrefix + k.Name, unit: milliseconds, oneCore: true,
		contenders: []contender{
			{weir, nil, func(env) (sample, error) { return inMilliseconds(k.Weir()) }},
			interpreter(lua),
			interpreter("luajit"),
			{gopherLua, nil, func(env) (sample, error) { return inMilliseconds(k.GopherLua()) }},
			{plainGo, nil, func(env) (sample, error) { return inMilliseconds(k.Plain()) }},
		},
		targets: []target{{lua, overLua[k.Name]}},
	}
}

// withKernelMean adds the geometric means of the kernels' medians, if all kernels ran. Their rows come first.
func withKernelMean(results []result) []result {
	kernels := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return !strings.HasPrefix(r.Row, kernelPrefix) })
	if len(kernels) < len(kernel.All(false)) {
		return results
	}
	means := make([]figure, len(kernels[0].Figures))
	for i := range means {
		means[i] = figure{Contender: kernels[0].Figures[i].Contender, Median: 1}
		for _, k := range kernels {
			if !k.Figures[i].measured() {
				means[i] = k.Figures[i]
				break
			}
			means[i].Median *= math.Pow(k.Figures[i].Median, 1/float64(len(kernels)))
		}
	}
	mean := row{name: kernelPrefix + "geomean", unit: milliseconds, targets: []target{{lua, 2}, {gopherLua, 10}}}
	return slices.Insert(results, len(kernels), judge(mean, means))
}
