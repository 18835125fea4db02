package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/doctor"
)

type doctorCommand struct {
	reportFlags
	remoteFlags
}

func (*doctorCommand) Help() string {
	return `It says whether input, output or the program itself sets the pace, and then lists faults, each with its
evidence, its line and a remedy. It takes about a second, works on a correlator that is stuck, and needs nothing
switched on beforehand. For event files, use "weir run --doctor".

Examples:

	weir doctor
	weir doctor --port 15904 --json`
}

func (c *doctorCommand) Run(ctx context.Context) error {
	return c.talk(ctx, "weir doctor", func(from *client.Client) error {
		diagnosis, err := from.Diagnose(ctx)
		if err != nil {
			return err
		}
		return c.print(diagnosis, diagnosis.String())
	})
}

// printDiagnosis writes that of a run, if it has one, to stderr. As JSON it is one line, to tell it from the log.
func printDiagnosis(d *doctor.Diagnosis, asJSON bool) {
	if d != nil && asJSON {
		_ = json.NewEncoder(os.Stderr).Encode(d)
	} else if d != nil {
		fmt.Fprint(os.Stderr, d)
	}
}
