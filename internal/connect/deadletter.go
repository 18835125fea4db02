package connect

import (
	"encoding/json"
	"errors"
	"os"
	"time"
	"unicode/utf8"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/sources"
)

// deadLetter is one line of a dead-letter file.
type deadLetter struct {
	Time    time.Time `json:"time"`
	Error   string    `json:"error"`
	Topic   string    `json:"topic,omitempty"`
	Channel string    `json:"channel,omitempty"`
	Payload string    `json:"payload,omitempty"`
	Binary  []byte    `json:"payloadBase64,omitempty"`
}

func newDeadLetter(cause error, payload []byte) deadLetter {
	letter := deadLetter{Time: time.Now().UTC(), Error: cause.Error()}
	if utf8.Valid(payload) {
		letter.Payload = string(payload)
	} else {
		letter.Binary = payload
	}
	return letter
}

// putAside returns once the letters are on disk. The file is opened each time, so it can be moved away.
func (l *Link) putAside(letters []deadLetter) error {
	if len(letters) == 0 {
		return nil
	}
	file, err := os.OpenFile(l.DeadLetterFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return sources.FileError("write", l.DeadLetterFile, err)
	}
	encoder := json.NewEncoder(file)
	encoder.SetEscapeHTML(false)
	for i := 0; i < len(letters) && err == nil; i++ {
		err = encoder.Encode(letters[i])
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return sources.FileError("write", l.DeadLetterFile, err)
	}
	for _, letter := range letters {
		l.Fail(errors.New(letter.Error))
		l.setAside.Add(1)
		l.Logf(correlator.Warn, "set a message aside in %s: %s", l.DeadLetterFile, letter.Error)
	}
	return nil
}
