package format

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"time"
)

// TotalsName is the file beside a manifest that says what became of the events that did not fit.
const TotalsName = "totals.json"

// Totals stands in for the start of one recorder's run.
type Totals struct {
	// Cut is where that part ends, on the recorder's CLOCK_MONOTONIC.
	Cut int64 `json:"cut_nanos"`
	// Report is the unfinished report on it, unless it was only dropped.
	Report json.RawMessage `json:"report,omitempty"`
	// Excerpts is set if the recorder keeps excerpts of that part.
	Excerpts Excerpts `json:"excerpts,omitzero"`
}

// Excerpts says how a recorder takes excerpts: short windows of whole events, each a packed stream of its own.
type Excerpts struct {
	// Origin is the time that their starts count from, on the recorder's CLOCK_MONOTONIC.
	Origin int64 `json:"origin_nanos"`
	// Bytes is the most that the excerpts with one start take together.
	Bytes int `json:"bytes"`
}

// ReadTotals fails with fs.ErrNotExist if all events fitted.
func ReadTotals(dir string) (totals Totals, err error) {
	err = readJSON(filepath.Join(dir, TotalsName), &totals)
	return totals, err
}

// Write replaces the totals in dir, in one step.
func (t Totals) Write(dir string) error {
	return WriteWhole(filepath.Join(dir, TotalsName), func(out io.Writer) error { return json.NewEncoder(out).Encode(t) })
}

// ExcerptSuffix ends the name of an excerpt.
const ExcerptSuffix = ".excerpt"

// ExcerptName is the file name of a stream's excerpt that starts so many whole milliseconds after the origin.
func ExcerptName(stream string, start time.Duration) string {
	return fmt.Sprintf("%s.%d%s", StreamName(stream), start.Milliseconds(), ExcerptSuffix)
}

// ExcerptStart reads the start from a file name, and reports whether that is an excerpt's.
func ExcerptStart(name string) (start time.Duration, ok bool) {
	number := filepath.Ext(StreamName(name))
	if filepath.Ext(name) != ExcerptSuffix || number == "" {
		return 0, false
	}
	milliseconds, err := strconv.ParseUint(number[1:], 10, 40)
	return time.Duration(milliseconds) * time.Millisecond, err == nil
}
