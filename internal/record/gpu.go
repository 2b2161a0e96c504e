package record

import (
	"fmt"
	"os"
	"path/filepath"

	"holdup/probe"
)

const cudaVariable = "CUDA_INJECTION64_PATH"

// How much of a GPU's work is timed.
const (
	GPUAll     = "all"
	GPUWindows = "windows"
	GPUOff     = "off"
)

// InjectCUDA returns the feature that has CUDA's driver start the probe's recording of it. The driver takes only one tool,
// and another that was there first stays.
func InjectCUDA(mode string) Feature {
	return func(launch *Launch) error {
		mode := mode
		if mode != GPUAll && mode != GPUWindows && mode != GPUOff {
			return fmt.Errorf("--gpu is %q: give %s, %s or %s", mode, GPUAll, GPUWindows, GPUOff)
		}
		if other := os.Getenv(cudaVariable); mode != GPUOff && other != "" && filepath.Base(other) != probe.Library {
			launch.Warnings = append(launch.Warnings,
				fmt.Sprintf("CUDA reports to %s, so no GPU is recorded: unset %s to record it, or give --gpu off", other, cudaVariable))
			mode = GPUOff
		}
		if mode != GPUOff {
			launch.Injections = append(launch.Injections, cudaVariable)
		}
		// A second setting would put a newline into the environment of every program, and some scripts trip over that.
		if mode != GPUAll {
			launch.Settings["gpu"] = mode
		}
		return nil
	}
}
