// Package ingest reads one stream, which is the events of one process image.
//
// The first pass, Read, sends each thread's records to a Sink and returns a Summary of everything else. Watch,
// EachRange and UsageWithin read the stream of an assembled process again, for the detail that the first pass drops.
//
// Invariants:
//
//   - The result depends on the stream alone, so streams can be read in parallel or on different nodes. All its ids
//     and times are therefore local (see package model).
//   - Reading is deterministic. A second reading gives the same ids as the first, so the process's Translation fits it.
//   - A thread's time never runs backwards, and its spans never overlap, whatever the stream holds.
//   - A thread that did not end by itself stays open in the Summary, because only other processes can tell how long
//     it lasted. Summary.Close ends it, and needs only exported fields, so a Summary survives encoding/gob.
//   - A second reading changes nothing in the process or the trace, so any number may run at once.
package ingest
