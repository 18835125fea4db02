//go:build !unix

package main

import (
	"errors"
	"time"
)

func processorTime(func()) (time.Duration, error) {
	return 0, errors.New("processor time is measured only on Unix")
}
