package bytecode

// Op is an operation.
type Op uint16

// The operations. "Word" forms touch only a register's number word, and so need no write barrier.
const (
	// Moves and constants.

	Halt      Op = iota // leave the interpreter; only in the machine's own entry code
	MoveWord            // A = B
	Move                // A = B
	LoadInt             // A = the signed immediate
	LoadHigh            // A = the immediate shifted into the top half, which covers most float literals
	LoadWord            // A = a boolean or numeric constant
	LoadConst           // A = a constant
	LoadEmpty           // A = "", or the empty value of any type that has one
	LoadTime            // A = currentTime

	// Globals and fields, by byte offset.

	GetGlobalWord // A = global B
	GetGlobal     // A = global B
	SetGlobalWord // global B = A
	SetGlobal     // global B = A
	GetFieldWord  // A = B.C
	GetField      // A = B.C
	SetFieldWord  // B.C = A
	SetField      // B.C = A

	// Integers. And, Or and Xor serve booleans too.

	Add    // A = B + C
	AddImm // A = B + C
	Sub    // A = B - C
	Mul    // A = B * C
	MulImm // A = B * C
	Div    // A = B / C
	Rem    // A = B % C
	And    // A = B and C
	Or     // A = B or C
	Xor    // A = B xor C
	XorImm // A = B xor C, which is "not" with 1 or -1
	Shl    // A = B << C
	Shr    // A = B >> C

	// Floats.

	AddFloat   // A = B + C
	SubFloat   // A = B - C
	MulFloat   // A = B * C
	DivFloat   // A = B / C
	NegFloat   // A = -B
	AbsFloat   // A = B.abs()
	SqrtFloat  // A = B.sqrt()
	IntToFloat // A = B.toFloat()

	// The commonest conversions and comparisons of other types.

	WrapWord    // A = an any or optional that holds the boolean or number B, of type C
	WrapObject  // A = one that holds the record, sequence or dictionary B
	CastWord    // A = <C> B, for a boolean or number
	CastObject  // A = <C> B, for a record, sequence or dictionary
	EqualString // A = 0 if B = C, else not 0

	// Jumps. All of them poll the interrupt flag when taken.

	Jump           // always
	JumpEq         // if A = B
	JumpNe         // if A != B
	JumpLt         // if A < B
	JumpLe         // if A <= B
	JumpEqImm      // if A = B
	JumpNeImm      // if A != B
	JumpLtImm      // if A < B
	JumpLeImm      // if A <= B
	JumpGtImm      // if A > B
	JumpGeImm      // if A >= B
	JumpEqFloat    // if A = B
	JumpNeFloat    // if A != B
	JumpLtFloat    // if A < B
	JumpLeFloat    // if A <= B
	JumpNotLtFloat // if not A < B
	JumpNotLeFloat // if not A <= B
	JumpEmpty      // if the any or optional A is empty
	JumpNil        // if the action, context or chunk A is empty
	JumpNotHeld    // unless the any A holds type B

	// Sequences. Each group of four is in the order of value.Class.

	Size       // A = B.size()
	GetByte    // A = B[C]
	GetWord    // A = B[C]
	GetRef     // A = B[C]
	GetPair    // A = B[C]
	SetByte    // B[C] = A
	SetWord    // B[C] = A
	SetRef     // B[C] = A
	SetPair    // B[C] = A
	AppendByte // B.append(A)
	AppendWord // B.append(A)
	AppendRef  // B.append(A)
	AppendPair // B.append(A)
	ForStart   // A = a cursor at the start of B
	ForByte    // if cursor B has an element, A = it, and jump
	ForWord    // as ForByte
	ForRef     // as ForByte
	ForPair    // as ForByte

	// Calls. The callee's frame starts at A, where it also leaves its result.

	Call        // call Callees[C]
	CallValue   // call the action value B, of type C
	Return      // leave the function
	ReturnWord  // leave it with result A
	ReturnValue // leave it with result A

	// Pairs. Each stands in for the first of two instructions, and also runs the second, which follows unchanged.

	AddImmJumpLt
	AddImmJumpLe
	AddJumpLt
	AddJumpLe
	MulAdd
	MulAddFloat
	MulSubFloat
	GetFieldAdd
	GetFieldAddFloat
	AddSetGlobal
	AddImmSetGlobal
	AddFloatSetGlobal
	AddReturn
	AddImmCall
	RemJumpNe
	ToFloatAdd
	AddFloatSetField
	AddSetField
	GetWordAdd
	AddImmGetWord
	CopyWord
	GetWordJumpLe
	GetWordJumpLt
	GetRefGetField
	GetRefGetWord
	SizeJumpLt
	MoveWordCall
	MoveCall
	LoadIntCall
	MoveWordTwice
	MoveMoveWord
	GetFieldTwice
	CopyField
	CopyWholeField
	GetGlobalAddImm
	GetGlobalGetField
	GetFieldReturn

	// The rest call out of the interpreter's loop.

	CallNative     // A = Natives[C] applied to the registers from B on
	AddDecimal     // A = B + C
	SubDecimal     // A = B - C
	MulDecimal     // A = B * C
	DivDecimal     // A = B / C
	NegDecimal     // A = -B
	CompareDecimal // A = -1, 0 or 1 as B is below, at or above C; 2 if they are unordered
	CompareString  // as CompareDecimal
	Compare        // as CompareDecimal, for B and the next register, of type C
	Equal          // as EqualString, for B and the next register, of type C
	Concat         // A = the text of the registers from B on, whose types are Texts[C]
	NewRecord      // A = a record of type C, whose fields the next instructions set
	NewMessage     // as NewRecord, for an event that only a Send will see
	NewDefault     // A = the default value of type C
	GetEntry       // A = B[C], in a dictionary
	GetEntryOr     // A = B[C], if there is such an entry
	SetEntry       // B[C] = A
	HasKey         // A = B.hasKey(C)
	Length         // A = B.length()
	Wrap           // A = an any or optional that holds B, of type C
	Unwrap         // A = what B holds, known to be of type C
	Cast           // A = <C> B
	Bind           // A = action Actions[C] on the receiver B
	Alive          // A = whether B, a listener or stream of type C, is live
	Throw          // throw A
	Unmatched      // throw, because no case matches A
	Die            // end the instance
	Print          // print A
	Log            // log A at level B
	JumpQuiet      // if log level B is off
	Send           // produce event A as Senders[C] says; the next register holds its destination
	Spawn          // spawn action value A; its arguments follow, then its context
	Listen         // A = a new Listeners[C], from the captures and operands from B on
	Consume        // A = a new Consumers[C], from the streams and captures from B on

	NumOps
)

