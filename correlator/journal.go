package correlator

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"
)

// Journal is told of everything that reaches a deterministic correlator from outside, in order and before it
// takes effect. With the same Seed, StartTime, Zone and Plugins, that decides the whole run.
type Journal interface {
	// Record must not keep the input, or anything that it refers to. It is never called concurrently.
	Record(*Input)
}

// InputKind says which fields of an Input are set.
type InputKind uint8

// The kinds of input.
const (
	InputEvent   InputKind = iota // Channel, and Event or its Text
	InputTick                     // Time
	InputSetTime                  // Time
	InputInject                   // Sources
	InputReplace                  // Sources
	InputDelete                   // Names
	// InputKill has Names, and Progress if it came while the last input of the kinds above was being handled.
	InputKill
	// InputReading is a reading of the outside world that the last such input caused: What was read, and its Text.
	InputReading
)

// Input is one record of a Journal.
type Input struct {
	Kind       InputKind
	Channel    string
	Event      Event
	Time       float64
	Sources    []Source
	Names      []string
	Progress   *Progress
	What, Text string
}

// Progress is a point in the handling of an input. It counts only what a monitor that is about to be killed can
// leave behind: first the things done outside its context, then the events routed within it.
type Progress struct{ Effects, Routed int64 }

// effect notes that the context does something that others can see.
func (p *place) effect() { p.runner.effects++ }

// journal is the state of recording or replaying. The serial runner guards it.
type journal struct {
	to       Journal
	lateTick *Input // the latest tick that woke no context; it matters only if other input follows

	replaying       atomic.Bool
	readings, kills []*Input
	diverged        error
	atEnd           bool // the input being replayed is the last
	regexUses       int  // by the input in hand
}

func (j *journal) active() bool { return j.to != nil || j.replaying.Load() }

// goesOn reports whether a replay has reached the point where its run was cut short, and now continues that run.
func (j *journal) goesOn() bool { return j.to != nil && j.atEnd && len(j.readings) == 0 }

func (j *journal) record(in *Input) {
	if j.to == nil || j.replaying.Load() {
		return
	}
	if in.Kind < InputKill {
		j.regexUses = 0
	}
	if j.lateTick != nil {
		j.to.Record(j.lateTick)
		j.lateTick = nil
	}
	j.to.Record(in)
}

func (j *journal) tick(to float64, jump, wakes bool) {
	switch j.lateTick = nil; {
	case j.replaying.Load():
	case jump:
		j.record(&Input{Kind: InputSetTime, Time: to})
	case wakes:
		j.record(&Input{Kind: InputTick, Time: to})
	default:
		j.lateTick = &Input{Kind: InputTick, Time: to}
	}
}

// settled calls Config.Settled. Unlike the system's time, an external clock's cannot be had again after a crash,
// so its latest tick is recorded first.
func (c *Correlator) settled() {
	if c.stopped.Load() { // perhaps in the middle of the input
		return
	}
	if j := &c.journal; j.lateTick != nil && !c.config.RealClock {
		late := j.lateTick
		j.lateTick = nil
		j.record(late)
	}
	c.config.Settled()
}

func (c *Correlator) progress() Progress {
	return Progress{c.serial.effects, c.serial.current.state.RoutedSoFar()}
}

// observe takes a reading of the outside world, or repeats the one that was recorded.
func (c *Correlator) observe(what string, read func() string) string {
	j := &c.journal
	if j.replaying.Load() {
		if len(j.readings) > 0 && j.readings[0].What == what {
			text := j.readings[0].Text
			j.readings = j.readings[1:]
			return text
		}
		if j.goesOn() {
			text := read()
			j.to.Record(&Input{Kind: InputReading, What: what, Text: text})
			return text
		}
		if j.diverged == nil {
			j.diverged = fmt.Errorf("the replay has left the recorded run: it reads %s, which that did not", what)
		}
	}
	text := read()
	if j.to != nil {
		j.record(&Input{Kind: InputReading, What: what, Text: text})
	}
	return text
}

// replayKills repeats the kills whose moment has come. Until it has, the machine is kept polling.
func (c *Correlator) replayKills() {
	j := &c.journal
	if !j.replaying.Load() {
		return
	}
	for ; len(j.kills) > 0; j.kills = j.kills[1:] {
		now, then := c.progress(), j.kills[0].Progress
		if now.Effects < then.Effects || now.Effects == then.Effects && now.Routed < then.Routed {
			c.serial.machine.Interrupt()
			return
		}
		c.killNow(j.kills[0].Names)
	}
}

// Replay repeats a recorded run, taking its inputs from next until that returns io.EOF. The correlator must be
// deterministic and new or just restored, with a clock that is external or Paused, and have no other input meanwhile.
// Its own Journal is told only of readings that the last input takes beyond those recorded.
func (c *Correlator) Replay(next func() (*Input, error)) error {
	if c.serial == nil || c.config.RealClock && !c.paused.Load() {
		return errors.New("a replay needs a deterministic correlator with an external or paused clock")
	}
	j, decoder := &c.journal, c.NewDecoder()
	j.replaying.Store(true)
	c.channels.checkAllInput()
	defer j.replaying.Store(false)
	in, readErr := next()
	for readErr == nil {
		current := in
		for in, readErr = next(); readErr == nil && (in.Kind == InputReading || in.Progress != nil); in, readErr = next() {
			if in.Kind == InputReading {
				j.readings = append(j.readings, in)
			} else {
				j.kills = append(j.kills, in)
				c.serial.machine.Interrupt()
			}
		}
		j.atEnd, j.regexUses = errors.Is(readErr, io.EOF), 0
		if err := c.repeat(current, decoder); err != nil {
			return err
		}
		for _, kill := range j.kills {
			c.kill(kill.Names)
		}
		if j.diverged == nil && len(j.readings) > 0 {
			j.diverged = fmt.Errorf("the replay has left the recorded run: it does not read %s, which that did", j.readings[0].What)
		}
		if j.kills = nil; j.diverged != nil {
			return j.diverged
		}
	}
	if errors.Is(readErr, io.EOF) {
		return nil
	}
	return readErr
}

func (c *Correlator) repeat(in *Input, decoder *Decoder) (err error) {
	switch in.Kind {
	case InputEvent:
		event := in.Event
		if event.record == nil {
			if event, err = decoder.Decode([]byte(in.Text)); err != nil {
				return err
			}
		}
		return c.Send(in.Channel, event)
	case InputTick:
		return c.AdvanceTime(in.Time)
	case InputSetTime:
		return c.SetTime(in.Time)
	case InputInject:
		return c.Inject(in.Sources...)
	case InputReplace:
		return c.Replace(in.Sources...)
	case InputDelete:
		return c.Delete(Deletion{Names: in.Names, Force: true})
	case InputKill:
		c.kill(in.Names)
		return nil
	}
	return fmt.Errorf("an input of kind %d is out of place", in.Kind)
}
