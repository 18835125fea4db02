package value

import (
	"slices"

	"github.com/weir-epl/weir/lang/types"
)

// Linker codes what lies outside this package. While restoring, the arguments are zero.
type Linker interface {
	// Declared codes an event, monitor or aggregate type, at its first mention.
	Declared(*types.Type) *types.Type
	// PluginMethod and Context are likewise called once for each.
	PluginMethod(*types.Action) *types.Action
	Context(*Context) *Context
	Chunk(Chunk) Chunk
}

// The words that start a type, other than the name of a predeclared one.
const (
	declaredWord   = "declared"
	sequenceWord   = "sequence"
	optionalWord   = "optional"
	streamWord     = "stream"
	dictionaryWord = "dictionary"
	actionWord     = "action"
)

func wordFor(t *types.Type) string {
	switch {
	case t.Declaration != nil:
		return declaredWord
	case t.Kind == types.KindSequence:
		return sequenceWord
	case t.Kind == types.KindOptional:
		return optionalWord
	case t.Kind == types.KindStream:
		return streamWord
	case t.Kind == types.KindDictionary:
		return dictionaryWord
	case t.Kind == types.KindAction:
		return actionWord
	}
	return t.Name
}

// Type codes a type.
func (c *Codec) Type(t *types.Type) *types.Type {
	return CodeShared(c, t, func() *types.Type { return c.defineType(t) })
}

// ValueType codes a type that a variable can have.
func (c *Codec) ValueType(t *types.Type) *types.Type {
	t = c.Type(t)
	c.Require(t.Kind < types.KindMonitor, "the type of a value")
	return t
}

func (c *Codec) defineType(t *types.Type) *types.Type {
	word := ""
	if c.restoring {
		t = &types.Type{}
	} else {
		word = wordFor(t)
	}
	switch word = c.Text(word); word {
	case declaredWord:
		return c.Linker.Declared(t)
	case sequenceWord:
		return types.SequenceOf(c.part(t.Elem))
	case streamWord:
		return types.StreamOf(c.part(t.Elem))
	case optionalWord:
		elem := c.part(t.Elem)
		c.Require(!elem.CanBeEmpty(), "an optional type")
		return types.OptionalOf(elem)
	case dictionaryWord:
		return types.DictionaryOf(c.part(t.Key), c.part(t.Elem))
	case actionWord:
		params := CodeList(c, t.Params, c.part)
		if c.Bool(t.Result != nil) {
			return types.ActionOf(params, c.part(t.Result))
		}
		return types.ActionOf(params, nil)
	case types.MonitorStatics.Name:
		return types.MonitorStatics
	}
	t = types.Predeclared(word)
	c.Require(t != nil, "the name of a type")
	return t
}

// part codes a type that another is made of. Types that share parts could otherwise double their names at each step.
func (c *Codec) part(t *types.Type) *types.Type {
	const longestName = 1 << 20
	t = c.ValueType(t)
	c.Require(len(t.Name) <= longestName, "a type with a very long name")
	return t
}

// The ways in which an action is named.
const (
	byOwner = iota
	byPlugin
	asGeneric
	actionForms
)

func (c *Codec) definition(def *types.Action) *types.Action {
	return CodeShared(c, def, func() *types.Action {
		form := byOwner
		switch {
		case c.restoring:
			def = &types.Action{}
		case def.Origin == types.External:
			form = byPlugin
		case def == types.GenericAction():
			form = asGeneric
		}
		switch c.Index(form, actionForms) {
		case byPlugin:
			return c.Linker.PluginMethod(def)
		case asGeneric:
			return types.GenericAction()
		}
		found := c.Type(def.Owner).Action(c.Text(def.Name))
		c.Require(found != nil, "the name of an action")
		return found
	})
}

// RequireRuns fails unless code that is written in owner can work on the globals of the current Scope.
func (c *Codec) RequireRuns(owner *types.Type) {
	if owner == nil || owner == c.scope.Monitor || owner.Kind != types.KindMonitor {
		return
	}
	own, globals := owner.Fields, c.scope.Monitor.Fields
	c.Require(len(own) <= len(globals) && slices.Equal(own, globals[:len(own)]), "the code of another monitor")
}
