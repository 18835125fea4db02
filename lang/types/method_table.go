package types

// method is a row of the table of built-in methods.
//
// In params and result, self is the receiver's type, key and elem are its type arguments, frame is
// StackTraceElement and generic is the type of GenericAction. []T is sequence<T>, and {}T is dictionary<T,T>.
type method struct {
	on     kinds
	name   string
	params string
	result string
	flags  methodFlags
}

// kinds is a set of Kind.
type kinds uint32

const (
	onBoolean    kinds = 1 << KindBoolean
	onInteger    kinds = 1 << KindInteger
	onString     kinds = 1 << KindString
	onAny        kinds = 1 << KindAny
	onOptional   kinds = 1 << KindOptional
	onListener   kinds = 1 << KindListener
	onStream     kinds = 1 << KindStream
	onContext    kinds = 1 << KindContext
	onChunk      kinds = 1 << KindChunk
	onAction     kinds = 1 << KindAction
	onSequence   kinds = 1 << KindSequence
	onDictionary kinds = 1 << KindDictionary
	onEvent      kinds = 1 << KindEvent
	onLocation   kinds = 1 << KindLocation
	onChannel    kinds = 1 << KindChannel
	onException  kinds = 1 << KindException
	onFrame      kinds = 1 << KindStackTraceElement
	onMonitor    kinds = 1 << KindMonitor

	onReals    kinds = 1<<KindFloat | 1<<KindDecimal
	onNumbers        = onInteger | onReals
	onValues         = onMonitor - 1
	onOpaque         = onListener | onStream | onChunk | onAction
	onReadable       = onValues &^ (onOpaque | onContext)
)

type methodFlags uint8

const (
	static  methodFlags = 1 << iota
	changes             // the receiver, or anything else
	unnamed             // programs cannot look it up
	ifParseable
	ifComparable

	constructor = static | unnamed
)

const genericRow = 0

