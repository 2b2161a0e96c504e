package ingest

import (
	"cmp"
	"slices"

	"holdup/internal/format"
	"holdup/internal/model"
)

// Communicator is an MPI communicator, window or file as one of its members knows it. All members agree on its
// Parent, Ordinal and ranks, which is how they are matched.
type Communicator struct {
	Object, Parent model.ObjectID
	// Ordinal counts the earlier ones with the same parent and ranks.
	Ordinal uint64
	// Members is the local group. Remote is the other group of an intercommunicator, or empty.
	Members, Remote model.RankList
}

// rankListOf reads triples of first rank, count and stride. It skips those that no job could have.
func rankListOf(triples []uint64) (list model.RankList) {
	for triple := range slices.Chunk(triples, 3) {
		if len(triple) == 3 && triple[1] > 0 && triple[1] <= uint64(format.MaxRanks-list.Len()) {
			list = append(list, model.RankRange{First: int32(triple[0]), Count: int32(triple[1]), Stride: int32(triple[2]), Before: int32(list.Len())})
		}
	}
	return list
}

// internCommunicators gives each communicator an object. It must follow internObjects.
func (r *reader) internCommunicators(groups []format.Group) {
	slices.SortStableFunc(groups, func(a, b format.Group) int { return cmp.Compare(a.ID, b.ID) })
	for _, group := range groups {
		id := model.ObjectID(len(r.Objects))
		r.Communicators = append(r.Communicators, Communicator{
			Object: id, Parent: r.ObjectOf(group.Parent), Ordinal: group.Ordinal, Members: rankListOf(group.Members), Remote: rankListOf(group.Remote),
		})
		r.Objects = append(r.Objects, Object{})
		r.objects.set(group.ID, id)
	}
}

// communicator returns the communicator that an object stands for, or nil.
func (r *reader) communicator(id model.ObjectID) *Communicator {
	if at := int(id) - (len(r.Objects) - len(r.Communicators)); at >= 0 {
		return &r.Communicators[at]
	}
	return nil
}

// worldRank turns the rank that a call on a communicator names into a world rank, or NoPeer.
func (r *reader) worldRank(id model.ObjectID, peer uint64) int32 {
	switch c := r.communicator(id); {
	case c == nil:
		return model.NoPeer
	case len(c.Remote) > 0:
		return c.Remote.At(peer)
	default:
		return c.Members.At(peer)
	}
}
