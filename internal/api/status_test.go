package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheStatusLineHasApamasFieldsInOrder(t *testing.T) {
	s := Status{
		Instances: 1, Contexts: 2, Listeners: 3, RouteQueue: 4, InputQueue: 5, OutputQueue: 6, PublicInputQueue: 7,
		SlowestContext: "a \"b\"\nc", SlowestContextQueue: 8, SlowestContextLag: 9, Received: 10, Delivered: 11, Routed: 12,
		Receivers: 13, VirtualKB: 14, ResidentKB: 15, RunQueue: 16, SwapIn: 17, SwapOut: 18, SlowestReceiver: None, SlowestReceiverQueue: 19,
	}
	assert.Equal(t, `sm=1 nctx=2 ls=3 rq=4 iq=5 oq=6 icq=7 lcn="a 'b' c" lcq=8 lct=9.0 rx=10 tx=11 rt=12 nc=13 `+
		`vm=14 pm=15 runq=16 si=17.0 so=18.0 srn="<none>" srq=19 jvm=0`, s.Line())
}
