package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"holdup/internal/record"
	"holdup/internal/record/bound"
	"holdup/internal/record/steer"
)

func windowFlags(cmd *cobra.Command) record.Feature {
	var plan steer.Plan
	var limit bound.Limit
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
		room, err := steer.NewRoom(launch.StreamDir)
		if err != nil {
			return fmt.Errorf("cannot prepare the trace: %w; choose another place with -o or --spool", err)
		}
		launch.Cleanups = append(launch.Cleanups, room.Close)
		return cmp.Or(limit.Start(launch, room), plan.Start(launch, room))
	}
}

func newSteerCommand(request steer.Request, short string) *cobra.Command {
	return &cobra.Command{
		Use:               string(request) + " [DIR]",
		Short:             short,
		Long:              short + ", with all of its processes and ranks. The program gets no signal.\nWithout DIR, take the newest trace in the current directory.",
		Example:           "  holdup " + string(request) + " app.trace",
		Args:              atMostOneTrace,
		ValidArgsFunction: completeDirectory,
		RunE: func(cmd *cobra.Command, args []string) error {
			const patience = 10 * time.Second
			dir, err := traceDirectory(cmd, args)
			if err != nil {
				return err
			}
			return request.Send(dir, patience)
		},
	}
}

// sizeLimitFlag takes bytes, with a unit that counts in powers of 1024.
type sizeLimitFlag int64

var sizeLimitPattern = regexp.MustCompile(`^([0-9]*\.?[0-9]+) *(?:([KMGT])I?)?B?$`)

func (f *sizeLimitFlag) Set(value string) error {
	parts := sizeLimitPattern.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(value)))
	if parts == nil {
		return errors.New("write a size as in 500M or 4G")
	}
	size, _ := strconv.ParseFloat(parts[1], 64) // one that overflows is infinite
	if parts[2] != "" {
		size *= float64(int64(1) << (10 * (1 + strings.Index("KMGT", parts[2]))))
	}
	if size < bound.Least {
		return fmt.Errorf("give at least %dK", bound.Least>>10)
	}
	*f = sizeLimitFlag(min(size, 1<<60))
	return nil
}

func (f *sizeLimitFlag) String() string { return strconv.FormatInt(int64(*f), 10) }
func (*sizeLimitFlag) Type() string     { return "size" }
