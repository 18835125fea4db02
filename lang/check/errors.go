package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// report adds an error, unless one of the types among args shows that it follows from an earlier one.
func (c *checker) report(n ast.Node, hint, format string, args ...any) {
	for _, arg := range args {
		if t, ok := arg.(*types.Type); ok && c.broken(t) {
			return
		}
	}
	if !c.surveying {
		c.errs = append(c.errs, &diag.Error{Source: c.file.Source, Span: n.Where(), Message: fmt.Sprintf(format, args...), Hint: hint})
	}
}

// written returns the source of n, for use in a sentence.
func (c *checker) written(n ast.Node) string {
	const longest = 60
	span := n.Where()
	if span.End-span.Start <= longest {
		if text := c.file.Source.Text[span.Start:span.End]; !strings.ContainsAny(text, "\r\n") {
			return text
		}
	}
	return "(...)"
}

// keyword is the word that starts n. Pointing at it spares a statement of many lines the carets.
func keyword(n ast.Node, word string) diag.Span {
	start := n.Where().Start
	return diag.Span{Start: start, End: start + diag.Pos(len(word))}
}

func (c *checker) line(n ast.Node) int { return c.file.Source.Line(n.Where().Start) }

func origin(t *types.Type) string {
	d := t.Declaration
	if d == nil || d.Source == nil {
		return "the correlator"
	}
	return d.Source.Name + ":" + strconv.Itoa(d.Source.Line(d.NameSpan.Start))
}

