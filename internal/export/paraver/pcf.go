package paraver

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

const pcfOpening = `DEFAULT_OPTIONS

LEVEL               THREAD
UNITS               NANOSEC
LOOK_BACK           100
SPEED               1
FLAG_ICONS          ENABLED
NUM_OF_STATE_COLORS 1000
YMAX_SCALE          37


DEFAULT_SEMANTIC

THREAD_FUNC          State As Is


STATES
`

func (w *writer) appendPCF(out []byte) []byte {
	out = append(out, pcfOpening...)
	for number, s := range states {
		out = fmt.Appendf(out, "%d    %s\n", number, s.label)
	}
	out = append(out, "\n\nSTATES_COLOR\n"...)
	for number, s := range states {
		out = fmt.Appendf(out, "%d    {%s}\n", number, s.colour)
	}
	// Rising numbers put OpenMP's types before the user function's, by which tools tell that there is OpenMP.
	var order []*values
	blocks := map[*values][]*eventType{}
	for _, number := range slices.Sorted(maps.Keys(w.types.Values())) {
		if t := w.types.Values()[number]; t.used && w.fitsPCF(int64(number)) {
			if blocks[t.values] == nil {
				order = append(order, t.values)
			}
			blocks[t.values] = append(blocks[t.values], t)
		}
	}
	for _, labels := range order {
		out = w.appendBlock(out, blocks[labels], labels)
	}
	return out
}

func (w *writer) fitsPCF(number int64) bool {
	fits := number >= unknownValue && number <= math.MaxInt32
	if !fits {
		w.job.Omit("the labels of types and values above 2147483647")
	}
	return fits
}

func (w *writer) appendBlock(out []byte, types []*eventType, labels *values) []byte {
	out = append(out, "\n\nEVENT_TYPE\n"...)
	for _, t := range types {
		// Tools search for three spaces and a number. Four before a sample's type would make it a trace of samples alone.
		out = fmt.Appendf(out, "0   %d  %s\n", t.number, label(t.title()))
	}
	if types[0].decimals != 0 {
		out = fmt.Appendf(out, "PRECISION %d\n", types[0].decimals)
	}
	heading := "VALUES\n"
	for _, value := range slices.Sorted(maps.Keys(labels.texts)) {
		if w.fitsPCF(value) {
			out = fmt.Appendf(out, "%s%d  %s\n", heading, value, label(labels.texts[value]))
			heading = ""
		}
	}
	return out
}
