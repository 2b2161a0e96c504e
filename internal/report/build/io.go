package build

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"holdup/internal/analysis/resources"
	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
)

var fileKinds = map[format.WaitKind]string{
	format.WaitFile: "file", format.WaitPipe: "pipe", format.WaitSocket: "socket", format.WaitTerminal: "device",
}

func addTraffic(t *report.Traffic, operation resources.Operation, calls *resources.Traffic) {
	seconds := calls.Time.Seconds()
	t.Calls, t.Failed, t.Seconds = t.Calls+calls.Calls, t.Failed+calls.Failed, t.Seconds+seconds
	switch operation {
	case resources.Read:
		t.Reads, t.Read, t.ReadSeconds = t.Reads+calls.Calls, t.Read+calls.Bytes, t.ReadSeconds+seconds
	case resources.Write:
		t.Writes, t.Written, t.WriteSeconds = t.Writes+calls.Calls, t.Written+calls.Bytes, t.WriteSeconds+seconds
	case resources.Sync:
		t.Syncs, t.SyncSeconds = t.Syncs+calls.Calls, t.SyncSeconds+seconds
	default:
	}
}

func (b *builder) addIO(r *report.Report) {
	found := resources.InputOutput(b.ix, b.within)
	if found == nil {
		return
	}
	// Sums of seconds come out the same only in the same order.
	uses := slices.SortedFunc(maps.Keys(found.Uses), func(a, b resources.Use) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Stack, b.Stack), cmp.Compare(a.Operation, b.Operation))
	})
	io := &report.IO{UnseenRead: found.UnseenRead, UnseenWritten: found.UnseenWritten, Files: []report.FileTraffic{}, Code: []report.CodeTraffic{}}
	files, lines := map[model.NameID]int{}, map[report.Code]int{}
	for _, use := range uses {
		calls, code := found.Uses[use], b.requester(use.Stack)
		addTraffic(&io.Traffic, use.Operation, calls)
		file := report.FileTraffic{Path: b.ix.Names[use.File], Kind: cmp.Or(fileKinds[use.Kind], "event")}
		addTraffic(&rowFor(&io.Files, files, use.File, file).Traffic, use.Operation, calls)
		addTraffic(&rowFor(&io.Code, lines, code, report.CodeTraffic{Code: code}).Traffic, use.Operation, calls)
	}
	slices.SortFunc(io.Files, func(a, b report.FileTraffic) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.Path, b.Path))
	})
	slices.SortStableFunc(io.Code, func(a, b report.CodeTraffic) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), byName(a.Code, b.Code))
	})
	io.Tiny, r.IO = b.tinyCalls(found, uses), io
	r.Warnings = append(r.Warnings, unseenWarnings(io)...)
	if found.Unchecked > 0 {
		r.Hints = append(r.Hints, fmt.Sprintf("%s did not end by libc's exit, so I/O by direct system calls, such as all of Go's, may be missing without a warning",
			human.Plural(found.Unchecked, "program")))
	}
}

// rowFor returns the row that places has for a key, after appending a fresh one if there is none.
func rowFor[Key comparable, Row any](rows *[]Row, places map[Key]int, key Key, fresh Row) *Row {
	if _, known := places[key]; !known {
		places[key], *rows = len(*rows), append(*rows, fresh)
	}
	return &(*rows)[places[key]]
}

func (b *builder) tinyCalls(found *resources.IO, uses []resources.Use) []report.TinyCalls {
	const many = 1000
	type line struct {
		row   report.TinyCalls
		calls resources.Traffic
		paths tally[string]
	}
	var lines []line
	places := map[report.TinyCalls]int{}
	for _, use := range uses {
		// An eventfd or a timerfd takes eight bytes by design.
		if operation := map[resources.Operation]string{resources.Read: "read", resources.Write: "write"}[use.Operation]; operation != "" && fileKinds[use.Kind] != "" {
			key := report.TinyCalls{Code: b.requester(use.Stack), Operation: operation}
			l := rowFor(&lines, places, key, line{row: key})
			l.calls.Add(*found.Uses[use])
			l.paths.add(b.ix.Names[use.File], float64(found.Uses[use].Tiny))
		}
	}
	rows := []report.TinyCalls{}
	for _, l := range lines {
		if c := l.calls; c.Tiny >= many && 2*c.Tiny > c.Calls-c.Failed {
			rows = append(rows, report.TinyCalls{Code: l.row.Code, Operation: l.row.Operation, Path: l.paths.best, Calls: c.Tiny, Bytes: c.TinyBytes, Seconds: c.TinyTime.Seconds()})
		}
	}
	slices.SortStableFunc(rows, func(a, b report.TinyCalls) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return rows
}

// unseenWarnings passes over the little that the loader, libc and the probe read for themselves.
func unseenWarnings(io *report.IO) []string {
	const little = 1 << 20
	matters := func(unseen, seen uint64) bool { return unseen > max(little, seen/100) }
	if !matters(io.UnseenRead, io.Read) && !matters(io.UnseenWritten, io.Written) {
		return nil
	}
	return []string{fmt.Sprintf("the kernel counted %s read and %s written that --io did not see, because the program made those system calls without libc; strace shows them",
		human.Bytes(io.UnseenRead), human.Bytes(io.UnseenWritten))}
}