// An operation's format has a letter for each of A, B and C:
//
//	w p v   a register that is read: its number word, both words, or whichever it holds
//	W P     a register that is written: its number word, or both words
//	r       the first of several registers that are read
//	B       the base of a callee's frame
//	i f     a signed immediate; a field's offset
//	j       a jump, in instructions from this one
//	# J k   32 bits over B and C: an immediate, a jump, or an index into Consts
//	t c n   an index into Types, Callees or Natives
//	g       an index into Types, linked to the tag that an any has for it
//	d x     an index into Actions or Texts
//	s l     an index into Senders or Listeners
//	q       an index into Consumers
//	-       unused
var formats = [NumOps]struct{ name, operands string }{
	Halt:              {"Halt", "-"},
	MoveWord:          {"MoveWord", "Ww"},
	Move:              {"Move", "Pp"},
	LoadInt:           {"LoadInt", "W#"},
	LoadHigh:          {"LoadHigh", "W#"},
	LoadWord:          {"LoadWord", "Wk"},
	LoadConst:         {"LoadConst", "Pk"},
	LoadEmpty:         {"LoadEmpty", "P"},
	LoadTime:          {"LoadTime", "W"},
	GetGlobalWord:     {"GetGlobalWord", "Wf"},
	GetGlobal:         {"GetGlobal", "Pf"},
	SetGlobalWord:     {"SetGlobalWord", "wf"},
	SetGlobal:         {"SetGlobal", "pf"},
	GetFieldWord:      {"GetFieldWord", "Wpf"},
	GetField:          {"GetField", "Ppf"},
	SetFieldWord:      {"SetFieldWord", "wpf"},
	SetField:          {"SetField", "ppf"},
	Add:               {"Add", "Www"},
	AddImm:            {"AddImm", "Wwi"},
	Sub:               {"Sub", "Www"},
	Mul:               {"Mul", "Www"},
	MulImm:            {"MulImm", "Wwi"},
	Div:               {"Div", "Www"},
	Rem:               {"Rem", "Www"},
	And:               {"And", "Www"},
	Or:                {"Or", "Www"},
	Xor:               {"Xor", "Www"},
	XorImm:            {"XorImm", "Wwi"},
	Shl:               {"Shl", "Www"},
	Shr:               {"Shr", "Www"},
	AddFloat:          {"AddFloat", "Www"},
	SubFloat:          {"SubFloat", "Www"},
	MulFloat:          {"MulFloat", "Www"},
	DivFloat:          {"DivFloat", "Www"},
	NegFloat:          {"NegFloat", "Ww"},
	AbsFloat:          {"AbsFloat", "Ww"},
	SqrtFloat:         {"SqrtFloat", "Ww"},
	IntToFloat:        {"IntToFloat", "Ww"},
	WrapWord:          {"WrapWord", "Pwg"},
	WrapObject:        {"WrapObject", "Pp"},
	CastWord:          {"CastWord", "Wpg"},
	CastObject:        {"CastObject", "Ppt"},
	EqualString:       {"EqualString", "Wpp"},
	Jump:              {"Jump", "-J"},
	JumpEq:            {"JumpEq", "wwj"},
	JumpNe:            {"JumpNe", "wwj"},
	JumpLt:            {"JumpLt", "wwj"},
	JumpLe:            {"JumpLe", "wwj"},
	JumpEqImm:         {"JumpEqImm", "wij"},
	JumpNeImm:         {"JumpNeImm", "wij"},
	JumpLtImm:         {"JumpLtImm", "wij"},
	JumpLeImm:         {"JumpLeImm", "wij"},
	JumpGtImm:         {"JumpGtImm", "wij"},
	JumpGeImm:         {"JumpGeImm", "wij"},
	JumpEqFloat:       {"JumpEqFloat", "wwj"},
	JumpNeFloat:       {"JumpNeFloat", "wwj"},
	JumpLtFloat:       {"JumpLtFloat", "wwj"},
	JumpLeFloat:       {"JumpLeFloat", "wwj"},
	JumpNotLtFloat:    {"JumpNotLtFloat", "wwj"},
	JumpNotLeFloat:    {"JumpNotLeFloat", "wwj"},
	JumpEmpty:         {"JumpEmpty", "p-j"},
	JumpNil:           {"JumpNil", "p-j"},
	JumpNotHeld:       {"JumpNotHeld", "ptj"},
	Size:              {"Size", "Wp"},
	GetByte:           {"GetByte", "Wpw"},
	GetWord:           {"GetWord", "Wpw"},
	GetRef:            {"GetRef", "Ppw"},
	GetPair:           {"GetPair", "Ppw"},
	SetByte:           {"SetByte", "wpw"},
	SetWord:           {"SetWord", "wpw"},
	SetRef:            {"SetRef", "ppw"},
	SetPair:           {"SetPair", "ppw"},
	AppendByte:        {"AppendByte", "wp"},
	AppendWord:        {"AppendWord", "wp"},
	AppendRef:         {"AppendRef", "pp"},
	AppendPair:        {"AppendPair", "pp"},
	ForStart:          {"ForStart", "Pp"},
	ForByte:           {"ForByte", "Wpj"},
	ForWord:           {"ForWord", "Wpj"},
	ForRef:            {"ForRef", "Ppj"},
	ForPair:           {"ForPair", "Ppj"},
	Call:              {"Call", "B-c"},
	CallValue:         {"CallValue", "Bpt"},
	Return:            {"Return", "-"},
	ReturnWord:        {"ReturnWord", "w"},
	ReturnValue:       {"ReturnValue", "p"},
	AddImmJumpLt:      {"AddImmJumpLt", "Wwi"},
	AddImmJumpLe:      {"AddImmJumpLe", "Wwi"},
	AddJumpLt:         {"AddJumpLt", "Www"},
	AddJumpLe:         {"AddJumpLe", "Www"},
	MulAdd:            {"MulAdd", "Www"},
	MulAddFloat:       {"MulAddFloat", "Www"},
	MulSubFloat:       {"MulSubFloat", "Www"},
	GetFieldAdd:       {"GetFieldAdd", "Wpf"},
	GetFieldAddFloat:  {"GetFieldAddFloat", "Wpf"},
	AddSetGlobal:      {"AddSetGlobal", "Www"},
	AddImmSetGlobal:   {"AddImmSetGlobal", "Wwi"},
	AddFloatSetGlobal: {"AddFloatSetGlobal", "Www"},
	AddReturn:         {"AddReturn", "Www"},
	AddImmCall:        {"AddImmCall", "Wwi"},
	RemJumpNe:         {"RemJumpNe", "Www"},
	ToFloatAdd:        {"ToFloatAdd", "Ww"},
	AddFloatSetField:  {"AddFloatSetField", "Www"},
	AddSetField:       {"AddSetField", "Www"},
	GetWordAdd:        {"GetWordAdd", "Wpw"},
	AddImmGetWord:     {"AddImmGetWord", "Wwi"},
	CopyWord:          {"CopyWord", "Wpw"},
	GetWordJumpLe:     {"GetWordJumpLe", "Wpw"},
	GetWordJumpLt:     {"GetWordJumpLt", "Wpw"},
	GetRefGetField:    {"GetRefGetField", "Ppw"},
	GetRefGetWord:     {"GetRefGetWord", "Ppw"},
	SizeJumpLt:        {"SizeJumpLt", "Wp"},
	MoveWordCall:      {"MoveWordCall", "Ww"},
	MoveCall:          {"MoveCall", "Pp"},
	LoadIntCall:       {"LoadIntCall", "W#"},
	MoveWordTwice:     {"MoveWordTwice", "Ww"},
	MoveMoveWord:      {"MoveMoveWord", "Pp"},
	GetFieldTwice:     {"GetFieldTwice", "Wpf"},
	CopyField:         {"CopyField", "Wpf"},
	CopyWholeField:    {"CopyWholeField", "Ppf"},
	GetGlobalAddImm:   {"GetGlobalAddImm", "Wf"},
	GetGlobalGetField: {"GetGlobalGetField", "Wf"},
	GetFieldReturn:    {"GetFieldReturn", "Wpf"},
	CallNative:        {"CallNative", "Prn"},
	AddDecimal:        {"AddDecimal", "Www"},
	SubDecimal:        {"SubDecimal", "Www"},
	MulDecimal:        {"MulDecimal", "Www"},
	DivDecimal:        {"DivDecimal", "Www"},
	NegDecimal:        {"NegDecimal", "Ww"},
	CompareDecimal:    {"CompareDecimal", "Www"},
	CompareString:     {"CompareString", "Wpp"},
	Compare:           {"Compare", "Wrt"},
	Equal:             {"Equal", "Wrt"},
	Concat:            {"Concat", "Prx"},
	NewRecord:         {"NewRecord", "P-t"},
	NewMessage:        {"NewMessage", "P-t"},
	NewDefault:        {"NewDefault", "P-t"},
	GetEntry:          {"GetEntry", "Ppv"},
	GetEntryOr:        {"GetEntryOr", "vpv"},
	SetEntry:          {"SetEntry", "vpv"},
	HasKey:            {"HasKey", "Wpv"},
	Length:            {"Length", "Wp"},
	Wrap:              {"Wrap", "Pvt"},
	Unwrap:            {"Unwrap", "Ppt"},
	Cast:              {"Cast", "Ppt"},
	Bind:              {"Bind", "Pvd"},
	Alive:             {"Alive", "Wpt"},
	Throw:             {"Throw", "p"},
	Unmatched:         {"Unmatched", "p"},
	Die:               {"Die", "-"},
	Print:             {"Print", "p"},
	Log:               {"Log", "pi"},
	JumpQuiet:         {"JumpQuiet", "-ij"},
	Send:              {"Send", "p-s"},
	Spawn:             {"Spawn", "p-s"},
	Listen:            {"Listen", "Prl"},
	Consume:           {"Consume", "Prq"},
}