// methodTable holds only constants, so that it costs nothing at start-up.
var methodTable = [...]method{
	genericRow: {onAny, "callGeneric", "[]any arguments", "any", unnamed | changes},

	{onValues, "toString", "", "string", 0},
	{onReadable, "parse", "string text", "self", static | ifParseable},
	{onReadable, "canParse", "string text", "boolean", static | ifParseable},
	{onValues &^ (onOpaque | onEvent), "hash", "", "integer", ifComparable},
	{onValues &^ (onBoolean | onNumbers | onListener | onContext | onAction), "clone", "", "self", 0},

	{onNumbers, "abs", "", "self", 0},
	{onNumbers, "pow", "self exponent", "self", 0},
	{onNumbers, "rand", "", "self", changes},
	{onNumbers, "max", "self a, self b", "self", static},
	{onNumbers, "min", "self a, self b", "self", static},
	{onNumbers, "toFloat", "", "float", 0},
	{onNumbers, "toDecimal", "", "decimal", 0},

	{onInteger, "getUnique", "", "integer", static | changes},
	{onInteger, "incrementCounter", "string name", "integer", static | changes},

	{onReals, "ceil", "", "integer", 0},
	{onReals, "floor", "", "integer", 0},
	{onReals, "round", "", "integer", 0},
	{onReals, "integralPart", "", "integer", 0},
	{onReals, "exponent", "", "integer", 0},
	{onReals, "ilogb", "", "integer", 0},
	{onReals, "fractionalPart", "", "self", 0},
	{onReals, "mantissa", "", "self", 0},
	{onReals, "sqrt", "", "self", 0},
	{onReals, "cbrt", "", "self", 0},
	{onReals, "exp", "", "self", 0},
	{onReals, "ln", "", "self", 0},
	{onReals, "log10", "", "self", 0},
	{onReals, "sin", "", "self", 0},
	{onReals, "cos", "", "self", 0},
	{onReals, "tan", "", "self", 0},
	{onReals, "asin", "", "self", 0},
	{onReals, "acos", "", "self", 0},
	{onReals, "atan", "", "self", 0},
	{onReals, "sinh", "", "self", 0},
	{onReals, "cosh", "", "self", 0},
	{onReals, "tanh", "", "self", 0},
	{onReals, "asinh", "", "self", 0},
	{onReals, "acosh", "", "self", 0},
	{onReals, "atanh", "", "self", 0},
	{onReals, "erf", "", "self", 0},
	{onReals, "gammal", "", "self", 0},
	{onReals, "fmod", "self divisor", "self", 0},
	{onReals, "atan2", "self x", "self", 0},
	{onReals, "scalbn", "integer exponent", "self", 0},
	{onReals, "nextAfter", "self toward", "self", 0},
	{onReals, "nextafter", "self toward", "self", 0},
	{onReals, "bitEquals", "self other", "boolean", 0},
	{onReals, "isNaN", "", "boolean", 0},
	{onReals, "isFinite", "", "boolean", 0},
	{onReals, "isInfinite", "", "boolean", 0},
	{onReals, "formatFixed", "integer places", "string", 0},
	{onReals, "formatScientific", "integer digits", "string", 0},

	{onString, "length", "", "integer", 0},
	{onString, "isEmpty", "", "boolean", 0},
	{onString, "empty", "", "boolean", 0},
	{onString, "find", "string text", "integer", 0},
	{onString, "rfind", "string text", "integer", 0},
	{onString, "findFrom", "string text, integer start", "integer", 0},
	{onString, "contains", "string text", "boolean", 0},
	{onString, "startsWith", "string text", "boolean", 0},
	{onString, "endsWith", "string text", "boolean", 0},
	{onString, "substring", "integer start, integer end", "string", 0},
	{onString, "substringFrom", "integer start", "string", 0},
	{onString, "ltrim", "", "string", 0},
	{onString, "rtrim", "", "string", 0},
	{onString, "trim", "", "string", 0},
	{onString, "toLower", "", "string", 0},
	{onString, "toUpper", "", "string", 0},
	{onString, "quote", "", "string", 0},
	{onString, "intern", "", "string", 0},
	{onString, "join", "[]string items", "string", 0},
	{onString, "split", "string text", "[]string", 0},
	{onString, "tokenize", "string text", "[]string", 0},
	{onString, "replaceAll", "string old, string replacement", "string", 0},
	{onString, "replace", "string regex, string replacement", "string", 0},
	{onString, "matches", "string regex", "boolean", 0},
	{onString, "search", "string regex", "[]string", 0},
	{onString, "groupSearch", "string regex", "[]string", 0},
	{onString, "toInteger", "", "integer", 0},
	{onString, "toFloat", "", "float", 0},
	{onString, "toDecimal", "", "decimal", 0},
	{onString, "toBoolean", "", "boolean", 0},

	{onLocation, "new", "float x1, float y1, float x2, float y2", "self", constructor},
	{onLocation, "expand", "float distance", "self", 0},
	{onLocation, "inside", "self outer", "boolean", 0},

	{onSequence, "size", "", "integer", 0},
	{onSequence, "isEmpty", "", "boolean", 0},
	{onSequence, "empty", "", "boolean", 0},
	{onSequence, "append", "elem item", "", changes},
	{onSequence, "appendSequence", "self items", "", changes},
	{onSequence, "insert", "elem item, integer index", "", changes},
	{onSequence, "remove", "integer index", "", changes},
	{onSequence, "clear", "", "", changes},
	{onSequence, "reverse", "", "", changes},
	{onSequence, "sort", "", "", changes | ifComparable},
	{onSequence, "indexOf", "elem item", "integer", ifComparable},
	{onSequence, "contains", "elem item", "boolean", ifComparable},
	{onSequence, "getOr", "integer index, elem fallback", "elem", 0},
	{onSequence, "setSize", "integer size", "", changes},
	{onSequence, "setCapacity", "integer capacity", "", changes},

	{onDictionary, "size", "", "integer", 0},
	{onDictionary, "isEmpty", "", "boolean", 0},
	{onDictionary, "empty", "", "boolean", 0},
	{onDictionary, "add", "key key, elem value", "", changes},
	{onDictionary, "remove", "key key", "", changes},
	{onDictionary, "clear", "", "", changes},
	{onDictionary, "hasKey", "key key", "boolean", 0},
	{onDictionary, "getOr", "key key, elem fallback", "elem", 0},
	{onDictionary, "getOrDefault", "key key", "elem", 0},
	{onDictionary, "getOrAdd", "key key, elem fallback", "elem", changes},
	{onDictionary, "getOrAddDefault", "key key", "elem", changes},
	{onDictionary, "keys", "", "[]key", 0},
	{onDictionary, "values", "", "[]elem", 0},

	{onOptional, "empty", "", "boolean", 0},
	{onOptional, "getOr", "elem fallback", "elem", 0},
	{onOptional, "getOrThrow", "", "elem", 0},

	{onAny, "empty", "", "boolean", 0},
	{onAny, "isSequence", "", "boolean", 0},
	{onAny, "isDictionary", "", "boolean", 0},
	{onAny, "isEvent", "", "boolean", 0},
	{onAny, "getTypeName", "", "string", 0},
	{onAny, "valueToString", "", "string", 0},
	{onAny, "getDeclaredElementType", "", "string", 0},
	{onAny, "getDeclaredKeyType", "", "string", 0},
	{onAny, "newInstance", "string typeName", "any", static},
	{onAny, "parseType", "string typeName, string text", "any", static},
	{onAny, "getEntry", "any key", "any", 0},
	{onAny, "setEntry", "any key, any value", "", changes},
	{onAny, "hasEntry", "any key", "boolean", 0},
	{onAny, "getEntries", "", "[]any", 0},
	{onAny, "getKeys", "", "[]any", 0},
	{onAny, "getGenericSequence", "", "[]any", 0},
	{onAny, "getGenericDictionary", "", "{}any", 0},
	{onAny, "getField", "string name", "any", 0},
	{onAny, "setField", "string name, any value", "", changes},
	{onAny, "hasField", "string name", "boolean", 0},
	{onAny, "getFieldNames", "", "[]string", 0},
	{onAny, "getFieldTypes", "", "[]string", 0},
	{onAny, "getFieldValues", "", "[]string", 0},
	{onAny, "getConstant", "string name", "any", 0},
	{onAny, "hasConstant", "string name", "boolean", 0},
	{onAny, "getConstantNames", "", "[]string", 0},
	{onAny, "getAction", "string name", "any", 0},
	{onAny, "hasAction", "string name", "boolean", 0},
	{onAny, "getActionName", "", "string", 0},
	{onAny, "getActionReturnTypeName", "", "string", 0},
	{onAny, "getActionNames", "", "[]string", 0},
	{onAny, "getActionParameterNames", "", "[]string", 0},
	{onAny, "getActionParameterTypeNames", "", "[]string", 0},
	{onAny, "getActionParameterTypes", "", "[]string", 0},
	{onAny, "getActionParameters", "", "{}string", 0},
	{onAny, "getGenericAction", "", "generic", 0},

	{onEvent, "getName", "", "string", static},
	{onEvent, "getFieldNames", "", "[]string", static},
	{onEvent, "getFieldTypes", "", "[]string", static},
	{onEvent, "getFieldValues", "", "[]string", 0},
	{onEvent, "getTime", "", "float", 0},
	{onEvent, "isExternal", "", "boolean", 0},

	{onAction | onChunk | onContext, "empty", "", "boolean", 0},
	{onChunk, "getOwner", "", "string", 0},

	{onContext, "new", "string name", "self", constructor | changes},
	{onContext, "newWithVisibility", "string name, boolean public", "self", constructor | changes},
	{onContext, "current", "", "self", static},
	{onContext, "getId", "", "integer", 0},
	{onContext, "iqSize", "", "integer", 0},
	{onContext, "getName", "", "string", 0},
	{onContext, "isPublic", "", "boolean", 0},

	{onListener | onStream, "quit", "", "", changes},
	{onListener | onStream, "empty", "", "boolean", 0},

	{onChannel, "newNamed", "string name", "self", constructor},
	{onChannel, "newOfContext", "context target", "self", constructor},
	{onChannel, "empty", "", "boolean", 0},

	{onMonitor, "subscribe", "string channel", "", static | changes},
	{onMonitor, "unsubscribe", "string channel", "", static | changes},

	{onException, "new", "string message, string type", "self", constructor},
	{onException, "getMessage", "", "string", 0},
	{onException, "getType", "", "string", 0},
	{onException, "toStringWithStackTrace", "", "string", 0},
	{onException, "getStackTrace", "", "[]frame", 0},

	{onFrame, "getTypeName", "", "string", 0},
	{onFrame, "getActionName", "", "string", 0},
	{onFrame, "getFilename", "", "string", 0},
	{onFrame, "getLineNumber", "", "integer", 0},
}
