package doctor

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/record"
	"holdup/internal/record/probebuild"
)

// startsCUDA ends with noDriver or noGPU, or else with 0.
const startsCUDA = `#include <dlfcn.h>
int main(void) {
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
  int (*start)(unsigned) = driver ? (int (*)(unsigned))dlsym(driver, "cuInit") : 0;
  return !start ? 10 : start(0) ? 11 : 0;
}
`

const noDriver, noGPU = 10, 11

// checkGPU records a program that only starts CUDA, and asks its trace whether the probe found a usable CUPTI.
func checkGPU(notices io.Writer) Finding {
	untried := func(why error) Finding { return finding(Warning, "gpu", "not tried: %v", why) }
	dir, err := probebuild.Scratch()
	if err != nil {
		return untried(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	compiler, err := probebuild.FindCompiler()
	if err == nil {
		err = compileTrial(compiler, dir, startsCUDA, "-ldl")
	}
	if err != nil {
		return untried(err)
	}
	output := filepath.Join(dir, "trace")
	trace, err := record.Record(record.Options{
		Command: []string{filepath.Join(dir, trial)}, Output: output, Notices: notices, Features: []record.Feature{record.InjectCUDA(record.GPUAll)},
	})
	switch {
	case err != nil:
		return untried(err)
	case trace.Status == noDriver:
		return finding(OK, "gpu", "NVIDIA's driver is not installed, so there is no CUDA to record")
	case trace.Status == noGPU:
		return finding(Warning, "gpu", "NVIDIA's driver does not start; see what `nvidia-smi` says")
	case trace.Status != 0:
		return finding(Warning, "gpu", "a program that starts CUDA ended with status %d; record with --gpu off", trace.Status)
	}
	return gpuFinding(output)
}

func gpuFinding(trace string) Finding {
	var problems []string
	timed := false
	paths, _ := format.Streams(trace) // without any, nothing was timed
	for _, path := range paths {
		stream, err := format.OpenStream(path)
		if err != nil {
			return finding(Warning, "gpu", "%v", err)
		}
		stream.Definitions(func(event *format.Event) {
			timed = timed || event.Kind == format.KindGPUState && event.GPUState().State == uint64(spec.GPUTimed)
			if event.Kind == format.KindGaveUp {
				problems = append(problems, event.GaveUp().Reason)
			}
		})
		stream.Close()
	}
	switch {
	case len(problems) > 0:
		return finding(Warning, "gpu", "unless a program brings its own CUPTI, as PyTorch and JAX do, %s", strings.Join(problems, "; "))
	case !timed:
		return finding(Warning, "gpu", "the driver did not call the probe; unset CUDA_INJECTION64_PATH if another tool has set it")
	}
	return finding(OK, "gpu", "CUDA's driver and CUPTI start")
}
