package run

import (
	"context"
	"sync"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/doctor"
)

// doctorBatchSize lets the doctor see a trend in a short input.
const doctorBatchSize = 8

// closer returns the function that closes a correlator, after its diagnosis if one is wanted.
func (s *session) closer(ctx context.Context, engine *correlator.Correlator) func() {
	if !s.options.Doctor {
		return engine.Close
	}
	d := doctor.New(engine)
	s.doctor = d
	return sync.OnceFunc(func() {
		defer engine.Close()
		if ctx.Err() != nil { // the program may still be running, and stuck
			if live := d.Examine(context.WithoutCancel(ctx)); live.Bottleneck == doctor.Internal {
				s.report.Diagnosis = &live
				return
			}
		}
		s.report.Diagnosis = new(d.Review())
	})
}

func (s *session) batchSize() int {
	if s.options.Doctor {
		return doctorBatchSize
	}
	return batchSize
}
