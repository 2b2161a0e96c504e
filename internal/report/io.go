package report

// IO is the run's input and output. Its lists are ordered by time, longest first.
type IO struct {
	Traffic
	// UnseenRead and UnseenWritten are bytes that the kernel counted, and that are in no row.
	UnseenRead    uint64        `json:"unseen_read_bytes"`
	UnseenWritten uint64        `json:"unseen_written_bytes"`
	Files         []FileTraffic `json:"files"`
	Code          []CodeTraffic `json:"code"`
	Tiny          []TinyCalls   `json:"tiny"`
}

// Traffic sums calls. Calls and Seconds also cover opening, closing and syncing.
type Traffic struct {
	Calls        int     `json:"calls"`
	Failed       int     `json:"failed_calls"`
	Seconds      float64 `json:"seconds"`
	Reads        int     `json:"reads"`
	Read         uint64  `json:"read_bytes"`
	ReadSeconds  float64 `json:"read_seconds"`
	Writes       int     `json:"writes"`
	Written      uint64  `json:"written_bytes"`
	WriteSeconds float64 `json:"write_seconds"`
	Syncs        int     `json:"syncs"`
	SyncSeconds  float64 `json:"sync_seconds"`
}

// FileTraffic is the calls on one file, pipe or socket.
type FileTraffic struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
	Traffic
}

// CodeTraffic is the calls from one line.
type CodeTraffic struct {
	Code
	Traffic
}

// TinyCalls is a line that reads or writes a few bytes at a time, very often. Path is the file that it does so most.
type TinyCalls struct {
	Code
	Operation string  `json:"operation"`
	Path      string  `json:"path"`
	Calls     int     `json:"calls"`
	Bytes     uint64  `json:"bytes"`
	Seconds   float64 `json:"seconds"`
}
