package testenv

import (
	"flag"
	"os"
	"strconv"
)

// SeedProperties makes a package's property tests try the same cases every time, and so many of each. Call it from init.
// RAPID_SEED and RAPID_CHECKS override that, as in the soak.
func SeedProperties(checks int) {
	if os.Getenv("RAPID_SEED") == "" {
		_ = flag.Set("rapid.seed", "1") // rapid has defined its flags
	}
	if os.Getenv("RAPID_CHECKS") == "" {
		_ = flag.Set("rapid.checks", strconv.Itoa(checks))
	}
}
