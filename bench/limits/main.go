// Limits measures how the report's CPU time and memory grow when one dimension of a trace is ten times the usual.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"holdup/bench/command"
	"holdup/internal/format"
	"holdup/internal/human"
)

const (
	factor = 10
	// mostGrowth leaves room for sorting, and for tables that outgrow the processor's caches. Quadratic growth is 100.
	mostGrowth = 20
)

func main() {
	log.SetFlags(0)
	holdup := flag.String("holdup", "./holdup", "measure the binary at this `path`")
	only := flag.String("only", "", "measure the dimensions that match this `regexp`")
	write := flag.String("write", "", "only write the first such trace to `dir`")
	size := flag.Int("size", 0, "the size of that trace")
	flag.Parse()
	if *write == "" {
		fmt.Println("| Dimension | Usual | CPU seconds | Peak MB | Ten times: CPU | Memory | At most 20 |\n|---|---|---|---|---|---|---|")
	}
	for _, d := range dimensions {
		var err error
		if matched, _ := regexp.MatchString(*only, d.name); matched && *write != "" {
			if err = d.write(*write, *size); err == nil {
				return
			}
		} else if matched {
			err = d.compare(*holdup)
		}
		if err != nil {
			log.Fatalf("%s: %v", d.name, err)
		}
	}
}

type cost struct {
	cpu       time.Duration
	megabytes float64
}

func (d dimension) compare(holdup string) error {
	usual, err := d.measure(holdup, d.usual)
	if err != nil {
		return err
	}
	large, err := d.measure(holdup, factor*d.usual)
	if err != nil {
		return err
	}
	cpu, memory := large.cpu.Seconds()/usual.cpu.Seconds(), large.megabytes/usual.megabytes
	verdict := command.Verdict(max(cpu, memory) <= mostGrowth)
	fmt.Printf("| %s | %s | %.2f | %.0f | %.1f× | %.1f× | %s |\n", d.name, human.Count(d.usual), usual.cpu.Seconds(), usual.megabytes, cpu, memory, verdict)
	return nil
}

// measure has another process write the trace, since a child's peak memory starts at its parent's.
func (d dimension) measure(holdup string, size int) (cost, error) {
	dir, err := os.MkdirTemp("", "holdup-limits-")
	if err != nil {
		return cost{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if output, err := exec.Command("/proc/self/exe", "-only", "^"+d.name+"$", "-write", dir, "-size", fmt.Sprint(size)).CombinedOutput(); err != nil {
		return cost{}, fmt.Errorf("%w: %s", err, output)
	}
	command := exec.Command(holdup, "report", dir)
	output, err := command.CombinedOutput()
	if err != nil || strings.Contains(string(output), "Incomplete") {
		return cost{}, fmt.Errorf("the report is not whole (%v):\n%s", err, output) //nolint:errorlint // It may be nil.
	}
	state := command.ProcessState
	return cost{state.UserTime() + state.SystemTime(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6}, nil
}

type fatalLog struct{}

func (fatalLog) Helper()           {}
func (fatalLog) Fatal(args ...any) { log.Fatal(args...) }

// write packs the streams, as parsing text would hide the cost of the rest.
func (d dimension) write(dir string, size int) error {
	streams, err := format.Streams(d.script(size).Write(fatalLog{}, dir))
	for _, path := range streams {
		stream, err := format.OpenStream(path)
		if err != nil {
			return err
		}
		packed := filepath.Join(dir, format.StreamName(path)+format.PackedSuffix)
		err = format.WriteWhole(packed, func(out io.Writer) error { return stream.Pack(out, nil) })
		if stream.Close(); cmp.Or(err, os.Remove(path)) != nil {
			return fmt.Errorf("cannot pack %s", path)
		}
	}
	return err
}
