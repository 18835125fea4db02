package check

import (
	"slices"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/types"
)

// Order returns the files in an order in which they can be injected. It keeps the given order, except that
// a file which defines a type moves to just before the first file that needs it. Files that need each other
// stay in the given order among themselves, and checking them reports what is missing.
func Order(files []*ast.File, scope Scope) []*ast.File {
	if len(files) < 2 {
		return slices.Clone(files)
	}
	s := sorter{needs: needs(files, scope), visits: make([]visit, len(files))}
	for i := range files {
		s.visit(i)
	}
	ordered := make([]*ast.File, len(files))
	for i, file := range s.order {
		ordered[i] = files[file]
	}
	return ordered
}

// promisedScope adds to a scope an empty stand-in for each type that is about to be loaded.
type promisedScope struct {
	Scope
	standIns map[string]*types.Type
}

func (s promisedScope) Lookup(fullName string) *types.Type {
	if t := s.standIns[fullName]; t != nil {
		return t
	}
	return s.Scope.Lookup(fullName)
}

// needs lists, for each file, the files that define the types it names. The checker itself finds the names,
// since only it knows which of them are variables.
func needs(files []*ast.File, scope Scope) [][]int {
	promised := promisedScope{scope, map[string]*types.Type{}}
	definedIn := map[*types.Type]int{}
	for i, f := range files {
		for _, def := range definitions(f) {
			if promised.Lookup(def.fullName) == nil {
				t := types.Declare(def.kind, def.fullName, &types.Declaration{Source: f.Source, NameSpan: def.name.Span})
				promised.standIns[def.fullName], definedIn[t] = t, i
			}
		}
	}
	all := make([][]int, len(files))
	for i, f := range files {
		c := newChecker(f, promised)
		c.surveying = true
		c.run()
		for t := range c.named {
			if file, ok := definedIn[t]; ok {
				all[i] = append(all[i], file)
			}
		}
		slices.Sort(all[i])
	}
	return all
}

// sorter is Tarjan's algorithm, which finishes each group of mutually dependent files after all that it needs.
type sorter struct {
	needs  [][]int
	visits []visit
	open   []int // visited, but not yet in order
	order  []int
}

type visit struct {
	seen, done bool
	lowest     int // the earliest place in sorter.open that the file reaches
}

func (s *sorter) visit(file int) {
	v := &s.visits[file]
	if v.seen {
		return
	}
	place := len(s.open)
	v.seen, v.lowest = true, place
	s.open = append(s.open, file)
	for _, needed := range s.needs[file] {
		s.visit(needed)
		if w := s.visits[needed]; !w.done {
			v.lowest = min(v.lowest, w.lowest)
		}
	}
	if v.lowest < place {
		return
	}
	group := s.open[place:]
	slices.Sort(group)
	for _, member := range group {
		s.visits[member].done = true
	}
	s.order, s.open = append(s.order, group...), s.open[:place]
}
