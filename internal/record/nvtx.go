package record

import (
	"fmt"
	"os"
	"path/filepath"

	"holdup/probe"
)

const nvtxVariable = "NVTX_INJECTION64_PATH"

// InjectNVTX makes the probe NVTX's tool. There can be only one, and another that was there first stays.
func InjectNVTX(launch *Launch) error {
	if other := os.Getenv(nvtxVariable); other != "" && filepath.Base(other) != probe.Library {
		launch.Warnings = append(launch.Warnings,
			fmt.Sprintf("NVTX markers go to %s and are not recorded: unset %s to record them", other, nvtxVariable))
		return nil
	}
	launch.Injections = append(launch.Injections, nvtxVariable)
	return nil
}
