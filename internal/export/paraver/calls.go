package paraver

import (
	"strconv"
	"strings"

	"holdup/internal/model"
)

// The types of MPI's calls.
const (
	pointToPoint = 50000001 + iota
	collective
	otherCall
	oneSided
	fileCall
)

var callTypes = map[uint64]string{
	pointToPoint: "MPI Point-to-point", collective: "MPI Collective Comm", otherCall: "MPI Other",
	oneSided: "MPI One-sided", fileCall: "MPI I/O",
}

// numberedCalls has Extrae's value and name for each call, by type and state.
var numberedCalls = []struct {
	number uint64
	state  state
	list   string
}{
	{pointToPoint, blockingSend, "1 Send 33 Bsend 34 Ssend 35 Rsend"},
	{pointToPoint, waitingMessage, "2 Recv 192 Mrecv"},
	{pointToPoint, immediateSend, "3 Isend 36 Ibsend 37 Issend 38 Irsend"},
	{pointToPoint, immediateReceive, "4 Irecv 193 Imrecv"},
	{pointToPoint, waitingRequest, "5 Wait 6 Waitall 59 Waitany 60 Waitsome"},
	{pointToPoint, sendReceive, "41 Sendrecv 42 Sendrecv_replace"},
	{pointToPoint, probing, "61 Probe 62 Iprobe 190 Mprobe 191 Improbe"},
	{pointToPoint, others, "40 Cancel 112 Bsend_init 116 Recv_init 117 Send_init 121 Rsend_init 122 Ssend_init"},
	{collective, groupCommunication, `7 Bcast 8 Barrier 9 Reduce 10 Allreduce 11 Alltoall 12 Alltoallv 13 Gather 14 Gatherv
		15 Scatter 16 Scatterv 17 Allgather 18 Allgatherv 30 Scan 80 Reduce_scatter 154 Ireduce 155 Iallreduce 156 Ibarrier
		157 Ibcast 158 Ialltoall 159 Ialltoallv 160 Iallgather 161 Iallgatherv 162 Igather 163 Igatherv 164 Iscatter
		165 Iscatterv 166 Ireduce_scatter 167 Iscan 168 Reduce_scatter_block 169 Ireduce_scatter_block 170 Alltoallw
		171 Ialltoallw 174 Neighbor_allgather 175 Ineighbor_allgather 176 Neighbor_allgatherv 177 Ineighbor_allgatherv
		178 Neighbor_alltoall 179 Ineighbor_alltoall 180 Neighbor_alltoallv 181 Ineighbor_alltoallv 182 Neighbor_alltoallw
		183 Ineighbor_alltoallw 214 Exscan 215 Iexscan`},
	{otherCall, waitingRequest, "39 Test 125 Testall 126 Testany 128 Testsome"},
	{otherCall, others, `19 Comm_rank 20 Comm_size 21 Comm_create 22 Comm_dup 23 Comm_split 25 Comm_free 31 Init 32 Finalize
		43 Cart_create 45 Cart_coords 49 Cart_sub 54 Graph_create 96 Intercomm_create 97 Intercomm_merge 115 Request_free
		123 Start 124 Startall 151 Comm_spawn 152 Comm_spawn_multiple 153 Request_get_status 173 Dist_graph_create
		194 Comm_split_type 211 Comm_dup_with_info 212 Dist_graph_create_adjacent 213 Comm_create_group`},
	{oneSided, memoryTransfer, "65 Put 66 Get 67 Accumulate 68 Win_fence 172 Get_accumulate 184 Fetch_and_op 185 Compare_and_swap"},
	{oneSided, waitingRequest, "72 Win_wait 73 Win_test"},
	{oneSided, others, `63 Win_create 64 Win_free 69 Win_start 70 Win_complete 71 Win_post 74 Win_lock 75 Win_unlock
		186 Win_flush 187 Win_flush_all 188 Win_flush_local 189 Win_flush_local_all`},
	{fileCall, inputOutput, `141 File_open 142 File_close 143 File_read 144 File_read_all 145 File_write 146 File_write_all
		147 File_read_at 148 File_read_at_all 149 File_write_at 150 File_write_at_all 195 File_write_all_begin
		196 File_write_all_end 197 File_read_all_begin 198 File_read_all_end 199 File_write_at_all_begin
		200 File_write_at_all_end 201 File_read_at_all_begin 202 File_read_at_all_end 203 File_read_ordered
		204 File_read_ordered_begin 205 File_read_ordered_end 206 File_read_shared 207 File_write_ordered
		208 File_write_ordered_begin 209 File_write_ordered_end 210 File_write_shared`},
}

const (
	callPrefix = "MPI_"
	// firstOwnCall is above Extrae's values, for the calls that it does not trace.
	firstOwnCall = 1000
)

// call says how one of MPI's calls is written. Its type is nil for any other name, and its state is idle if Extrae has none
// for it.
type call struct {
	*eventType
	value int64
	state state
}

func (c *catalogue) call(name string) call {
	bare, isMPI := strings.CutPrefix(name, callPrefix)
	if !isMPI {
		return call{}
	}
	// Extrae does not tell the forms with large counts or a thread level from the plain ones.
	bare = strings.TrimSuffix(strings.TrimSuffix(bare, "_c"), "_thread")
	for _, calls := range numberedCalls {
		for words := strings.Fields(calls.list); len(words) > 0; words = words[2:] {
			if words[1] == bare {
				value, _ := strconv.ParseInt(words[0], 10, 64)
				t := c.callType(calls.number)
				t.values.texts[value] = callPrefix + bare
				return call{t, value, calls.state}
			}
		}
	}
	t := c.callType(otherCall)
	return call{eventType: t, value: t.values.id(name)}
}

func (c *catalogue) callType(number uint64) *eventType {
	return c.declare(number, callTypes[number], newValues(firstOwnCall, "Outside MPI"))
}

func (c *catalogue) callNamed(name model.NameID) call {
	return c.callsByName.Get(name, func() call { return c.call(c.trace.Names[name]) })
}
