package inputlog

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"strconv"

	"github.com/weir-epl/weir/correlator"
)

// Append appends the records of one input.
func Append(buf []byte, in *correlator.Input) []byte {
	start := len(buf)
	switch in.Kind {
	case correlator.InputEvent:
		buf = in.Event.AppendText(append(strconv.AppendQuote(open(buf, tagEvent), in.Channel), ','))
	case correlator.InputTick:
		buf = strconv.AppendFloat(open(buf, tagTick), in.Time, 'f', -1, 64)
	case correlator.InputSetTime:
		buf = strconv.AppendFloat(open(buf, tagSetTime), in.Time, 'f', -1, 64)
	case correlator.InputReading:
		buf = append(append(strconv.AppendQuote(open(buf, tagReading), in.What), ' '), in.Text...)
	case correlator.InputInject:
		return appendSources(buf, tagInject, in.Sources)
	case correlator.InputReplace:
		return appendSources(buf, tagReplace, in.Sources)
	case correlator.InputDelete:
		return appendJSON(buf, tagDelete, removal{Names: in.Names})
	case correlator.InputKill:
		return appendJSON(buf, tagKill, removal{in.Names, in.Progress})
	default:
		panic("inputlog: the format has no record for input of kind " + strconv.Itoa(int(in.Kind)))
	}
	return seal(buf, start)
}

func appendSources(buf []byte, tag string, sources []correlator.Source) []byte {
	list := make([]listedSource, len(sources))
	for i, s := range sources {
		list[i] = listedSource{s.Name, s.Library}
	}
	buf = appendJSON(buf, tag, list)
	for _, s := range sources {
		buf = appendRecord(buf, tagSource, s.Data)
	}
	return buf
}

func appendJSON(buf []byte, tag string, v any) []byte {
	payload, _ := json.Marshal(v) // strings and finite numbers cannot fail
	return appendRecord(buf, tag, payload)
}

func appendRecord(buf []byte, tag string, payload []byte) []byte {
	return seal(append(open(buf, tag), payload...), len(buf))
}

// open appends the start of a record, whose length seal fills in.
func open(buf []byte, tag string) []byte { return append(append(buf, tag...), " 00000000 "...) }

func seal(buf []byte, start int) []byte {
	var length [4]byte
	binary.BigEndian.PutUint32(length[:], uint32(len(buf)-start-prefixSize))
	hex.Encode(buf[start+len(tagEvent)+1:], length[:])
	return append(buf, '\n')
}
