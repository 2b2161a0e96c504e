// Package model defines what a recorded run consists of: processes, threads, objects, communicators and clocks, the
// records of what each thread did, and the tables of stacks, names and regions that those refer to. It does no I/O.
// Package ingest reads one stream into these types, and package assemble joins all streams into a Trace.
//
// Invariants:
//
//   - Ids and times are either local or global. Local ids index the tables of one stream, and local times are on its
//     process's clock. Global ids index the Trace, and global times count from the start of the run. A process's
//     Translation turns local ones into global ones, and keeps the order of times.
//   - Everything in a settled Trace is global, except Process.Usage and what is marked as local.
//   - In the tables, equal things have equal ids, and id 0 means none.
//   - Records hold no pointers, so that they can be stored as plain bytes.
package model
