// Package assemble joins a trace's manifests and the summaries of its streams into one model.Trace.
//
// A Builder goes through four stages, in this order:
//
//  1. Open reads the manifests and lists the streams.
//  2. Add takes each stream's summary, merges its tables and objects, and makes its process.
//  3. Join finds what processes share: worlds, communicators and clocks. The caller may then correct the clocks.
//  4. Settle fixes the start of the run, builds the process tree, ends the threads that were still open, and warns of
//     what is missing.
//
// Invariants:
//
//   - Summaries are added in the order of Trace.Streams, so that a trace gets the same global ids every time.
//   - Until Settle, processes and threads have local times, and Translation.Time gives readings of the first clock.
//   - The settled trace refers to neither the builder nor the summaries. Each of its processes has a thread, and they
//     are sorted by the start of their probes.
package assemble
