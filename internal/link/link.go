// Package link derives the edges of a run's graph: which thread each wait was for, and what each call depended on.
//
// Every kind of wait follows a rule, which format/spec gives, and each rule has its linker in a folder here. Waits on
// objects never leave the processes that share those objects, and a rank can find its messages' partners by itself. So
// the run falls into partitions, which are linked in parallel.
//
// An edge never points forwards: its source's time is at most its target's end. So cycles can arise only within one
// instant, and whoever follows edges needs a rule only for those.
package link

import (
	"context"
	"maps"

	"holdup/internal/graph"
	"holdup/internal/link/inferred"
	"holdup/internal/link/message"
	"holdup/internal/link/wait"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/stage"
	"holdup/internal/store"
)

// Options says how to run the stages.
type Options struct {
	// Exchange may be nil.
	Exchange stage.Exchange
	// SegmentsOnly leaves out the edges of messages, and the inferred ones.
	SegmentsOnly bool
	// Progress gets Share in all.
	Progress *progress.Bar
	Share    int64
}

// Link completes a graph that has its recorded tables and transfers.
func Link(ctx context.Context, g *graph.Graph, traffic *message.Traffic, options Options) error {
	matched, err := matchMessages(ctx, g, traffic, options)
	if err != nil {
		return err
	}
	table := wait.NewProcessTable(g)
	if err := linkWaits(ctx, g, table, matched, options); err != nil || options.SegmentsOnly {
		return err
	}
	return inferEdges(ctx, g, table, options)
}

// matchedPart is one communicator's collectives, or else one rank's partners.
type matchedPart struct {
	Collectives message.Collectives
	Partners    store.Table[model.Partner]
}

func matchMessages(ctx context.Context, g *graph.Graph, traffic *message.Traffic, options Options) (*message.Matched, error) {
	matched := &message.Matched{Traffic: traffic, Instances: map[model.ObjectID]store.Table[message.Instance]{}}
	communicators := traffic.Communicators()
	count := len(communicators) + len(g.Processes)
	bar := options.Progress.Part(options.Share/3, int64(count))
	err := stage.Shared(ctx, options.Exchange, "match", count, func(task int) *matchedPart {
		if task < len(communicators) {
			return &matchedPart{Collectives: traffic.Gather(communicators[task])}
		}
		return &matchedPart{Partners: traffic.Match(g.Processes[task-len(communicators)], g.NewSkipper())}
	}, func(task int, part *matchedPart) {
		if task < len(communicators) {
			matched.Instances[communicators[task]] = part.Collectives.Instances
			g.Arrivals[communicators[task]] = part.Collectives.Arrivals
		} else {
			g.Messages[task-len(communicators)].Partners = part.Partners
		}
		bar.Reach(int64(task + 1))
	})
	if err == nil {
		g.MissingPeers, matched.Stuck, err = message.FindStuck(ctx, g)
	}
	return matched, err
}

func linkWaits(ctx context.Context, g *graph.Graph, table *wait.ProcessTable, matched *message.Matched, options Options) error {
	all := partitions(g.Trace)
	bar := options.Progress.Part(options.Share-options.Share/3, int64(len(all)))
	// The partitions read the graph, so it changes only once all are done.
	results := make([]*linkedPartition, len(all))
	err := stage.Shared(ctx, options.Exchange, "link", len(all), func(task int) *linkedPartition {
		return linkPartition(ctx, &wait.Partition{Graph: g, Table: table, Threads: all[task], SegmentsOnly: options.SegmentsOnly, FirstWaits: map[model.ObjectID]model.StackID{}}, matched)
	}, func(task int, linked *linkedPartition) {
		results[task] = linked
		bar.Reach(int64(task + 1))
	})
	if err != nil {
		return err
	}
	for task, linked := range results {
		for i, thread := range all[task] {
			g.Linked[thread.ID] = linked.Threads[i]
		}
		for object, stack := range linked.FirstWaits {
			g.FirstWait[object] = stack
		}
		maps.Copy(g.Holds, linked.Holds)
		maps.Copy(g.Arrivals, linked.Arrivals)
		if linked.SharedSpinLock {
			g.Warn("a spin lock lies in shared memory, and its releases by other processes are not recorded")
		}
	}
	return nil
}

func inferEdges(ctx context.Context, g *graph.Graph, table *wait.ProcessTable, options Options) error {
	hosts := g.ThreadsByHost()
	results := make([][]store.Table[model.Edge], len(hosts))
	err := stage.Shared(ctx, options.Exchange, "infer", len(hosts), func(task int) *[]store.Table[model.Edge] {
		return new(inferred.Link(g, table, hosts[task]))
	}, func(task int, edges *[]store.Table[model.Edge]) { results[task] = *edges })
	for task := 0; err == nil && task < len(hosts); task++ {
		for i, thread := range hosts[task] {
			g.Linked[thread.ID].Inferred = results[task][i]
		}
	}
	return err
}
