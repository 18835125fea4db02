package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// gatherPaths lets flags stand between a command's paths, as in "run app.mon --type Sale sales.csv". Kong ends a list
// of arguments at the first flag, so they are moved behind the flags. A call that it cannot follow is left alone.
func gatherPaths(app *kong.Application, args []string) []string {
	at := slices.IndexFunc(app.Children, func(n *kong.Node) bool { return len(args) > 0 && n.Name == args[0] })
	if at < 0 || len(app.Children[at].Positional) != 1 || !app.Children[at].Positional[0].IsCumulative() {
		return args
	}
	known := slices.Concat(app.Children[at].AllFlags(false)...)
	flags, paths := []string{args[0]}, []string(nil)
	for i := 1; i < len(args); i++ {
		if arg := args[i]; arg == "-" || !strings.HasPrefix(arg, "-") {
			paths = append(paths, arg)
			continue
		}
		words := flagLength(known, args[i])
		if words == 0 || i+words > len(args) {
			return args
		}
		flags, i = append(flags, args[i:i+words]...), i+words-1
	}
	return append(flags, paths...)
}

// flagLength returns how many arguments a flag takes up, itself included, or 0 if it is not known.
func flagLength(known []*kong.Flag, arg string) int {
	name, _, hasValue := strings.Cut(arg, "=")
	for _, flag := range known {
		switch {
		case name != "--"+flag.Name && name != "-"+string(flag.Short):
		case hasValue || flag.IsBool() || flag.IsCounter():
			return 1
		default:
			return 2
		}
	}
	return 0
}
