package assemble

import (
	"fmt"
	"slices"

	"holdup/internal/format"
	"holdup/internal/model"
)

// maxUntracedMembers bounds the ranks without a trace, summed over different communicators. Each costs time to
// process, and no space in the trace.
const maxUntracedMembers = format.MaxRanks

// membersKey is equal for communicators with the same members in the same order.
type membersKey struct {
	world  *model.World
	groups string
}

// communicatorKey is what all members of a communicator know of it.
type communicatorKey struct {
	membersKey
	parent  model.ObjectID
	ordinal uint64
}

// joinCommunicators gives each communicator one object for all its members. Those with the same members share
// their model.Communicator.
func (b *Builder) joinCommunicators() {
	t := b.Trace
	objects := map[communicatorKey]model.ObjectID{}
	byMembers := map[membersKey]*model.Communicator{}
	untraced := 0
	for _, p := range b.processes {
		if p.World == nil {
			continue
		}
		for _, local := range p.summary.Communicators {
			if local.Members.Len()+local.Remote.Len() > p.World.Size {
				t.Warn("a communicator is damaged, as it has more ranks than the job, so its messages are not matched")
				continue
			}
			// Both sides of an intercommunicator must list its groups in the same order.
			groups := []model.RankList{local.Members, local.Remote}
			if len(local.Remote) > 0 && local.Remote.At(0) < local.Members.At(0) {
				slices.Reverse(groups)
			}
			members := membersKey{p.World, fmt.Sprint(groups)}
			if byMembers[members] == nil {
				if untraced > maxUntracedMembers {
					t.Warn("the communicators have too many members that left no trace, so the messages of the later ones are not matched")
					continue
				}
				c := model.NewCommunicator(p.World, groups...)
				byMembers[members] = c
				untraced += c.Size() - c.Traced
			}
			key := communicatorKey{members, p.Translation.Object(local.Parent), local.Ordinal}
			if objects[key] == 0 {
				objects[key] = model.ObjectID(len(t.Objects))
				t.Objects = append(t.Objects, model.Object{Process: p.Process, Communicator: byMembers[members]})
			}
			p.Translation.Objects[local.Object] = objects[key]
		}
	}
}
