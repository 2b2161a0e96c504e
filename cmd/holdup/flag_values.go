package main

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/record/sizelimit"
)

// timeSpan is the flags --from and --to. An End of 0 is the end of the run.
type timeSpan struct {
	model.Interval
	cmd *cobra.Command
}

func (s *timeSpan) addFlags(cmd *cobra.Command) {
	s.cmd = cmd
	cmd.Flags().Var((*timeFlag)(&s.Begin), "from", "leave out what came before `TIME` since the start, such as 1.5s or 200ms")
	cmd.Flags().Var((*timeFlag)(&s.End), "to", "leave out what came after `TIME`")
}

func (s *timeSpan) check() error {
	if s.cmd.Flags().Changed("to") && s.End <= s.Begin {
		return errors.New("--to must be later than --from")
	}
	return nil
}

func (s *timeSpan) interval() model.Interval {
	if s.End == 0 {
		return model.Interval{Begin: s.Begin, End: model.Always.End}
	}
	return s.Interval
}

// timeFlag takes a duration, or a bare number of seconds.
type timeFlag model.Nanos

func (f *timeFlag) Set(value string) error {
	if _, err := strconv.ParseFloat(value, 64); err == nil {
		value += "s"
	}
	duration, err := time.ParseDuration(value)
	if err != nil || duration < 0 {
		return errors.New("write a time as in 1.5, 1.5s or 200ms")
	}
	*f = timeFlag(duration)
	return nil
}

// String gives none as 0, which the help then leaves out as a default.
func (f *timeFlag) String() string {
	if *f == 0 {
		return "0"
	}
	return time.Duration(*f).String()
}

func (*timeFlag) Type() string { return "time" }

// shortTimeFlag needs a unit, since a bare number would hardly be meant as seconds.
type shortTimeFlag struct{ timeFlag }

func (f *shortTimeFlag) Set(value string) error {
	if _, err := time.ParseDuration(value); err != nil {
		return errors.New("write a time with its unit, as in 10us or 1ms")
	}
	return f.timeFlag.Set(value)
}

// sizeFlag is a number of bytes.
type sizeFlag int64

func (f *sizeFlag) Set(value string) error {
	size, err := human.ParseBytes(value)
	*f = sizeFlag(size)
	return err
}

func (f *sizeFlag) String() string { return strconv.FormatInt(int64(*f), 10) }
func (*sizeFlag) Type() string     { return "size" }

// sizeLimitFlag is a size that leaves room for something.
type sizeLimitFlag int64

func (f *sizeLimitFlag) Set(value string) error {
	err := (*sizeFlag)(f).Set(value)
	if err == nil && *f < sizelimit.Least {
		return fmt.Errorf("give at least %dK", sizelimit.Least>>10)
	}
	return err
}

func (f *sizeLimitFlag) String() string { return (*sizeFlag)(f).String() }
func (*sizeLimitFlag) Type() string     { return "size" }

// percentFlag is a number of percent.
type percentFlag float64

func (f *percentFlag) Set(value string) error {
	percent, err := human.ParsePercent(value)
	*f = percentFlag(percent)
	return err
}

func (f *percentFlag) String() string { return fmt.Sprint(float64(*f)) }
func (*percentFlag) Type() string     { return "percent" }

func addCoresFlag(cmd *cobra.Command, cores *float64) {
	cmd.Flags().Float64Var(cores, "cores", 0, "count lost time against `N` cores (default: those that the run could use)")
}

func checkCores(cores float64) error {
	const most = 1 << 20
	if cores >= 0 && cores <= most {
		return nil
	}
	return fmt.Errorf("--cores must be a positive number, up to %d", most)
}
