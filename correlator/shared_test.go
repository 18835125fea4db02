package correlator_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
)

func TestSharedGlobals(t *testing.T) {
	for _, parallel := range []bool{false, true} {
		var printed []string
		c := correlator.New(correlator.Config{Parallel: parallel, VerifyBytecode: true, Print: func(line string) { printed = append(printed, line) }})
		inject := func(text string) { require.NoError(t, c.Inject(correlator.Source{Name: "x.mon", Data: []byte(text)})) }
		inject(`event G {} event H {} event Go {}`)
		inject(`monitor A { G $sharedGlobals; integer n := 1; action onload() { on all Go() { n := n + 1; print n; } } }`)
		// The order of declaration does not matter, but the type and the group do. A spawn takes a copy.
		inject(`monitor B { G $sharedGlobals; string s; integer n; action onload() { s := "s"; n := n * 10; spawn clear(); }
			action clear() { n := 0; } }`)
		inject(`monitor C { G $sharedGlobals; float n; string s; action onload() { print s + n.toString(); } }`)
		inject(`monitor D { H $sharedGlobals; integer n; action onload() { print n; } }`)
		require.NoError(t, c.SendText("", "Go()"))
		require.NoError(t, c.Delete(correlator.Deletion{Names: []string{"G"}, Force: true}))
		inject(`event G {} monitor E { G $sharedGlobals; integer n; action onload() { print n; } }`)
		c.Close()
		require.Equal(t, []string{"s0", "0", "11", "0"}, printed)
	}
}
