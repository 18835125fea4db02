package compile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/check"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/parser"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/compile"
)

// run returns what a program prints and logs.
func run(t *testing.T, source string, plain bool) (lines []string) {
	t.Helper()
	c := correlator.New(correlator.Config{
		Unoptimised: plain, VerifyBytecode: true, LogLevel: correlator.Warn,
		Print: func(line string) { lines = append(lines, line) },
		Log:   func(e correlator.LogEntry) { lines = append(lines, e.Text) },
	})
	defer c.Close()
	require.NoError(t, c.Inject(correlator.Source{Name: "app.mon", Data: []byte(source)}))
	return lines
}

type nothingLoaded struct{}

func (nothingLoaded) Lookup(string) *types.Type   { return nil }
func (nothingLoaded) Names() []string             { return nil }
func (nothingLoaded) Plugin(string) *types.Plugin { return nil }

func compiled(t *testing.T, source string) (*bytecode.Unit, error) {
	t.Helper()
	file, errs := parser.Parse("app.mon", []byte(source))
	require.Empty(t, errs)
	checked, errs := check.File(file, nothingLoaded{})
	require.Empty(t, errs)
	unit, errs := compile.Unit(checked, compile.Options{})
	if len(errs) > 0 {
		return nil, errs
	}
	return unit, unit.Verify()
}

func TestALoopTakesOneJumpAndLoadsNoConstant(t *testing.T) {
	unit, err := compiled(t, `event E { static action sum(integer n) returns float {
		float total := 0.0; integer i := 0;
		while i < n { total := total + i.toFloat() * 0.1; i := i + 1; }
		return total;
	} }`)
	require.NoError(t, err)
	assert.Equal(t, `E.sum (app.mon:1, 8 registers)
     0  [2]    LoadInt           r4, 0
     1  [2]    LoadInt           r5, 0
     2  [3]    LoadWord          r6, .1
     3  [3]    Jump              -> 8
     4  [3]    IntToFloat        r7, r5
     5  [3]    MulAddFloat       r7, r7, r6
     6  [3]    AddFloat          r4, r4, r7
     7  [3]    AddImmJumpLt      r5, r5, 1
     8  [3]    JumpLt            r5, r3, -> 4
     9  [4]    ReturnWord        r4
    10  [4]    Return
`, unit.Disassemble())
}

func TestOnlyAListenerThatLeavesItsEventAloneBorrowsIt(t *testing.T) {
	for body, borrows := range map[string]bool{
		`total := total + e.n + e.q[0] + e.inner.n;`:  true,
		`print e.toString(); route e;`:                true,
		`for total in e.q {} total := e.q.size();`:    true,
		`total := e.read() + look(e);`:                true,
		`on E(n = e.n) {}`:                            true,
		`e.n := 1;`:                                   false,
		`e.inner.n := 1;`:                             false,
		`e.q.append(1);`:                              false,
		`e.write();`:                                  false,
		`kept := e;`:                                  false,
		`kept.q := e.q;`:                              false,
		`keep(e);`:                                    false,
		`any a := e;`:                                 false,
		`action<> f := e.write;`:                      false,
		`on E() { print e.toString(); }`:              false,
		`on E() { e.n := e.n + 1; }`:                  false,
		`on E() { print e.n.toString(); } e.write();`: false,
		`on E() { on E() { print e.n.toString(); } }`: true,
	} {
		unit, err := compiled(t, `event Inner { integer n; }
			event E { integer n; sequence<integer> q; Inner inner; action read() returns integer { return n; } action write() { n := 1; } }
			monitor M {
				integer total; E kept;
				action look(E e) returns integer { return e.read(); }
				action keep(E e) { kept := e; }
				action onload() { on all E() as e { `+body+` } }
			}`)
		require.NoError(t, err)
		listener := bytecode.Of(unit.Monitors[0].Type.Action("onload")).Listeners[0]
		assert.Equal(t, borrows, listener.Nodes[0].Target.Borrow, body)
	}
}

func TestJumpsReachAcrossAHugeAction(t *testing.T) {
	source := `monitor M { action onload() {
		integer n := 0; integer pass; integer zero := 0;
		for pass in [0, 1, 2] {
			try { if pass > 0 { ` + strings.Repeat("n := n + pass; ", 40_000) + ` n := n / zero; } }
			catch (com.apama.exceptions.Exception e) { print n.toString(); }
		}
	} }`
	assert.Equal(t, []string{"40000", "120000"}, run(t, source, false))
}

func TestTheLimitOnVariables(t *testing.T) {
	program := func(locals int) string {
		var b strings.Builder
		for i := range locals {
			fmt.Fprintf(&b, "integer v%d := %d; ", i, i)
		}
		return fmt.Sprintf("monitor M { action onload() { %s print v%d.toString(); } }", b.String(), locals-1)
	}
	assert.Equal(t, []string{"4089"}, run(t, program(4090), false))
	_, err := compiled(t, program(4100))
	assert.ErrorContains(t, err, "this action needs more than 4093 variables and intermediate values at once")
}

func TestTheVerifierRejectsDamagedCode(t *testing.T) {
	for want, damage := range map[string]func(code []bytecode.Instr){
		"out of range":            func(code []bytecode.Instr) { code[0].A = 100 * bytecode.SlotSize },
		"header is overwritten":   func(code []bytecode.Instr) { code[0].A = 0 },
		"may not hold":            func(code []bytecode.Instr) { code[0].Op = bytecode.LoadInt },
		"control leaves the code": func(code []bytecode.Instr) { code[2] = code[1] },
	} {
		unit, err := compiled(t, `event E { static action f() { print "text"; } }`)
		require.NoError(t, err)
		damage(unit.Funcs[0].Code)
		assert.ErrorContains(t, unit.Verify(), want)
	}
}