func (op Op) String() string { return formats[op].name }

// Pair describes a fused operation: First and Second, when adjacent, can run as Fused.
type Pair struct{ First, Second, Fused Op }

// Pairs lists the fused operations.
var Pairs = [...]Pair{
	{AddImm, JumpLt, AddImmJumpLt},
	{AddImm, JumpLe, AddImmJumpLe},
	{Add, JumpLt, AddJumpLt},
	{Add, JumpLe, AddJumpLe},
	{Mul, Add, MulAdd},
	{MulFloat, AddFloat, MulAddFloat},
	{MulFloat, SubFloat, MulSubFloat},
	{GetFieldWord, Add, GetFieldAdd},
	{GetFieldWord, AddFloat, GetFieldAddFloat},
	{Add, SetGlobalWord, AddSetGlobal},
	{AddImm, SetGlobalWord, AddImmSetGlobal},
	{AddFloat, SetGlobalWord, AddFloatSetGlobal},
	{Add, ReturnWord, AddReturn},
	{AddImm, Call, AddImmCall},
	{Rem, JumpNeImm, RemJumpNe},
	{IntToFloat, AddFloat, ToFloatAdd},
	{AddFloat, SetFieldWord, AddFloatSetField},
	{Add, SetFieldWord, AddSetField},
	{GetWord, Add, GetWordAdd},
	{AddImm, GetWord, AddImmGetWord},
	{GetWord, SetWord, CopyWord},
	{GetWord, JumpLe, GetWordJumpLe},
	{GetWord, JumpLt, GetWordJumpLt},
	{GetRef, GetFieldWord, GetRefGetField},
	{GetRef, GetWord, GetRefGetWord},
	{Size, JumpLt, SizeJumpLt},
	{GetFieldWord, ReturnWord, GetFieldReturn},
	{GetGlobalWord, GetFieldWord, GetGlobalGetField},
	{GetGlobalWord, AddImm, GetGlobalAddImm},
	{GetField, SetField, CopyWholeField},
	{GetFieldWord, SetFieldWord, CopyField},
	{GetFieldWord, GetFieldWord, GetFieldTwice},
	{Move, MoveWord, MoveMoveWord},
	{MoveWord, MoveWord, MoveWordTwice},
	{LoadInt, Call, LoadIntCall},
	{Move, Call, MoveCall},
	{MoveWord, Call, MoveWordCall},
}
