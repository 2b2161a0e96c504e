package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"holdup/internal/format"
	"holdup/internal/record"
	"holdup/internal/record/control"
	"holdup/internal/record/sizelimit"
	"holdup/internal/report/build"
)

func boundFlags(cmd *cobra.Command) record.Feature {
	var plan control.Plan
	limit := sizelimit.Limit{Fold: func(ctx context.Context, launch *record.Launch, cut int64, bytes int) (format.Totals, error) {
		return build.Fold(ctx, build.Folding{Dir: launch.Dir, StreamDir: launch.StreamDir, Cut: cut, Bytes: bytes, Resolver: launch.Resolver})
	}}
	flags := cmd.Flags()
	flags.BoolVar(&plan.Paused, "paused", false, "record nothing until the program or 'holdup resume' says so")
	flags.Var((*timeFlag)(&plan.Delay), "delay", "start recording after `TIME`, such as 30s or 5m")
	flags.Var((*timeFlag)(&plan.Duration), "duration", "pause after recording for `TIME`; the program goes on")
	flags.Var((*sizeLimitFlag)(&limit.Bytes), "max-size", "keep the trace within `SIZE` by folding old events into totals (default 2G, and more for a job)")
	flags.BoolVar(&limit.KeepLast, "keep-last", false, "at --max-size, drop old events and keep more of the newest")
	return func(launch *record.Launch) error {
		if flags.Changed("duration") && plan.Duration == 0 {
			return errors.New("--duration must be more than 0; to start paused, use --paused")
		}
		room, err := control.NewRoom(launch.StreamDir)
		if err != nil {
			return fmt.Errorf("cannot prepare the trace: %w; choose another place with -o or --spool", err)
		}
		room.StreamDir = launch.Keeper.StreamDir
		launch.Cleanups = append(launch.Cleanups, room.Close)
		return cmp.Or(limit.Start(launch, room), plan.Start(launch, room))
	}
}
