package check

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/types"
)

const sideEffectFree = "com.apama.epl.SideEffectFree"

// annotated is what an annotation goes in front of.
type annotated string

const (
	onEvent  annotated = "an event"
	onAction annotated = "an action"
)

type annotationKind struct {
	fullName string
	on       annotated
	strings  int // the number of arguments
}

var annotationKinds = [...]annotationKind{
	{sideEffectFree, onAction, 0},
	{"com.softwareag.connectivity.ExtraFieldsDict", onEvent, 1},
	{"com.softwareag.connectivity.MessageId", onEvent, 1},
	{"com.apama.queries.OutOfOrder", onEvent, 0},
	{"com.apama.queries.TimeFrom", onEvent, 1},
	{"com.apama.queries.Heartbeat", onEvent, 1},
	{"com.apama.queries.DefaultWait", onEvent, 1},
}

// annotationNamed takes a full name or a short one. Programs cannot define annotations, so a short name
// is never ambiguous and needs no using line.
func annotationNamed(name string) (annotationKind, bool) {
	for _, k := range annotationKinds {
		if k.fullName == name || types.ShortName(k.fullName) == name {
			return k, true
		}
	}
	return annotationKind{}, false
}

func (c *checker) annotations(written []*ast.Annotation, on annotated) []types.Annotation {
	var notes []types.Annotation
	for _, a := range written {
		kind, known := annotationNamed(a.Name.Name)
		switch {
		case !known:
			if c.usings[a.Name.Name] != c.invalid {
				c.errUnknownAnnotation(a.Name)
			}
		case kind.on != on:
			c.errAnnotationPlace(a.Name, kind.on)
		case len(a.Args) != kind.strings:
			c.errAnnotationArguments(a, kind.strings)
		default:
			note := types.Annotation{Name: kind.fullName}
			for i, arg := range a.Args {
				note.Args = append(note.Args, c.literalValue(arg, types.String, asArgument(i, a.Name.Name)))
			}
			notes = append(notes, note)
		}
	}
	return notes
}