func count(n int, noun string) string {
	switch n {
	case 0:
		return "no " + noun + "s"
	case 1:
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

func kindName(t *types.Type) string {
	switch t.Kind {
	case types.KindMonitor:
		return "a monitor"
	case types.KindAggregate:
		return "an aggregate"
	}
	return "an event"
}

// place says what a value is for. Its parts are joined only if there is an error.
type place [4]string

func (p place) String() string { return strings.Join(p[:], "") }

func asVariable(name string) place { return place{"the value for ", name} }
func asConstant(name string) place { return place{"the value of constant ", name} }
func asResult(action string) place { return place{"the result of ", action} }
func asCondition() place           { return place{"a condition"} }
func asIndex() place               { return place{"the index of a sequence"} }
func asKey() place                 { return place{"the key"} }
func asElement() place             { return place{"the element"} }
func asThrown() place              { return place{"a thrown value"} }
func asChannel() place             { return place{"the channel of 'emit'"} }
func asSpawnTarget() place         { return place{"the target of 'spawn'"} }
func asSeconds() place             { return place{"a time in seconds"} }
func asCalendarValue() place       { return place{"a value in at(...)"} }

func asArgument(index int, callee string) place {
	return place{"argument ", strconv.Itoa(index + 1), " of ", callee}
}

func asField(name string, event *types.Type) place {
	return place{"the value for field ", name, " of ", event.Name}
}

// Definitions.

func (c *checker) errBuiltInName(name *ast.Ident) {
	c.report(name, "choose another name", "%s is the name of a built-in type", name.Name)
}

func (c *checker) errDefinedTwice(name *ast.Ident, first *types.Type) {
	c.report(name, "rename or remove one of them", "%s is already defined at %s", first, origin(first))
}

func (c *checker) errAlreadyLoaded(name *ast.Ident, loaded *types.Type) {
	c.report(name, "rename this one, or delete the loaded one first",
		"%s named %s is already loaded from %s", kindName(loaded), loaded, origin(loaded))
}

func (c *checker) errDifferentDefinition(name *ast.Ident, loaded *types.Type) {
	c.report(name, "make the two identical, rename this one, or delete the loaded one first",
		"%s differs from the definition loaded from %s", loaded, origin(loaded))
}

func (c *checker) errRedeclared(name, first *ast.Ident) {
	c.report(name, "", "%s is already declared on line %d", name.Name, c.line(first))
}

func (c *checker) errMissingOnload(o *owner) {
	hint := "add 'action onload() { ... }', which runs when the monitor is loaded"
	if near := c.nearest("onload", func() []string { return actionNames(o.typ.Actions) }); near != "" {
		hint = "should " + near + " be spelt onload?"
	}
	c.report(o.name, hint, "monitor %s has no onload action", o.name.Name)
}

func (c *checker) errLifeCycle(name *ast.Ident) {
	hint := "write 'action " + name.Name + "()'"
	if name.Name == "ondie" {
		hint += " or 'action ondie(optional<com.apama.exceptions.Exception> e, optional<string> reason)'"
	}
	c.report(name, hint, "the correlator calls %s, and cannot call it with this signature", name.Name)
}

func (c *checker) errStaticInMonitor(name *ast.Ident) {
	c.report(name, "remove 'static'", "only an event can have a static action")
}

func (c *checker) errWildcardGlobal(name *ast.Ident) {
	c.report(name, "remove 'wildcard'", "only an event's field can be a wildcard")
}

func (c *checker) errFieldInitialiser(d *ast.FieldDecl) {
	c.report(d.Init, "pass the value to the constructor, or make "+d.Name.Name+" a constant",
		"an event's field cannot have an initial value")
}

func (c *checker) errTooManyFields(name *ast.Ident, t *types.Type) {
	noun := "fields"
	if t.Kind == types.KindMonitor {
		noun = "global variables"
	}
	c.report(name, "group some of them in an event or a container", "%s has more than the limit of %d %s", t, types.MaxFields, noun)
}

func (c *checker) errTooManyNestedFields(t *types.Type) {
	c.report(&ast.Ident{Span: t.Declaration.NameSpan}, "make some of the events in it optional",
		"%s has more than the limit of %d fields, counting those of the events in it", t, types.MaxNestedFields)
}

func (c *checker) errContainsItself(field *ast.Ident, t *types.Type) {
	c.report(field, "make the field an optional<"+t.Name+"> or a sequence<"+t.Name+">",
		"%s contains itself through field %s, so its values would never end", t, field.Name)
}

func (c *checker) errConstantType(w *ast.Type, t *types.Type) {
	c.report(w, "", "a constant must be boolean, integer, float, decimal or string, not %s", t)
}

func (c *checker) errNotLiteral(e ast.Expr, p place) {
	c.report(e, "", "%s must be a literal", p)
}

// errLiteralType is for places in which a conversion cannot be called.
func (c *checker) errLiteralType(e ast.Expr, got, want *types.Type, p place) {
	hint := ""
	if respelt := c.respelt(e, got, want); respelt != "" {
		hint = "write " + respelt
	}
	c.report(e, hint, "%s must be %s, not %s", p, want, got)
}

func (c *checker) errUnknownPlugin(name *ast.StringLit) {
	c.report(name, "native plug-ins cannot be loaded; a Go program that embeds weir can register its own",
		"there is no plug-in named %q", name.Value)
}

func (c *checker) errUnknownAnnotation(name *ast.QName) {
	c.report(name, c.annotationHint(name.Name), "unknown annotation %s", name.Name)
}

func (c *checker) errAnnotationPlace(name *ast.QName, on annotated) {
	c.report(name, "", "annotation %s belongs in front of %s", name.Name, on)
}

func (c *checker) errAnnotationArguments(a *ast.Annotation, wanted int) {
	c.report(a, "", "annotation %s takes %s, not %d", a.Name.Name, count(wanted, "argument"), len(a.Args))
}

// Type names.

func (c *checker) errUsingClash(u, first *ast.QName) {
	c.report(u, "remove one of the two lines, and write that type's name in full",
		"%s already means %s, from line %d", types.ShortName(u.Name), first.Name, c.line(first))
}

func (c *checker) errUnknownType(q *ast.QName) {
	if q.Rooted || strings.Contains(q.Name, ".") {
		c.errUnknownFullName(q, q.Name)
		return
	}
	c.report(q, c.typeHint(q.Name), "unknown type %s", q.Name)
}

func (c *checker) errUnknownFullName(n ast.Node, name string) {
	pkg := packageOf(name)
	switch {
	case c.isPackage(name):
		c.report(n, "name one of its types, as in "+name+".Name", "%s is a package, not a type", name)
	case pkg == "" || !c.explaining():
		c.report(n, c.fullNameHint(name), "unknown type %s", name)
	case c.isPackage(pkg):
		c.report(n, c.fullNameHint(name), "package %s has no type %s", pkg, types.ShortName(name))
	default:
		c.report(n, c.fullNameHint(name), "package %s is missing, so %s is unknown", pkg, types.ShortName(name))
	}
}

func (c *checker) errNotAType(n ast.Node, t *types.Type) {
	c.report(n, "", "%s is %s, not a type", t, kindName(t))
}

func (c *checker) errOptionalOf(w *ast.Type, t *types.Type) {
	c.report(w, "use "+t.Name+" itself; ifpresent can test it", "%s can already be empty, so it cannot be made optional", t)
}

func (c *checker) errKeyType(n ast.Node, t *types.Type) {
	c.report(n, c.obstacle(t, (*types.Type).Comparable), "%s cannot be a dictionary key, because it is not comparable", t)
}

// Names in expressions.

func (c *checker) errUnknownPath(parts []*ast.Ident, rooted bool) {
	first := parts[0]
	// By convention the type in a full name is the first part with a capital.
	last := slices.IndexFunc(parts, func(id *ast.Ident) bool { return strings.IndexFunc(id.Name, unicode.IsUpper) == 0 })
	if !rooted && (last < 1 || last == 1 && !c.isPackage(first.Name) && c.nearest(first.Name, c.valueNames) != "") {
		c.errUndefined(first)
		return
	}
	names := make([]string, max(last, 0)+1)
	for i := range names {
		names[i] = parts[i].Name
	}
	c.errUnknownFullName(diag.Span{Start: first.Start, End: parts[len(names)-1].End}, strings.Join(names, "."))
}

func (c *checker) errUndefined(id *ast.Ident) {
	switch p := c.body.pattern; {
	case p != nil && p.byName[id.Name].local != nil:
		c.report(id, "a template can read only the events that are certain to have matched before a '->'",
			"%s has no value yet when this part of the pattern starts", id.Name)
	case id.Name == "self":
		c.report(id, "", "self exists only in an event's actions that are not static")
	default:
		c.report(id, c.nameHint(id.Name), "unknown name %s", id.Name)
	}
}

func (c *checker) errUndeclaredTarget(id *ast.Ident, stored *types.Type) {
	hint := didYouMean(c.nearest(id.Name, c.valueNames))
	if hint == "" && !c.broken(stored) {
		hint = "a declaration starts with the type: '" + stored.Name + " " + id.Name + " := ...'"
	}
	c.report(id, hint, "%s is not declared", id.Name)
}

func (c *checker) errUndeclaredLoopVariable(id *ast.Ident, elem *types.Type) {
	hint := "'for' does not declare its variable; declare it before the loop"
	if !c.broken(elem) {
		hint += ": '" + elem.Name + " " + id.Name + ";'"
	}
	c.report(id, hint, "loop variable %s is not declared", id.Name)
}

func (c *checker) errUndeclaredCoassignment(id *ast.Ident) {
	c.report(id, "':' assigns to an existing variable; write 'as "+id.Name+"' to declare one", "%s is not declared", id.Name)
}

func (c *checker) errUnassigned(use *ast.Ident, v *variable) {
	c.report(use, fmt.Sprintf("a local has no default; give it a value where it is declared, on line %d", c.line(v.name)),
		"%s is read before it has been given a value", use.Name)
}

func (c *checker) errUnsureCoassignment(use *ast.Ident) {
	c.report(use, "its template is under 'not', or on only one side of 'or' or 'xor'",
		"the listener can trigger without assigning %s", use.Name)
}

func (c *checker) errNoInstance(id *ast.Ident) {
	c.report(id, "remove 'static' from "+c.body.action.Name+", or pass it the event",
		"a static action cannot use %s, which belongs to an instance", id.Name)
}

func (c *checker) errNeedsInstance(e *ast.Select, t *types.Type) {
	c.report(e.Name, "", "%s belongs to a value of type %s, not to the type itself", e.Name.Name, t)
}

func (c *checker) errDroppedReceiver(e *ast.Select, t *types.Type) {
	c.report(e.Name, "write "+t.Name+"."+e.Name.Name, "%s belongs to the type, and cannot be read from a computed value", e.Name.Name)
}

func (c *checker) errNoMember(e *ast.Select, t *types.Type) {
	name := e.Name.Name
	switch {
	case (name == "parse" || name == "canParse") && !t.Parseable():
		c.report(e.Name, c.obstacle(t, (*types.Type).Parseable), "%s has no %s, because it cannot be read from text", t, name)
	case (name == "sort" || name == "indexOf" || name == "contains") && t.Kind == types.KindSequence:
		c.report(e.Name, c.obstacle(t.Elem, (*types.Type).Comparable), "%s has no %s, because its elements are not comparable", t, name)
	case t == types.MonitorStatics || t.Kind != types.KindMonitor && !hasVisibleFields(t):
		c.report(e.Name, c.memberHint(e, t), "%s has no method or constant %s", t, name)
	case t.Kind == types.KindMonitor:
		c.report(e.Name, "monitors share nothing else; they talk by sending events", "monitor %s has no constant or event %s", t, name)
	default:
		c.report(e.Name, c.memberHint(e, t), "%s has no field or action %s", t, name)
	}
}

func (c *checker) errNoPluginMethod(name *ast.Ident, p *types.Plugin) {
	near := c.nearest(name.Name, func() []string { return actionNames(p.Methods) })
	c.report(name, didYouMean(near), "plug-in %s has no method %s", p.Name, name.Name)
}

func (c *checker) errNotAValue(e ast.Expr, x operand) {
	switch name := c.written(e); {
	case x.mode == pluginMode:
		c.report(e, "", "%s is a plug-in, not a value", name)
	case x.typ.Kind == types.KindMonitor || x.typ.Kind == types.KindAggregate:
		c.report(e, "", "%s is %s, not a value", name, kindName(x.typ))
	default:
		c.report(e, "'new "+name+"' makes a value of it", "%s is a type, not a value", name)
	}
}

// errNotAssignable takes a nil x when the form of e is enough to rule it out.
func (c *checker) errNotAssignable(e ast.Expr, x ir.Expr) {
	reason := "it is not a variable, a field or an element"
	switch x.(type) {
	case *ir.Const:
		reason = "it is a constant"
	case *ir.Bind:
		reason = "it is an action"
	case *ir.CurrentTime, *ir.LocalRef:
		reason = "it is read-only"
	}
	c.report(e, "", "cannot assign to %s: %s", c.written(e), reason)
}

// Expressions.

func (c *checker) errMismatch(e ast.Expr, got, want *types.Type, p place) {
	if got.Name == want.Name && len(c.errs) > 0 {
		return // the loaded and the rejected definition of one event
	}
	c.report(e, c.conversionHint(e, got, want), "%s must be %s, not %s", p, want, got)
}

func (c *checker) errNoResult(e *ast.Call) {
	c.report(e, "", "%s returns nothing, so its call has no value", c.written(calledName(e.Fn)))
}

func (c *checker) errNotCallable(fn ast.Expr, t *types.Type) {
	hint := "remove the parentheses"
	if t == types.Any {
		hint = "cast it to its action type first"
	}
	c.report(calledName(fn), hint, "%s is %s, not an action", c.written(calledName(fn)), t)
}

func (c *checker) errArgumentCount(e *ast.Call, params []*types.Type, names []string) {
	callee := c.written(calledName(e.Fn))
	c.report(calledName(e.Fn), c.signatureHint(callee, params, names),
		"%s takes %s, not %d", callee, count(len(params), "argument"), len(e.Args))
}

func (c *checker) errFieldCount(e *ast.Call, t *types.Type) {
	hint := c.fieldsHint(t)
	if len(e.Args) == 0 {
		hint = "'new " + c.written(e.Fn) + "' gives every field its default"
	}
	c.report(e.Fn, hint, "%s has %s, but is given %s", t, count(len(t.Fields), "field"), count(len(e.Args), "value"))
}

func (c *checker) errNoConstructor(e *ast.Call, t *types.Type) {
	c.report(e.Fn, c.constructorHint(e, t), "%s has no constructor", t)
}

func (c *checker) errNoSuchConstructor(e *ast.Call, given *types.Type) {
	if c.broken(given) {
		return
	}
	callee := c.written(e.Fn)
	var forms []string
	for _, a := range given.Result.Constructors() {
		forms = append(forms, signature(callee, a.Type.Params, a.ParamNames))
	}
	c.report(e.Fn, "write "+strings.Join(forms, " or "), "there is no constructor %s", signature(callee, given.Params, nil))
}

func (c *checker) errNotIndexable(e *ast.Index, t *types.Type) {
	c.report(e.X, c.indexHint(e, t), "only a sequence or dictionary can be indexed, not %s", t)
}

func (c *checker) errCast(e *ast.Cast, from, to *types.Type) {
	c.report(e, c.conversionHint(e.X, from, to), "cannot cast %s to %s: a cast only takes a value out of an any", from, to)
}

func (c *checker) errEmptyLiteral(e ast.Expr, want *types.Type) {
	noun, example := "sequence", "'new sequence<string>'"
	if _, ok := e.(*ast.DictLit); ok {
		noun, example = "dictionary", "'new dictionary<string, integer>'"
	}
	if want == nil || want == types.Any {
		c.report(e, "name the type, as in "+example, "nothing here says what this empty %s holds", noun)
	} else {
		c.report(e, "", "%s is needed here, not an empty %s", want, noun)
	}
}

func (c *checker) errMixedElements(e ast.Expr, got, first *types.Type) {
	c.report(e, "to mix types, put <any> in front of the first one", "this element is %s, but the first one is %s", got, first)
}

func (c *checker) errUnary(e *ast.Unary, t *types.Type) {
	c.report(e, c.unwrapHint(e.X, t, nil), "operator '%s' is not defined on %s", e.Op, t)
}

func (c *checker) errOperandsDiffer(e *ast.Binary, left, right *types.Type) {
	if e.Y.Where() == e.OpSpan {
		return // the 1 that the parser made of "++", which it has reported
	}
	c.report(e.OpSpan, c.operandsHint(e, left, right), "operator '%s' needs operands of one type, not %s and %s", e.Op, left, right)
}

func (c *checker) errOperator(e *ast.Binary, t *types.Type) {
	c.report(e.OpSpan, c.operatorHint(e, t), "operator '%s' is not defined on %s", e.Op, t)
}

// Statements.

func (c *checker) errUnused(e ast.Expr, t *types.Type) {
	hint := ""
	if b, ok := e.(*ast.Binary); ok && b.Op == ast.Eq {
		hint = "'=' compares; write ':=' to assign"
	} else if t.Kind == types.KindAction {
		hint = c.callHint(e, t)
	}
	c.report(e, hint, "this value is not used")
}

func (c *checker) errMissingReturn(d *ast.ActionDecl) {
	c.report(diag.Span{Start: d.Body.End - 1, End: d.Body.End}, "every path must end in return, throw or die",
		"%s can end without returning a value", d.Name.Name)
}

func (c *checker) errReturnNeedsValue(s *ast.Return, a *types.Action) {
	c.report(s, "", "%s returns %s, so 'return' needs a value", a.Name, a.Type.Result)
}

func (c *checker) errReturnHasValue(e ast.Expr, a *types.Action, t *types.Type) {
	hint := ""
	if !c.broken(t) {
		hint = "add 'returns " + t.Name + "' after its parameters"
	}
	c.report(e, hint, "%s is not declared to return a value", a.Name)
}

func (c *checker) errReturnInListener(e ast.Expr) {
	c.report(e, "the body runs after the action has returned; store the value, or send it in an event",
		"a listener's body cannot return a value")
}

func (c *checker) errOutsideLoop(s ast.Stmt, word string) {
	if len(c.body.loops) > 0 {
		c.report(s, "the body runs after the loop has ended; 'return;' ends one firing", "'%s' cannot leave a listener's body", word)
	} else {
		c.report(s, "", "'%s' is not inside a loop", word)
	}
}

func (c *checker) errNotASequence(e ast.Expr, t *types.Type) {
	hint := c.unwrapHint(e, t, nil)
	if t.Kind == types.KindDictionary {
		hint = "loop over " + c.receiver(e) + ".keys() or " + c.receiver(e) + ".values()"
	}
	c.report(e, hint, "'for' needs a sequence, not %s", t)
}

func (c *checker) errLoopVariable(id *ast.Ident, has, elem *types.Type) {
	c.report(id, "", "loop variable %s is %s, but the elements are %s", id.Name, has, elem)
}

func (c *checker) errNeverEmpty(e ast.Expr, t *types.Type) {
	hint := ""
	if cast, ok := e.(*ast.Cast); ok {
		hint = "write <optional<" + c.written(cast.Type) + "> > to test what an any holds"
	}
	c.report(e, hint, "'ifpresent' needs an optional, any, action, context, listener, stream or chunk, not %s", t)
}

func (c *checker) errCaseAny(w *ast.Type) {
	c.report(w, "use 'default'", "an any never holds another any, so this case cannot match")
}

func (c *checker) errRepeatedCase(w, first *ast.Type) {
	c.report(w, "", "there is already a case for %s, on line %d", c.written(w), c.line(first))
}

func (c *checker) errCatchType(w *ast.Type) {
	c.report(w, "there is one exception type; getType() tells the kinds apart", "'catch' takes a %s, not %s", types.Exception, c.written(w))
}

func (c *checker) errLogLevel(level *ast.Ident) {
	c.report(level, c.levelHint(level.Name), "unknown log level %s", level.Name)
}

func (c *checker) errSpawn(fn ast.Expr, t *types.Type) {
	c.report(fn, c.unwrapHint(fn, t, nil), "'spawn' needs an action, not %s", t)
}

func (c *checker) errSendValue(s *ast.Send, t *types.Type) {
	c.report(s.Value, c.unwrapHint(s.Value, t, nil), "'%s' needs an event, not %s", s.Verb, t)
}

func (c *checker) errUnroutable(n ast.Node, t *types.Type) {
	c.report(n, c.obstacle(t, (*types.Type).Routable), "%s cannot be routed, sent or listened for", t)
}

func (c *checker) errDestination(e ast.Expr, t *types.Type) {
	c.report(e, c.unwrapHint(e, t, nil), "a destination must be string, context, sequence<context> or %s, not %s", types.Channel, t)
}

// Listeners.

func (c *checker) errListenerTarget(on *ast.On, t *types.Type) {
	c.report(keyword(on, "on"), "", "'on' gives a listener, which cannot be stored in %s", t)
}

func (c *checker) errTemplateType(name *ast.QName, t *types.Type) {
	c.report(name, "", "only events can be listened for, not %s", t)
}

func (c *checker) errPositionalAfterNamed(q *ast.Qualifier) {
	c.report(q, "name its field too", "a qualifier without a field name cannot follow one that has a name")
}

func (c *checker) errQualifierCount(w *ast.Template, given int, t *types.Type) {
	hint := c.fieldsHint(t)
	if given < len(t.Fields) {
		hint = "write * for each field that does not matter, or name the ones that do: " + t.Fields[0].Name + " = ..."
	}
	c.report(w.Type, hint, "%s has %s, but the template has %s", t, count(len(t.Fields), "field"), count(given, "qualifier"))
}

func (c *checker) errNoField(name *ast.Ident, t *types.Type) {
	near := c.nearest(name.Name, func() []string { return fieldNames(t) })
	c.report(name, didYouMean(near), "%s has no field %s", t, name.Name)
}

func (c *checker) errTestedTwice(q *ast.Qualifier, f types.Field) {
	c.report(q, "for two bounds write a range: "+f.Name+" in [low : high]", "field %s is already tested in this template", f.Name)
}

func (c *checker) errWildcardTested(q *ast.Qualifier, f types.Field) {
	c.report(q, "test it in the listener's body, or remove 'wildcard' from the field", "a template cannot test %s, which is a wildcard field", f.Name)
}

func (c *checker) errNotTestable(q *ast.Qualifier, f types.Field) {
	c.report(q, "test it in the listener's body", "a template cannot test %s, which is %s", f.Name, f.Type)
}

func (c *checker) errNotOrdered(q *ast.Qualifier, f types.Field) {
	c.report(q, "", "a template can test %s only with =, because it is %s", f.Name, f.Type)
}

func (c *checker) errAnyQualifier(q *ast.Qualifier) {
	c.report(q, "", "any(...) takes only 'typeName = ...' and 'values = ...', once each")
}

func (c *checker) errValuesWithoutTypeName(q *ast.Qualifier) {
	c.report(q, "add 'typeName = ...'", "any(...) cannot test values without a type name")
}

func (c *checker) errCoassignedTypes(name *ast.Ident, first, second *types.Type) {
	c.report(name, "use two names or two listeners", "%s cannot be both %s and %s", name.Name, first, second)
}

func (c *checker) errCoassignmentType(name *ast.Ident, has, matched *types.Type) {
	c.report(name, "write 'as "+name.Name+"' to declare a new variable", "%s is %s, but the template matches %s", name.Name, has, matched)
}
