package parser

import "github.com/weir-epl/weir/lang/diag"

type token struct {
	diag.Span
	kind       kind
	startsLine bool
	indent     uint16 // of the token's line
	closer     int32  // for "{", the index of its "}"
}

type kind uint8

const (
	tEOF     kind = iota
	tIllegal      // already reported
	tName
	tInt
	tFloat
	tDecimal
	tString

	tAssign
	tEq
	tNe
	tLt
	tLe
	tGt // never joined to what follows, because it also closes type arguments
	tShl
	tPlus
	tMinus
	tStar
	tSlash
	tPercent
	tArrow
	tDot
	tComma
	tSemicolon
	tColon
	tAtSign
	tLParen
	tRParen
	tLBracket
	tRBracket
	tLBrace
	tRBrace // empty if it was made up for an unclosed "{"

	tStrayBrace // a "}" that closes nothing
	tCompound   // "+=" and the like
	tIncrement  // "++" or "--" that no operand follows
	tForeign    // any other operator that EPL lacks

	// Keywords come last.
	kSimpleType  // integer, string, any, ...
	kGenericType // sequence, dictionary, optional, stream
	kReserved    // has no use, or one only in the middle of a production
	kAction
	kAggregate
	kAll
	kAnd
	kAs
	kAt
	kBool
	kCatch
	kCompleted
	kConstant
	kCurrentTime
	kElse
	kEvent
	kImport
	kIn
	kMonitor
	kNew
	kNot
	kOr
	kPackage
	kPersistent
	kReturns
	kStatic
	kUnmatched
	kUsing
	kWait
	kWildcard
	kWithin
	kXor

	// Those that start a statement come last of all.
	kBreak
	kContinue
	kDie
	kEmit // or enqueue
	kFor
	kFrom
	kIf
	kIfPresent
	kLog
	kOn
	kPrint
	kReturn
	kRoute
	kSend
	kSpawn
	kSwitch
	kThrow
	kTry
	kWhile
)

func (k kind) isKeyword() bool       { return k >= kSimpleType }
func (k kind) isWord() bool          { return k == tName || k.isKeyword() }
func (k kind) startsStatement() bool { return k >= kBreak }

func (k kind) startsDeclaration() bool {
	switch k {
	case kAction, kAggregate, kConstant, kEvent, kImport, kMonitor, kPackage, kPersistent, kStatic, kUsing, tAtSign:
		return true
	}
	return false
}

// keywords leaves out the words that programs also use as names: call, streamsource, context, listener, case,
// default, and those of stream queries.
var keywords = map[string]kind{
	"any": kSimpleType, "boolean": kSimpleType, "chunk": kSimpleType, "decimal": kSimpleType,
	"float": kSimpleType, "integer": kSimpleType, "location": kSimpleType, "string": kSimpleType,

	"dictionary": kGenericType, "optional": kGenericType, "sequence": kGenericType, "stream": kGenericType,

	"bounded": kReserved, "then": kReserved, "to": kReserved,
	"unbounded": kReserved,

	"action": kAction, "aggregate": kAggregate, "all": kAll, "and": kAnd, "as": kAs, "at": kAt, "break": kBreak,
	"catch": kCatch, "completed": kCompleted, "constant": kConstant, "continue": kContinue,
	"currentTime": kCurrentTime, "die": kDie, "else": kElse, "emit": kEmit, "enqueue": kEmit, "event": kEvent,
	"false": kBool, "for": kFor, "from": kFrom, "if": kIf, "ifpresent": kIfPresent, "import": kImport, "in": kIn,
	"log": kLog, "monitor": kMonitor, "new": kNew, "not": kNot, "on": kOn, "or": kOr, "package": kPackage,
	"persistent": kPersistent, "print": kPrint, "return": kReturn, "returns": kReturns, "route": kRoute,
	"send": kSend, "spawn": kSpawn, "static": kStatic, "switch": kSwitch, "throw": kThrow, "true": kBool,
	"try": kTry, "unmatched": kUnmatched, "using": kUsing, "wait": kWait, "while": kWhile, "wildcard": kWildcard,
	"within": kWithin, "xor": kXor,
}

// punctuation gives the kind of each character that is a token by itself.
var punctuation = [128]kind{
	'=': tEq, '<': tLt, '>': tGt, '+': tPlus, '-': tMinus, '*': tStar, '/': tSlash, '%': tPercent, '.': tDot,
	',': tComma, ';': tSemicolon, ':': tColon, '@': tAtSign, '(': tLParen, ')': tRParen, '[': tLBracket,
	']': tRBracket, '{': tLBrace, '}': tRBrace, '?': tForeign, '&': tForeign, '|': tForeign, '^': tForeign,
	'~': tForeign,
}
