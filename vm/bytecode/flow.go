package bytecode

import "github.com/weir-epl/weir/lang/types"

// Flow is what one function does with events, as far as its code shows. Like Origin, it serves reports.
type Flow struct {
	// Channels has the constant channel of each statement that sends to one.
	Channels map[*Sender]string
	// Subscribes lists the constant arguments of monitor.subscribe. SubscribesMore is set if there are others.
	Subscribes     []string
	SubscribesMore bool
	// Feeders has, for each input of a consumer, the source or query that makes the stream. It is nil for one
	// that comes from elsewhere.
	Feeders map[*Consumer][]*Site
	// Reaches lists the functions that it calls, spawns, names or leaves to run later.
	Reaches []*Func
}

// Flow reads the function's code.
func (fn *Func) Flow() *Flow {
	flow := &Flow{Channels: map[*Sender]string{}, Feeders: map[*Consumer][]*Site{}, Reaches: fn.reaches()}
	for pc := range fn.Code {
		switch in := &fn.Code[pc]; in.Op {
		case Send:
			if sender := fn.Senders[in.C]; sender.To == types.String {
				if name, ok := fn.constantText(pc, in.A+SlotSize); ok {
					flow.Channels[sender] = name
				}
			}
		case CallNative:
			if method := fn.Natives[in.C].Def; method.Origin != types.BuiltIn || method.Name != "subscribe" {
				continue
			}
			if name, ok := fn.constantText(pc, in.B+SlotSize); ok {
				flow.Subscribes = append(flow.Subscribes, name)
			} else {
				flow.SubscribesMore = true
			}
		case Consume:
			consumer := fn.Consumers[in.C]
			for i := range consumer.Inputs {
				flow.Feeders[consumer] = append(flow.Feeders[consumer], fn.streamMaker(pc, in.B+uint16(i)*SlotSize))
			}
		default:
		}
	}
	return flow
}

// constantText accepts only a load just before its use, since a variable could be set on another path.
func (fn *Func) constantText(at int, register uint16) (string, bool) {
	if at == 0 || fn.Code[at-1].A != register {
		return "", false
	}
	if in := &fn.Code[at-1]; in.Op == LoadConst {
		return fn.Consts[in.Wide()].Str(), true
	}
	return "", fn.Code[at-1].Op == LoadEmpty
}

func (fn *Func) streamMaker(at int, register uint16) *Site {
	pc := fn.lastWrite(at, register)
	if pc < 0 {
		return nil
	}
	switch in := &fn.Code[pc]; in.Op.Unfused() {
	case Move:
		return fn.streamMaker(pc, in.B)
	case Listen:
		return &fn.Listeners[in.C].Site
	case Consume:
		return &fn.Consumers[in.C].Site
	default:
		return nil
	}
}

func (fn *Func) reaches() (list []*Func) {
	add := func(funcs ...*Func) {
		for _, f := range funcs {
			if f != nil {
				list = append(list, f)
			}
		}
	}
	addExprs := func(exprs ...*Expr) {
		for _, e := range exprs {
			if e != nil {
				add(e.Func)
			}
		}
	}
	add(fn.Callees...)
	for _, action := range fn.Actions {
		add(Of(action))
	}
	for _, l := range fn.Listeners {
		add(l.Body)
		for i := range l.Nodes {
			for _, operand := range l.Nodes[i].Operands {
				add(operand.Late)
			}
		}
	}
	for _, c := range fn.Consumers {
		if addExprs(c.Body); c.Query == nil {
			continue
		}
		addExprs(c.Query.Where, c.Query.Having, c.Query.Select)
		addExprs(c.Query.Fields...)
		for _, a := range c.Query.Aggregates {
			add(a.Init, a.Add, a.Remove, a.Value)
			addExprs(a.Args...)
		}
	}
	return list
}
