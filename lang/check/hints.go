package check

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// maxExplained is how many errors of a file get the hints that search. Each search takes time in
// proportion to the program, so a file full of errors would otherwise take quadratic time.
const maxExplained = 100

func (c *checker) explaining() bool { return !c.surveying && len(c.errs) < maxExplained }

func (c *checker) nearest(name string, candidates func() []string) string {
	if !c.explaining() {
		return ""
	}
	return diag.Nearest(name, candidates())
}

func didYouMean(name string) string {
	if name == "" {
		return ""
	}
	return "did you mean '" + name + "'?"
}

func actionNames(actions []*types.Action) []string {
	names := make([]string, len(actions))
	for i, a := range actions {
		names[i] = a.Name
	}
	return names
}

func fieldNames(t *types.Type) []string {
	names := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		names[i] = f.Name
	}
	return names
}

// fullNames lists the types and monitors that a full name can reach, sorted.
func (c *checker) fullNames() []string {
	if !c.explaining() {
		return nil
	}
	names := slices.AppendSeq(slices.Clone(c.scope.Names()), maps.Keys(c.declared))
	names = slices.AppendSeq(names, maps.Keys(builtInAggregates))
	for _, t := range types.AllPredeclared() {
		names = append(names, t.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// shortNames lists the types that a bare name can reach.
func (c *checker) shortNames() []string {
	names := slices.Collect(maps.Keys(c.usings))
	for _, full := range c.fullNames() {
		if t := c.searchType(types.ShortName(full)); t != nil && t.Kind != types.KindMonitor {
			names = append(names, types.ShortName(full))
		}
	}
	return names
}

// valueNames lists the variables, constants and actions that a bare name can reach.
func (c *checker) valueNames() []string {
	names := slices.AppendSeq([]string{"currentTime", "true", "false"}, maps.Keys(c.tables[c.owner.typ]))
	for _, v := range c.vars.stack {
		names = append(names, v.local.Name)
	}
	return names
}

func (c *checker) isPackage(name string) bool {
	return slices.ContainsFunc(c.fullNames(), func(full string) bool { return packageOf(full) == name })
}

func (c *checker) usingHint(short string) string {
	var lines []string
	for _, full := range c.fullNames() {
		if types.ShortName(full) == short && c.byFullName(full).Kind != types.KindMonitor {
			lines = append(lines, "'using "+full+";'")
		}
	}
	if lines == nil {
		return ""
	}
	return "add " + strings.Join(lines[:min(len(lines), 3)], " or ")
}

// foreignType returns EPL's word for a type of another language.
func foreignType(name string) string {
	switch strings.ToLower(name) {
	case "int", "long", "short", "byte", "int32", "int64", "uint", "integer":
		return "integer"
	case "double", "real", "number", "float32", "float64", "float":
		return "float"
	case "bool", "boolean":
		return "boolean"
	case "str", "char", "string":
		return "string"
	case "list", "array", "arraylist", "vector":
		return "sequence<T>"
	case "map", "dict", "hashmap":
		return "dictionary<K, V>"
	case "object":
		return "any"
	}
	return ""
}

func (c *checker) typeHint(name string) string {
	if hint := c.usingHint(name); hint != "" {
		return hint
	}
	switch name {
	case "void":
		return "an action that returns nothing has no 'returns' clause"
	case "var", "let", "auto", "val":
		return "a declaration starts with the variable's type, as in 'integer n := 0;'"
	}
	if word := foreignType(name); word != "" {
		return "EPL calls it " + word
	}
	return didYouMean(c.nearest(name, c.shortNames))
}

func (c *checker) fullNameHint(name string) string {
	for _, full := range c.fullNames() {
		if types.ShortName(full) == types.ShortName(name) {
			return didYouMean(full)
		}
	}
	// Among long names that share a package, the package alone would make any two look alike.
	var siblings []string
	for _, full := range c.fullNames() {
		if packageOf(full) == packageOf(name) {
			siblings = append(siblings, types.ShortName(full))
		}
	}
	if near := diag.Nearest(types.ShortName(name), siblings); near != "" {
		return didYouMean(near)
	}
	return "load the file that defines " + name + " before this one"
}

func (c *checker) nameHint(name string) string {
	switch name {
	case "null", "nil", "None", "NULL", "undefined":
		return "EPL has no null; use an optional<T>, and test it with ifpresent"
	case "this":
		if c.body.self != nil {
			return "EPL calls it self"
		}
		return "name a monitor's variables and actions directly"
	case "len":
		return "use s.size() for a container, and s.length() for a string"
	}
	if !c.explaining() {
		return ""
	}
	for _, ended := range slices.Backward(c.vars.ended) {
		if ended.Name == name {
			return fmt.Sprintf("the %s declared on line %d ends with its block", name, c.line(ended))
		}
	}
	if m := c.owner.space.monitor; m != c.owner.typ && c.tables[m][name].kind != noMember {
		return "an event's actions cannot see the monitor's " + name + "; pass it as an argument"
	}
	if hint := c.usingHint(name); hint != "" {
		return hint
	}
	return didYouMean(c.nearest(name, func() []string { return append(c.valueNames(), c.shortNames()...) }))
}

func (c *checker) annotationHint(name string) string {
	var names []string
	for _, k := range annotationKinds {
		names = append(names, types.ShortName(k.fullName))
	}
	if near := diag.Nearest(types.ShortName(name), names); near != "" {
		return didYouMean(near)
	}
	return "the annotations are " + strings.Join(names, ", ")
}

func (c *checker) levelHint(name string) string {
	var names []string
	for level := ir.Trace; level <= ir.Off; level++ {
		if strings.HasPrefix(strings.ToUpper(name), level.String()) {
			return didYouMean(level.String())
		}
		names = append(names, level.String())
	}
	if near := diag.Nearest(name, names); near != "" {
		return didYouMean(near)
	}
	return "the levels are " + strings.Join(names, ", ")
}

// synonyms returns the methods that may do what a method of another language does.
func synonyms(name string) []string {
	switch name {
	case "length", "len", "count", "size":
		return []string{"size", "length"}
	case "push", "add", "push_back", "put", "set", "append", "insert":
		return []string{"append", "add"}
	case "extend", "addAll", "concat":
		return []string{"appendSequence"}
	case "contains", "containsKey", "has", "includes":
		return []string{"hasKey", "contains"}
	case "delete", "erase", "pop", "removeAt":
		return []string{"remove"}
	case "indexOf", "find":
		return []string{"find", "indexOf"}
	case "strip":
		return []string{"trim"}
	case "keySet":
		return []string{"keys"}
	case "toLowerCase", "lower":
		return []string{"toLower"}
	case "toUpperCase", "upper":
		return []string{"toUpper"}
	case "toInteger", "toInt":
		return []string{"toInteger", "round"}
	case "toDouble":
		return []string{"toFloat"}
	case "get":
		return []string{"getOr", "getEntry"}
	case "log":
		return []string{"ln"}
	case "cancel", "stop":
		return []string{"quit"}
	case "message":
		return []string{"getMessage"}
	}
	return nil
}

func (c *checker) memberHint(e *ast.Select, t *types.Type) string {
	if !c.explaining() {
		return ""
	}
	name := e.Name.Name
	switch {
	case t.Kind == types.KindAction && t.Result != nil && c.member(t.Result, name).kind != noMember,
		t.Kind == types.KindOptional && c.member(t.Elem, name).kind != noMember:
		return c.unwrapHint(e.X, t, nil)
	case name == "equals":
		return "'=' compares by content"
	case name == "hash" && t.Kind == types.KindEvent:
		return "write (<any> " + c.written(e.X) + ").hash()"
	}
	for _, other := range synonyms(name) {
		if a := t.Action(other); a != nil && a.Origin == types.BuiltIn {
			return "use " + signature(other, a.Type.Params, a.ParamNames)
		}
	}
	names := actionNames(t.AllActions())
	for _, k := range t.AllConstants() {
		names = append(names, k.Name)
	}
	if hasVisibleFields(t) {
		names = append(names, fieldNames(t)...)
	}
	if near := diag.Nearest(name, names); near != "" || t != types.Any {
		return didYouMean(near)
	}
	return "cast it to its type first: (<T> " + c.written(e.X) + ")." + name
}

// receiver returns the source of e in a form that a dot can follow.
func (c *checker) receiver(e ast.Expr) string {
	switch e.(type) {
	case *ast.Binary, *ast.Unary, *ast.Cast, *ast.New:
		return "(" + c.written(e) + ")"
	}
	return c.written(e)
}

func (c *checker) callHint(e ast.Expr, action *types.Type) string {
	if len(action.Params) > 0 {
		return "to call it, add its arguments: " + c.receiver(e) + "(...)"
	}
	return "to call it, add parentheses: " + c.receiver(e) + "()"
}

// unwrapHint says how to get at the value inside an any, an optional or an uncalled action. want may be nil.
func (c *checker) unwrapHint(e ast.Expr, got, want *types.Type) string {
	switch {
	case got == types.Any && want != nil:
		return "cast it: <" + want.Name + "> " + c.receiver(e)
	case got == types.Any:
		return "cast it to its type first: <T> " + c.receiver(e)
	case got.Kind == types.KindOptional && (want == nil || want == got.Elem):
		return "it may be empty: use ifpresent, " + c.receiver(e) + ".getOr(...) or " + c.receiver(e) + ".getOrThrow()"
	case got.Kind == types.KindAction && got.Result != nil && (want == nil || want == got.Result):
		return c.callHint(e, got)
	}
	return ""
}

func (c *checker) conversionHint(e ast.Expr, got, want *types.Type) string {
	if hint := c.unwrapHint(e, got, want); hint != "" {
		return hint
	}
	if want.Kind == types.KindOptional {
		want = want.Elem
	}
	x := c.receiver(e)
	switch {
	case got.IsNumber() && (want.IsNumber() || want == types.String):
		return c.numberHint(e, got, want)
	case got == types.String && want.IsPrimitive():
		return "to read it, write " + want.Name + ".parse(" + c.written(e) + ")"
	case got == types.String && want == types.Exception:
		return "write com.apama.exceptions.Exception(" + c.written(e) + ", \"IllegalArgumentException\"), or another kind"
	case want == types.String && !got.CanBeEmpty():
		return "write " + x + ".toString()"
	case want == types.Boolean && got == types.Integer:
		return "compare it: " + x + " != 0"
	case want == types.Boolean && got.CanBeEmpty():
		return "use ifpresent to test whether it is empty"
	case want.Kind == types.KindAction && want.Result == got && isCall(e):
		return "to pass the action itself, leave out the parentheses"
	case want.Kind == got.Kind && want.Elem == types.Any:
		return "a container is not converted as a whole; copy its elements into a " + want.Name
	}
	return ""
}

func isCall(e ast.Expr) bool {
	_, ok := e.(*ast.Call)
	return ok
}

// respelt returns a literal number as a literal of another type, or "" if there is no such spelling.
func (c *checker) respelt(e ast.Expr, got, want *types.Type) string {
	digits := c.written(e)
	if literal(e) == nil || !got.IsNumber() || strings.ContainsAny(digits, "xX(") {
		return ""
	}
	if want == types.String {
		return strconv.Quote(digits)
	}
	if digits = strings.TrimSuffix(digits, "d"); got == types.Integer {
		digits += ".0"
	}
	switch whole, fraction, hasPoint := strings.Cut(digits, "."); {
	case want == types.Float:
		return digits
	case want == types.Decimal:
		return digits + "d"
	case want == types.Integer && hasPoint && strings.Trim(fraction, "0") == "":
		return whole
	}
	return ""
}

func (c *checker) numberHint(e ast.Expr, got, want *types.Type) string {
	if respelt := c.respelt(e, got, want); respelt != "" {
		return "write " + respelt
	}
	if want == types.Integer {
		return "write " + c.receiver(e) + ".round(), or use floor() or ceil()"
	}
	if b, ok := e.(*ast.Binary); ok && b.Op == ast.Div && got == types.Integer {
		return "dividing integers drops the remainder; convert both operands with " + converter(want)
	}
	return "write " + c.receiver(e) + "." + converter(want)
}

// converter returns the call that gives the primitive type t, such as toFloat().
func converter(t *types.Type) string { return "to" + strings.ToUpper(t.Name[:1]) + t.Name[1:] + "()" }

// operandsHint picks the side that is the more natural to convert.
func (c *checker) operandsHint(e *ast.Binary, left, right *types.Type) string {
	if hint := c.unwrapHint(e.X, left, right); hint != "" {
		return hint
	}
	if hint := c.unwrapHint(e.Y, right, left); hint != "" {
		return hint
	}
	switch {
	case e.Op == ast.Rem && left.IsNumber() && right.IsNumber():
		return "% is for integers; float and decimal have fmod"
	case left.IsNumber() && right.IsNumber() && (left == types.Integer || right != types.Integer && literal(e.X) != nil):
		return c.numberHint(e.X, left, right)
	case left.IsNumber() && right.IsNumber():
		return c.numberHint(e.Y, right, left)
	}
	if inner, ok := e.X.(*ast.Binary); ok && isComparison(inner.Op) && isComparison(e.Op) {
		return "comparisons do not chain; join two of them with 'and'"
	}
	if inner, ok := e.Y.(*ast.Binary); ok && isComparison(inner.Op) && left == types.Integer && appliesTo(e.Op, types.Boolean) {
		return "'" + string(e.Op) + "' binds less tightly than a comparison; add parentheses"
	}
	return ""
}

func (c *checker) operatorHint(e *ast.Binary, t *types.Type) string {
	switch {
	case isComparison(e.Op):
		return c.obstacle(t, (*types.Type).Comparable)
	case e.Op == ast.Rem && t.IsNumber():
		return "write " + c.receiver(e.X) + ".fmod(" + c.written(e.Y) + ")"
	case e.Op == ast.Add && t.Kind == types.KindSequence:
		return "appendSequence adds one sequence to another"
	}
	return c.unwrapHint(e.X, t, nil)
}

func (c *checker) indexHint(e *ast.Index, t *types.Type) string {
	switch x, i := c.receiver(e.X), c.written(e.Index); t {
	case types.String:
		return "write " + x + ".substring(" + i + ", " + i + " + 1)"
	case types.Any:
		return "write " + x + ".getEntry(" + i + "), or cast it first"
	}
	return c.unwrapHint(e.X, t, nil)
}

func (c *checker) constructorHint(e *ast.Call, t *types.Type) string {
	switch {
	case t.Kind == types.KindMonitor || t.Kind == types.KindAggregate:
		return "it is " + kindName(t) + ", not an event"
	case len(e.Args) != 1:
	case t == types.Any:
		return "write <any> " + c.receiver(e.Args[0])
	case t == types.Integer:
		return "convert with a method: round(), floor(), ceil() or toInteger()"
	case t.IsPrimitive():
		return "convert with a method: " + c.receiver(e.Args[0]) + "." + converter(t)
	}
	return "'new " + c.written(e.Fn) + "' gives its default value"
}

// maxListed is the most parameters or fields that a hint spells out.
const maxListed = 12

// signature writes a callee with its parameters. Their names may be nil.
func signature(callee string, params []*types.Type, names []string) string {
	var parts []string
	for i, p := range params {
		if i == maxListed {
			parts = append(parts, "...")
			break
		}
		if parts = append(parts, p.Name); i < len(names) {
			parts[i] += " " + names[i]
		}
	}
	return callee + "(" + strings.Join(parts, ", ") + ")"
}

func (c *checker) signatureHint(callee string, params []*types.Type, names []string) string {
	if len(params) == 0 || !c.explaining() || slices.Contains(params, c.invalid) {
		return ""
	}
	return "it is " + signature(callee, params, names)
}

func (c *checker) fieldsHint(t *types.Type) string {
	if !c.explaining() {
		return ""
	}
	fields := make([]*types.Type, len(t.Fields))
	for i, f := range t.Fields {
		fields[i] = f.Type
	}
	return c.signatureHint(types.ShortName(t.Name), fields, fieldNames(t))
}

// obstacle names the part of t that keeps it from having a trait.
func (c *checker) obstacle(t *types.Type, has func(*types.Type) bool) string {
	if !c.explaining() {
		return ""
	}
	field := ""
	for seen := map[*types.Type]bool{}; !seen[t]; {
		seen[t] = true
		switch t.Kind {
		case types.KindEvent:
			f := t.Fields[slices.IndexFunc(t.Fields, func(f types.Field) bool { return !has(f.Type) })]
			field, t = "field "+f.Name+" of "+t.Name, f.Type
		case types.KindSequence, types.KindOptional, types.KindDictionary:
			if t.Key != nil && !has(t.Key) {
				t = t.Key
			} else {
				t = t.Elem
			}
		default:
			if field == "" {
				return ""
			}
			return "the cause is the " + t.Name + " in " + field
		}
	}
	return "the cause is that " + t.Name + " can contain itself"
}
