// Gpu measures what holdup costs on CUDA programs beside Nsight Systems, and holds its answer to the program's own.
package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"holdup/bench/command"
	"holdup/bench/statistics"
	"holdup/internal/report"
)

//go:embed kernels.cu step.py
var programs embed.FS

type bench struct {
	holdup, nvcc, nsys, python, dir string
	rounds                          int
}

// result is what a program prints of itself. Its times are seconds.
type result struct {
	Each, Busy, Idle float64
	Steps            int
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.holdup, "holdup", "./holdup", "measure the binary at this `path`")
	flag.StringVar(&b.nvcc, "nvcc", "nvcc", "CUDA's compiler")
	flag.StringVar(&b.nsys, "nsys", "nsys", "Nsight Systems' recorder")
	flag.StringVar(&b.python, "python", "python3", "an interpreter that has PyTorch")
	flag.IntVar(&b.rounds, "runs", 5, "rounds of each measure")
	flag.Parse()
	if err := b.run(); err != nil {
		log.Fatal(err)
	}
}

func (b bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b bench) run() (err error) {
	gpus, err := exec.Command("nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader").Output()
	if err != nil {
		return fmt.Errorf("this machine has no working NVIDIA GPU, so nothing was measured (%w)", err)
	}
	if _, err := exec.LookPath(b.nsys); err != nil {
		return fmt.Errorf("%w: install Nsight Systems, or give the path of its nsys with -nsys", err)
	}
	if b.dir, err = os.MkdirTemp("", "holdup-gpu-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.dir) }()
	if err := os.CopyFS(b.dir, programs); err != nil {
		return err
	}
	kernels := b.path("kernels")
	if said, err := exec.Command(b.nvcc, "-O2", "-g", "-o", kernels, b.path("kernels.cu")).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: install the CUDA toolkit, or give the path of its nvcc with -nvcc\n%s", err, said)
	}

	fmt.Printf("%s\n| Program | Measure | Result | Target | |\n|---|---|---|---|---|\n", gpus)
	if err := errors.Join(b.besideNsight("Empty launches", kernels, "empty"), b.size(kernels), b.training(kernels), b.answer(kernels)); err != nil {
		return err
	}
	if exec.Command(b.python, "-c", "import torch; torch.zeros(1).cuda()").Run() != nil {
		fmt.Printf("\nPyTorch was not measured, as %s has none that uses the GPU. Name another with -python.\n", b.python)
		return nil
	}
	return b.besideNsight("A launch-bound PyTorch step", b.python, b.path("step.py"))
}

func (b bench) underHoldup(mode string) []string {
	return []string{b.holdup, "record", "--force", "-o", b.path("trace"), "--gpu", mode, "--"}
}

func (b bench) underNsight() []string {
	return []string{b.nsys, "profile", "--force-overwrite=true", "-t", "cuda,nvtx,osrt", "-o", b.path("nsight")}
}

func execute(tracer, program []string) (r result, err error) {
	line := slices.Concat(tracer, program)
	said, err := exec.Command(line[0], line[1:]...).CombinedOutput()
	if err != nil {
		return r, fmt.Errorf("%q: %w\n%s", line, err, said)
	}
	_, printed, found := bytes.Cut(said, []byte("RESULT "))
	if !found {
		return r, fmt.Errorf("%q gave no result:\n%s", line, said)
	}
	return r, json.NewDecoder(bytes.NewReader(printed)).Decode(&r)
}

// medians returns the seconds that a step takes under each tracer. They take turns, so that drift touches all alike.
func (b bench) medians(program []string, tracers ...[]string) (medians []float64, err error) {
	times := make([][]float64, len(tracers))
	for range b.rounds {
		for i, tracer := range tracers {
			r, err := execute(tracer, program)
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], r.Each)
		}
	}
	for _, each := range times {
		medians = append(medians, statistics.Percentile(each, 50))
	}
	return medians, nil
}

// recorded returns the report on the last trace, which must have the GPU's work: a tracer that misses that is cheap.
func (b bench) recorded() (r report.Report, err error) {
	if _, err := command.Measure(&r, b.holdup, "report", "--json", b.path("trace")); err != nil {
		return r, err
	}
	if r.GPU == nil || r.GPU.Operations == 0 {
		return r, fmt.Errorf("holdup recorded nothing of the GPU: %q", r.Warnings)
	}
	return r, nil
}

func row(program, measure, found string, value, most float64) {
	fmt.Printf("| %s | %s | %s | At most %g | %s |\n", program, measure, found, most, command.Verdict(value <= most))
}

func (b bench) besideNsight(name string, program ...string) error {
	each, err := b.medians(program, nil, b.underNsight(), b.underHoldup("windows"), b.underHoldup("all"))
	if err != nil {
		return err
	}
	if _, err := b.recorded(); err != nil {
		return err
	}
	plain, nsight := each[0], each[1]-each[0]
	for i, mode := range []struct {
		name string
		most float64
	}{{"windows", 0.5}, {"all", 1.1}} {
		added := each[2+i] - plain
		found := fmt.Sprintf("%.2f (%.2f µs and %.2f µs, on %.2f µs)", added/nsight, added*1e6, nsight*1e6, plain*1e6)
		row(name, "Added time with `--gpu "+mode.name+"`, over Nsight's", found, added/nsight, mode.most)
	}
	return nil
}

func (b bench) size(kernels string) error {
	r, err := execute(b.underHoldup("all"), []string{kernels, "empty"})
	if err != nil {
		return err
	}
	each := func(pattern string) (size float64) {
		paths, _ := filepath.Glob(b.path(pattern)) // the patterns are valid
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil {
				size += float64(info.Size())
			}
		}
		return size / float64(r.Steps)
	}
	row("Empty launches", "Bytes a launch", fmt.Sprintf("%.1f (Nsight's packed report: %.1f)", each("trace/*"), each("nsight.*")), each("trace/*"), 16)
	return nil
}

func (b bench) training(kernels string) error {
	each, err := b.medians([]string{kernels, "training"}, nil, b.underHoldup("all"))
	if err != nil {
		return err
	}
	row("Kernels of 100 µs", "Time over untraced", fmt.Sprintf("%.3f", each[1]/each[0]), each[1]/each[0], 1.02)
	return nil
}

func (b bench) answer(kernels string) error {
	truth, err := execute(b.underHoldup("all"), []string{kernels, "starved"})
	if err != nil {
		return err
	}
	r, err := b.recorded()
	if err != nil {
		return err
	}
	var idle float64
	for _, blamed := range r.GPU.Blame {
		if blamed.Function == "prepare" {
			idle += blamed.Idle
		}
	}
	compare := func(measure string, found, truth, most float64) {
		off := 100 * math.Abs(found-truth) / truth
		row("A starved GPU", measure+", error in %", fmt.Sprintf("%.1f (%.3f s for %.3f s)", off, found, truth), off, most)
	}
	compare("Busy time", r.GPU.Busy, truth.Busy, 2)
	compare("The culprit's idle time", idle, truth.Idle, 10)
	return nil
}
