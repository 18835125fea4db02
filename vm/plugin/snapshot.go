package plugin

import (
	"fmt"
	"reflect"

	"github.com/weir-epl/weir/vm/value"
)

// ChunkSaver is implemented by the state of a plug-in whose chunks can be in a snapshot. Without it, no snapshot can
// be taken while a program holds one. State is restored before chunks, and chunks that held the same pointer do again.
type ChunkSaver interface {
	SaveChunk(Chunk) ([]byte, error)
	RestoreChunk(saved []byte) (Chunk, error)
}

// Coder takes the place of Saver and ChunkSaver for state that works with a snapshot's own value.Codec, and so can
// share things between state and chunks. It can code only primitive values.
type Coder interface {
	// CodeState is told whether the snapshot is whole, or keeps only what is declared persistent.
	CodeState(c *value.Codec, whole bool)
	CodeChunk(c *value.Codec, data Chunk) Chunk
}

// HasState reports whether the instance has anything for CodeState. A Saver's state is only in whole snapshots.
func (in *Instance) HasState(whole bool) bool {
	_, codes := in.state().(Coder)
	return codes || whole && in.Saver() != nil
}

// CodeState saves or restores the instance's state.
func (in *Instance) CodeState(c *value.Codec, whole bool) {
	if coder, ok := in.state().(Coder); ok {
		coder.CodeState(c, whole)
		return
	}
	saver := in.Saver()
	if saver == nil {
		c.Check(fmt.Errorf("the plug-in %s cannot take back its state: that needs to implement plugin.Saver", in.methods.Name))
	}
	in.codeBytes(c, saver.Save, saver.Restore)
}

// CodeChunk saves or restores the data of one of the instance's chunks.
func (in *Instance) CodeChunk(c *value.Codec, data Chunk) Chunk {
	if coder, ok := in.state().(Coder); ok {
		return coder.CodeChunk(c, data)
	}
	saver, ok := in.state().(ChunkSaver)
	if !ok {
		c.Check(fmt.Errorf("a program holds a chunk of the plug-in %s, whose state does not implement plugin.ChunkSaver", in.methods.Name))
	}
	content := func() Chunk {
		in.codeBytes(c, func() ([]byte, error) { return saver.SaveChunk(data) }, func(saved []byte) (err error) {
			data, err = saver.RestoreChunk(saved)
			return err
		})
		return data
	}
	type shared struct{ Chunk }
	if c.Bool(reflect.ValueOf(data).Kind() == reflect.Pointer) {
		return value.CodeShared(c, shared{data}, func() shared { return shared{content()} }).Chunk
	}
	return content()
}

func (in *Instance) codeBytes(c *value.Codec, save func() ([]byte, error), restore func([]byte) error) {
	var err error
	if c.Restoring() {
		err = restore([]byte(c.Text("")))
	} else {
		var saved []byte
		saved, err = save()
		c.Text(string(saved))
	}
	if err != nil {
		c.Check(fmt.Errorf("plug-in %s: %w", in.methods.Name, err))
	}
}
