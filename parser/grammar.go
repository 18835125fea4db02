package parser

import "github.com/weir-epl/weir/lang/ast"

// Each of these interfaces, like ast.Expr and ast.Pattern, stands for a function that plugIns gives to participle.
type (
	nameRule    interface{ ast.Node } // *ast.Ident
	qnameRule   interface{ ast.Node } // *ast.QName
	stringRule  interface{ ast.Node } // *ast.StringLit
	typeRule    interface{ ast.Node } // *ast.Type
	blockRule   interface{ ast.Node } // *ast.Block
	bodyRule    interface{ ast.Node } // *ast.Block, whose braces are optional
	casesRule   interface{ ast.Node } // *ast.Switch with no subject
	targetRule  interface{ ast.Expr } // an expression that stops before "="
	valueRule   interface{ ast.Expr } // what follows ":=": an expression or a listener
	membersRule any                   // []ast.Decl
)

// The productions leave out the closing ";", since a listener takes none and a missing one is forgiven.

// Declarations.
type (
	packageOrUsing struct {
		Name qnameRule `parser:"('package' | 'using') @@"`
	}

	annotation struct {
		Name qnameRule  `parser:"'@' @@"`
		Args []ast.Expr `parser:"'(' ((?! ')') @@ (',' @@)*)? ')'"`
	}

	eventDecl struct {
		Name    nameRule    `parser:"'event' @@"`
		Members membersRule `parser:"@@"`
	}

	monitorDecl struct {
		Persistent bool        `parser:"@'persistent'?"`
		Name       nameRule    `parser:"'monitor' @@"`
		Members    membersRule `parser:"@@"`
	}

	aggregateDecl struct {
		Bounded   bool        `parser:"'aggregate' (@'bounded'"`
		Unbounded bool        `parser:"| @'unbounded')?"`
		Name      nameRule    `parser:"@@"`
		Params    []param     `parser:"'(' ((?! ')') @@ (',' @@)*)? ')'"`
		Result    typeRule    `parser:"'returns' @@"`
		Members   membersRule `parser:"@@"`
	}

	actionDecl struct {
		Static bool      `parser:"@'static'?"`
		Name   nameRule  `parser:"'action' @@"`
		Params []param   `parser:"('(' ((?! ')') @@ (',' @@)*)? ')')?"`
		Result typeRule  `parser:"('returns' @@)?"`
		Body   blockRule `parser:"@@"`
	}

	param struct {
		Type typeRule `parser:"@@"`
		Name nameRule `parser:"@@"`
	}

	constDecl struct {
		Type  typeRule  `parser:"'constant' @@"`
		Name  nameRule  `parser:"@@"`
		Value valueRule `parser:"':=' @@"`
	}

	importDecl struct {
		Plugin stringRule `parser:"'import' @@"`
		Alias  nameRule   `parser:"'as' @@"`
	}

	// variables declares fields, globals or locals.
	variables struct {
		Type typeRule   `parser:"@@"`
		Vars []variable `parser:"@@ (',' @@)*"`
	}

	variable struct {
		Name nameRule  `parser:"@@"`
		Init valueRule `parser:"(':=' @@)?"`
	}
)

// Statements. The keyword of an "if" or "ifpresent" clause has been consumed, and "else" is left to ifChain.
type (
	simpleStmt struct {
		Target targetRule `parser:"@@"`
		Value  valueRule  `parser:"(':=' @@)?"`
	}

	ifClause struct {
		Cond ast.Expr  `parser:"@@ 'then'?"`
		Then blockRule `parser:"@@"`
	}

	ifPresentClause struct {
		Bindings []binding `parser:"@@ (',' @@)*"`
		Then     blockRule `parser:"@@"`
	}

	binding struct {
		Value ast.Expr `parser:"@@"`
		Name  nameRule `parser:"('as' @@)?"`
	}

	switchStmt struct {
		Subject binding   `parser:"'switch' '(' @@ ')'"`
		Cases   casesRule `parser:"@@"`
	}

	caseClause struct {
		Type typeRule  `parser:"('case' @@ | 'default') ':'"`
		Body blockRule `parser:"@@"`
	}

	whileStmt struct {
		Cond ast.Expr `parser:"'while' @@"`
		Body bodyRule `parser:"@@"`
	}

	forStmt struct {
		Var  nameRule `parser:"'for' @@"`
		Seq  ast.Expr `parser:"'in' @@"`
		Body bodyRule `parser:"@@"`
	}

	tryStmt struct {
		Body   blockRule `parser:"'try' @@"`
		Caught param     `parser:"'catch' '(' @@ ')'"`
		Catch  blockRule `parser:"@@"`
	}

	returnStmt struct {
		Value ast.Expr `parser:"'return' ((?! ';' | '}') @@)?"`
	}

	throwStmt struct {
		Value ast.Expr `parser:"'throw' @@"`
	}

	printStmt struct {
		Value ast.Expr `parser:"'print' @@"`
	}

	logStmt struct {
		Value ast.Expr `parser:"'log' @@"`
		Level nameRule `parser:"('at' @@)?"`
	}

	routeStmt struct {
		Value ast.Expr `parser:"'route' @@"`
	}

	sendStmt struct {
		Value ast.Expr `parser:"'send' @@"`
		To    ast.Expr `parser:"'to' @@"`
	}

	emitStmt struct {
		Value ast.Expr `parser:"('emit' | 'enqueue') @@"`
		To    ast.Expr `parser:"('to' @@)?"`
	}

	spawnStmt struct {
		Call ast.Expr `parser:"'spawn' @@"`
		To   ast.Expr `parser:"('to' @@)?"`
	}

	onStmt struct {
		Pattern ast.Pattern `parser:"'on' @@"`
		Body    bodyRule    `parser:"@@"`
	}
)
