//go:build unix

package main

import (
	"errors"
	"syscall"
	"time"
)

// processorTime returns the user and system time that all threads of the process use while fn runs.
func processorTime(fn func()) (time.Duration, error) {
	var before, after syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &before)
	fn()
	err = errors.Join(err, syscall.Getrusage(syscall.RUSAGE_SELF, &after))
	return time.Duration(after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano()), err
}
