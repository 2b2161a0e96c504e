package counters

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// counter is an event of perf_event_open.
type counter struct {
	name   string
	kind   uint32
	config uint64
	// inKernel says that it happens only in the kernel. The others count user mode alone, as any user may.
	inKernel bool
	// usage has a bit for each word of getrusage's result that adds up to the same.
	usage   uint64
	aliases []string
}

const (
	minorFaults = 1 << 8
	majorFaults = 1 << 9
	switches    = 1<<16 | 1<<17
)

func hardware(name string, config uint64, aliases ...string) counter {
	return counter{name: name, kind: unix.PERF_TYPE_HARDWARE, config: config, aliases: aliases}
}

func software(name string, config, usage uint64, aliases ...string) counter {
	inKernel := config == unix.PERF_COUNT_SW_CONTEXT_SWITCHES || config == unix.PERF_COUNT_SW_CPU_MIGRATIONS
	return counter{name, unix.PERF_TYPE_SOFTWARE, config, inKernel, usage, aliases}
}

const (
	loads       = unix.PERF_COUNT_HW_CACHE_OP_READ << 8
	stores      = unix.PERF_COUNT_HW_CACHE_OP_WRITE << 8
	loadMisses  = loads | unix.PERF_COUNT_HW_CACHE_RESULT_MISS<<16
	storeMisses = stores | unix.PERF_COUNT_HW_CACHE_RESULT_MISS<<16
)

func cache(name string, config uint64, aliases ...string) counter {
	return counter{name: name, kind: unix.PERF_TYPE_HW_CACHE, config: config, aliases: aliases}
}

var known = []counter{
	hardware("cycles", unix.PERF_COUNT_HW_CPU_CYCLES, "cpu-cycles", "PAPI_TOT_CYC"),
	hardware("instructions", unix.PERF_COUNT_HW_INSTRUCTIONS, "PAPI_TOT_INS"),
	hardware("ref-cycles", unix.PERF_COUNT_HW_REF_CPU_CYCLES, "PAPI_REF_CYC"),
	hardware("branches", unix.PERF_COUNT_HW_BRANCH_INSTRUCTIONS, "branch-instructions", "PAPI_BR_INS"),
	hardware("branch-misses", unix.PERF_COUNT_HW_BRANCH_MISSES, "PAPI_BR_MSP"),
	hardware("cache-references", unix.PERF_COUNT_HW_CACHE_REFERENCES, "PAPI_L3_TCA"),
	hardware("cache-misses", unix.PERF_COUNT_HW_CACHE_MISSES, "PAPI_L3_TCM"),
	hardware("stalled-cycles-frontend", unix.PERF_COUNT_HW_STALLED_CYCLES_FRONTEND),
	hardware("stalled-cycles-backend", unix.PERF_COUNT_HW_STALLED_CYCLES_BACKEND, "PAPI_RES_STL"),
	cache("L1-dcache-loads", unix.PERF_COUNT_HW_CACHE_L1D|loads, "PAPI_LD_INS"),
	cache("L1-dcache-stores", unix.PERF_COUNT_HW_CACHE_L1D|stores, "PAPI_SR_INS"),
	cache("L1-dcache-load-misses", unix.PERF_COUNT_HW_CACHE_L1D|loadMisses, "PAPI_L1_DCM", "PAPI_L1_LDM"),
	cache("L1-icache-load-misses", unix.PERF_COUNT_HW_CACHE_L1I|loadMisses, "PAPI_L1_ICM"),
	cache("LLC-loads", unix.PERF_COUNT_HW_CACHE_LL|loads),
	cache("LLC-load-misses", unix.PERF_COUNT_HW_CACHE_LL|loadMisses, "PAPI_L3_LDM"),
	cache("LLC-stores", unix.PERF_COUNT_HW_CACHE_LL|stores),
	cache("LLC-store-misses", unix.PERF_COUNT_HW_CACHE_LL|storeMisses, "PAPI_L3_STM"),
	cache("dTLB-load-misses", unix.PERF_COUNT_HW_CACHE_DTLB|loadMisses, "PAPI_TLB_DM"),
	cache("iTLB-load-misses", unix.PERF_COUNT_HW_CACHE_ITLB|loadMisses, "PAPI_TLB_IM"),
	software("task-clock", unix.PERF_COUNT_SW_TASK_CLOCK, 0),
	software("cpu-clock", unix.PERF_COUNT_SW_CPU_CLOCK, 0),
	software("page-faults", unix.PERF_COUNT_SW_PAGE_FAULTS, minorFaults|majorFaults, "faults"),
	software("minor-faults", unix.PERF_COUNT_SW_PAGE_FAULTS_MIN, minorFaults),
	software("major-faults", unix.PERF_COUNT_SW_PAGE_FAULTS_MAJ, majorFaults),
	software("context-switches", unix.PERF_COUNT_SW_CONTEXT_SWITCHES, switches, "cs"),
	software("cpu-migrations", unix.PERF_COUNT_SW_CPU_MIGRATIONS, 0, "migrations"),
}

// lookUp also knows raw events, as in r01c2, and the prefix by which PAPI names perf's events.
func lookUp(name string) (counter, bool) {
	name = strings.TrimPrefix(name, "perf::")
	same := func(other string) bool { return strings.EqualFold(name, other) }
	if at := slices.IndexFunc(known, func(c counter) bool { return same(c.name) || slices.ContainsFunc(c.aliases, same) }); at >= 0 {
		return known[at], true
	}
	digits, raw := strings.CutPrefix(name, "r")
	config, err := strconv.ParseUint(digits, 16, 64)
	return counter{name: fmt.Sprintf("r%04x", config), kind: unix.PERF_TYPE_RAW, config: config}, raw && err == nil
}

// Names lists the counters by their main names.
func Names() []string {
	names := make([]string, len(known))
	for i, c := range known {
		names[i] = c.name
	}
	return names
}
