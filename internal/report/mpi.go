package report

// MPI is the part of a report on ranks. Unless said otherwise it covers the time from the end of
// MPI_Init to the start of MPI_Finalize.
type MPI struct {
	Library string `json:"library"`
	Size    int    `json:"size"`
	Hosts   int    `json:"hosts"`
	// Startup is the run's time before that, Seconds its length, and Shutdown the time after.
	Startup  float64 `json:"startup_seconds"`
	Seconds  float64 `json:"seconds"`
	Shutdown float64 `json:"shutdown_seconds"`
	CallTimes
	Ranks  []Rank      `json:"ranks"`
	Groups []RankGroup `json:"groups"`
	Calls  []Call      `json:"calls"`
	// Matrix has a cell for each pair that exchanged messages. A cell's sides are MatrixBlock ranks each.
	Matrix      []Cell `json:"matrix"`
	MatrixBlock int    `json:"matrix_block"`
	// Unfinished says where each rank was at the end, unless all reached MPI_Finalize.
	Unfinished []FinalState `json:"unfinished"`
}

// CallTimes divide the time inside MPI.
type CallTimes struct {
	MPI          float64 `json:"mpi_seconds"`
	LateSender   float64 `json:"late_sender_seconds"`
	LateReceiver float64 `json:"late_receiver_seconds"`
	Collective   float64 `json:"collective_seconds"`
	OtherWait    float64 `json:"other_wait_seconds"`
	Transfer     float64 `json:"transfer_seconds"`
	Files        float64 `json:"file_seconds"`
}

// Waiting is the time before another rank came.
func (t CallTimes) Waiting() float64 {
	return t.LateSender + t.LateReceiver + t.Collective + t.OtherWait
}

// Rank is one rank's time and traffic. Its times are those of the thread that spent the most in MPI.
type Rank struct {
	Rank int    `json:"rank"`
	Host string `json:"host"`
	PID  int    `json:"pid"`
	// CPUs are the cores that it was started on, such as "0-3".
	CPUs   string  `json:"cpus"`
	Useful float64 `json:"useful_seconds"`
	CallTimes
	Sent        Volume `json:"sent"`
	Received    Volume `json:"received"`
	Collectives Volume `json:"collectives"`
}

// Volume counts messages, or collective calls.
type Volume struct {
	Count int64 `json:"count"`
	Bytes int64 `json:"bytes"`
}

// RankGroup is ranks that are about equally busy, with their mean times.
type RankGroup struct {
	Ranks  []int   `json:"ranks"`
	Useful float64 `json:"useful_seconds"`
	CallTimes
	// Host is set if they are all on one, and others are not.
	Host string `json:"host,omitempty"`
}

// Call sums one function's calls over all ranks and threads.
type Call struct {
	Name  string `json:"name"`
	Calls int    `json:"calls"`
	CallTimes
}

// Cell is what one rank, or block of ranks, sent to another.
type Cell struct {
	From int `json:"from"`
	To   int `json:"to"`
	Volume
}

// FinalState is the ranks that were in one place at the end.
type FinalState struct {
	Ranks []int   `json:"ranks"`
	State string  `json:"state"`
	Call  string  `json:"call"`
	Code  Code    `json:"code"`
	Since float64 `json:"since_seconds"`
	// WaitsFor is the ranks that they lacked. WaitsForAny says that a message from any would have done.
	WaitsFor    []int `json:"waits_for"`
	WaitsForAny bool  `json:"waits_for_any"`
}

// Clocks says how the hosts' clocks were aligned.
type Clocks struct {
	// Uncertainty is nil if some host exchanged nothing with the others.
	Uncertainty *float64 `json:"uncertainty_seconds"`
	Violations  int      `json:"violations"`
	Hosts       []Clock  `json:"hosts"`
}

// Clock is what was added to one clock at the start of its first process, and how that grows.
type Clock struct {
	Host   string  `json:"host"`
	Offset float64 `json:"offset_seconds"`
	Drift  float64 `json:"drift"`
}

// Factors split an efficiency: Parallel is LoadBalance times Communication.
type Factors struct {
	Parallel      float64 `json:"parallel"`
	LoadBalance   float64 `json:"load_balance"`
	Communication float64 `json:"communication"`
}

// Efficiency is POP's tree.
type Efficiency struct {
	Factors
	// Serialisation times Transfer is the ranks' communication efficiency. Only a report on a whole job has them.
	Serialisation *float64       `json:"serialisation,omitempty"`
	Transfer      *float64       `json:"transfer,omitempty"`
	MPI           *Factors       `json:"mpi,omitempty"`
	OpenMP        *ThreadFactors `json:"openmp,omitempty"`
	// Note says why Parallel and the lost share do not add up to 1, if they are far from it.
	Note string `json:"note,omitempty"`
}

// ThreadFactors adds the additive model's split of what threads lose.
type ThreadFactors struct {
	Factors
	SerialRegions   float64 `json:"serial_regions"`
	ParallelRegions float64 `json:"parallel_regions"`
}
