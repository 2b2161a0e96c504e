package otf2

import (
	"strings"

	"holdup/internal/events"
	"holdup/internal/model"
)

// operation is one of OTF2's collective operations.
type operation byte

const (
	barrier   operation = 0
	broadcast operation = 1
	allReduce operation = 11
	reduce    operation = 12
	scan      operation = 14
	// unnamed is that of a call whose name does not tell, such as one that starts a prepared collective.
	unnamed operation = 0xff
)

// operationTable has, by code, the words by which a call's name tells its operation.
var operationTable = []struct {
	words string
	role  role
}{
	{"barrier fence", roleBarrier}, {"bcast", roleOneToAll},
	{"gather", roleAllToOne}, {"gatherv", roleAllToOne}, {"scatter", roleOneToAll}, {"scatterv", roleOneToAll},
	{"allgather", roleAllToAll}, {"allgatherv", roleAllToAll},
	{"alltoall", roleAllToAll}, {"alltoallv", roleAllToAll}, {"alltoallw", roleAllToAll},
	{"allreduce", roleAllToAll}, {"reduce", roleAllToOne}, {"reduce_scatter", roleAllToAll},
	{"scan", roleOtherCollective}, {"exscan", roleOtherCollective}, {"reduce_scatter_block", roleAllToAll},
	{"create dup split merge sub open allocate", roleOtherCollective},
	{"free close disconnect finalize", roleOtherCollective},
}

// operationNamed returns the operation with the longest word that is in a call's name.
func operationNamed(name string) operation {
	name = strings.ToLower(name)
	found, longest := unnamed, 0
	for code, row := range operationTable {
		for word := range strings.FieldsSeq(row.words) {
			if len(word) > longest && strings.Contains(name, word) {
				found = operation(code)
				longest = len(word)
			}
		}
	}
	return found
}

// of returns a collective's operation: that of its call if the name told one, and otherwise a guess from its shape.
func (op operation) of(m *events.Message) operation {
	switch {
	case op != unnamed:
		return op
	case m.Shape == model.OneToN:
		return broadcast
	case m.Shape == model.NToOne:
		return reduce
	case m.Shape == model.Scan:
		return scan
	case m.Shape == model.NToN && m.Bytes > 0:
		return allReduce
	}
	return barrier
}

func (op operation) role() role {
	if op == unnamed {
		return roleOtherCollective
	}
	return operationTable[op].role
}

func (op operation) isRooted() bool { return op.role() == roleOneToAll || op.role() == roleAllToOne }
