package paraver

import (
	"hash/crc32"

	"holdup/internal/model"
)

const (
	firstPreset = 42000000
	firstNative = 44000000
	firstUsage  = 45000000
)

// numberedCounters are those that Extrae has a fixed type for: PAPI's presets, and the fields of getrusage.
var numberedCounters = map[string]struct {
	number uint64
	label  string
}{
	"L1-dcache-load-misses":  {firstPreset + 0, "PAPI_L1_DCM"},
	"L1-icache-load-misses":  {firstPreset + 1, "PAPI_L1_ICM"},
	"cache-misses":           {firstPreset + 8, "PAPI_L3_TCM"},
	"dTLB-load-misses":       {firstPreset + 20, "PAPI_TLB_DM"},
	"branch-misses":          {firstPreset + 46, "PAPI_BR_MSP"},
	"instructions":           {firstPreset + 50, "PAPI_TOT_INS"},
	"L1-dcache-loads":        {firstPreset + 53, "PAPI_LD_INS"},
	"L1-dcache-stores":       {firstPreset + 54, "PAPI_SR_INS"},
	"branches":               {firstPreset + 55, "PAPI_BR_INS"},
	"stalled-cycles-backend": {firstPreset + 57, "PAPI_RES_STL"},
	"cycles":                 {firstPreset + 59, "PAPI_TOT_CYC"},
	"ref-cycles":             {firstPreset + 107, "PAPI_REF_CYC"},
	"minor-faults":           {firstUsage + 6, "ru_minflt"},
	"major-faults":           {firstUsage + 7, "ru_majflt"},
}

// counter returns a counter's type. One that Extrae has none for gets a number from its name, which is so the same in all
// traces.
func (c *catalogue) counter(id model.NameID) *eventType {
	return c.counters.Get(id, func() *eventType {
		name := c.trace.Names[id]
		if known, found := numberedCounters[name]; found {
			return c.declare(known.number, known.label+" ["+name+"]", newValues(0))
		}
		return c.declare(firstNative+uint64(crc32.ChecksumIEEE([]byte(name))%1_000_000), name, newValues(0))
	})
}
