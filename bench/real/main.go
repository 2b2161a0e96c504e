// Real judges holdup on programs that were not written for it. Each has a known bottleneck and a real fix, or is known to
// be healthy. To add one, give it an entry in suite.go and a script in programs/.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

//go:embed programs
var programs embed.FS

type bench struct {
	holdup string
	// dir has a copy of programs/, and a working directory for each program.
	dir    string
	rounds int
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.holdup, "holdup", "./holdup", "measure the binary at this `path`")
	only := flag.String("only", "", "run only the programs whose name matches this `pattern`")
	flag.IntVar(&b.rounds, "runs", 3, "how often to time each form of a program")
	flag.StringVar(&b.dir, "keep", "", "work in the new directory `dir`, and leave the traces there")
	packages := flag.Bool("packages", false, "only list the Debian packages that the programs need")
	flag.Parse()

	chosen, err := choose(*only)
	if err == nil && *packages {
		fmt.Println(strings.Join(packagesOf(chosen), " "))
	} else if err == nil {
		err = b.run(chosen)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func choose(pattern string) (chosen []program, err error) {
	matcher, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, p := range suite {
		if names = append(names, p.name); matcher.MatchString(p.name) {
			chosen = append(chosen, p)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("-only %s matches none of %s", pattern, strings.Join(names, ", "))
	}
	return chosen, nil
}

func packagesOf(chosen []program) (packages []string) {
	for _, p := range chosen {
		packages = append(packages, strings.Fields(p.packages)...)
	}
	slices.Sort(packages)
	return slices.Compact(packages)
}

// run prints a row for each program. One that fails does not stop the others.
func (b bench) run(chosen []program) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if b.rounds < 1 {
		return errors.New("-runs must be at least 1")
	}
	if b.dir == "" {
		if b.dir, err = os.MkdirTemp("", "holdup-real-"); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(b.dir) }()
	}
	if err := b.setUp(); err != nil {
		return err
	}
	// The first recording compiles the probe, which must not count as a program's overhead.
	if _, err := output(ctx, b.dir, nil, b.holdup, "record", "-o", "warm-up.trace", "--", "true"); err != nil {
		return err
	}
	fmt.Println(heading)
	for _, p := range chosen {
		if result, failure := b.measure(ctx, p); failure == nil {
			fmt.Println(result.row())
		} else if err = errors.Join(err, fmt.Errorf("%s: %w", p.name, failure)); ctx.Err() != nil {
			break
		}
	}
	return err
}

// setUp makes the paths absolute, as the scripts run elsewhere, and writes the scripts.
func (b *bench) setUp() (err error) {
	if b.holdup, err = filepath.Abs(b.holdup); err != nil {
		return err
	}
	if b.dir, err = filepath.Abs(b.dir); err != nil {
		return err
	}
	return os.CopyFS(b.dir, programs)
}
