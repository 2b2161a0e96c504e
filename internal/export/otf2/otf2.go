// Package otf2 writes OTF2 3.0 archives, for Vampir, Scalasca and ViTE.
//
// A thread is a location, and is written by itself. What its events cannot know of other threads is planned first:
// the order of locks, who creates and joins whom, and which collectives are whole. Definitions are numbered as events
// first need them, and written last.
//
// The encoding has no public specification. It is what libotf2 writes, and the tests read it back with that library.
package otf2

import (
	"cmp"
	"sync"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/store"
)

// Format is app.otf2 with app.def and app/ beside it, or a directory that holds an archive named "traces".
var Format = export.Format{
	Name: "otf2", Extensions: []string{".otf2"}, IsDirectory: true, Companions: []string{".def", ""}, Write: write,
}

// planBudget is how many bytes of planned lock events stay in memory.
const planBudget = 8 << 20

// archive is what the writers of all locations share.
type archive struct {
	job    *export.Job
	player *events.Player
	stem   string
	definitions
	*layout
	store     *store.Store
	plans     []plan // by location
	instances wholeInstances

	mutex sync.Mutex // of what follows
	// locations are those that have been written.
	locations []location
	teams     teamMembers
	callRoles map[string]role
}

func write(job *export.Job) (err error) {
	unused := events.KindsOf(events.Woken, events.Release, events.Create, events.Launch)
	player, err := job.Play(events.Options{Kinds: events.Everything &^ unused, Raw: rawKinds})
	if err != nil {
		return err
	}
	a := &archive{job: job, player: player, stem: job.Stem, layout: layOut(player), teams: teamMembers{}, callRoles: map[string]role{}}
	if job.Out == nil {
		a.stem = "traces" // as Score-P has it
	}
	a.text("")
	a.store = store.New(planBudget)
	defer func() { err = cmp.Or(err, a.store.Close()) }()
	a.plans = planThreads(job.Index.Graph, player, a.layout, a.store)
	a.instances = findWholeInstances(player, a.layout)
	if err := a.writeThreads(); err != nil {
		return err
	}
	a.noteOmissions()
	return a.writeDefinitions()
}
