package profile_test

import (
	"context"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/export/exporttest"
	"holdup/internal/export/profile"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

// checkTotals compares nanoseconds by measure with the report's.
func checkTotals(t *testing.T, x *exporttest.Export, got map[string]float64) {
	t.Helper()
	if x.Fixture == exporttest.Cut {
		if got["wait"] == 0 || math.Abs(got["wait"]-got["blame"]) > 100 {
			t.Errorf("the ranks' waiting is not what is blamed: %v", got)
		}
		return
	}
	answer, err := build.FromDir(context.Background(), x.Dir, build.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]float64{"lost": answer.Lost, "blame": answer.Wait, "wait": answer.Wait}
	for _, cost := range answer.Profile {
		want["cpu"] += cost.Seconds
	}
	if gpu := answer.GPU; gpu != nil {
		want["gpu-idle"] = gpu.Idle
		for _, kernel := range gpu.Kernels {
			want["gpu"] += kernel.Seconds
		}
	}
	for measure, seconds := range want {
		if math.Abs(got[measure]-seconds*1e9) > 100 {
			t.Errorf("%s is %.0f ns, and in the report %.0f", measure, got[measure], seconds*1e9)
		}
	}
}

func TestPprofAddsUpToTheReport(t *testing.T) {
	exporttest.Each(t, profile.Pprof, func(t *testing.T, x *exporttest.Export) {
		data, _ := os.ReadFile(x.Path)
		parsed, err := pprof.ParseData(data)
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]float64{}
		for _, sample := range parsed.Sample {
			for i, value := range sample.Value {
				got[parsed.SampleType[i].Type] += float64(value)
			}
		}
		checkTotals(t, x, got)
		for _, name := range exporttest.HostileNames {
			if x.Fixture == exporttest.Hostile && !slices.ContainsFunc(parsed.Function, func(f *pprof.Function) bool { return f.Name == export.Plain(name) }) {
				t.Errorf("%q is missing", name)
			}
		}
	})
}

func TestGoToolPprofNamesTheHolder(t *testing.T) {
	t.Parallel()
	x := exporttest.Run(t, profile.Pprof, exporttest.Threaded)
	var complaints strings.Builder
	tool := exec.Command("go", "tool", "pprof", "-top", "-sample_index=blame", "-tagfocus=kind=mutex", "-cum", x.Path)
	tool.Stderr = &complaints
	output, err := tool.Output()
	if err != nil || complaints.Len() > 0 || !regexp.MustCompile(`(?s)File: threads.*Type: blame.*ms .* fill_cache\n`).Match(output) {
		t.Errorf("%v\n%s%s", err, &complaints, output)
	}
}

func TestFoldedAddsUpToTheReport(t *testing.T) {
	line := regexp.MustCompile(`^(lost|blame|wait|cpu|gpu|gpu-idle);([^\x00-\x1f]+) (\d+)\n$`)
	exporttest.Each(t, profile.Folded, func(t *testing.T, x *exporttest.Export) {
		text, _ := os.ReadFile(x.Path)
		got := map[string]float64{}
		for each := range strings.Lines(string(text)) {
			parts := line.FindStringSubmatch(each)
			if parts == nil || x.Fixture == exporttest.Hostile && strings.Count(parts[2], ";") > 2 {
				t.Fatalf("%q is no stack of this trace", each)
			}
			nanos, _ := strconv.ParseFloat(parts[3], 64)
			got[parts[1]] += nanos
		}
		checkTotals(t, x, got)
	})
}

func TestChosenThreadsKeepTheirOwnWaitingWhoeverCausedIt(t *testing.T) {
	run, main := tracetest.New(64)
	main.Take("lock")
	first, second := main.Create("worker"), main.Create("worker")
	first.Wait(format.WaitMutex, "lock", "worker>first", 10).Finish()
	second.Pass(4).Wait(format.WaitMutex, "lock", "worker>second", 6).Finish()
	main.Work("main>hold", 10).Release("lock", "main>hold").Exit()
	dir := run.Write(t, t.TempDir())
	for only, want := range map[string]string{"blame": "main;hold;[mutex] 6000000\n", "wait": "worker;second;[mutex] 6000000\n"} {
		var got strings.Builder
		_, err := export.Run(t.Context(), export.Request{
			Format: profile.Folded, Dir: dir, Path: export.Standard, Stdout: &got, Only: only,
			Select: func(ix *index.Index) (events.Selection, error) {
				return events.Selection{Threads: []*model.Thread{ix.Threads[2]}}, nil
			},
		})
		if err != nil || got.String() != want {
			t.Errorf("%s: %v, %q", only, err, &got)
		}
	}
}
