package index

// Alignment says how well the clocks agree.
type Alignment struct{}

func align(*Index) Alignment { return Alignment{} }
