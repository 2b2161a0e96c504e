package report

// Instrumented is the part of a report on regions.
type Instrumented struct {
	Regions []Region `json:"regions"`
}

// Region is an instrumented part of the program.
type Region struct {
	Name    string  `json:"name"`
	Calls   int     `json:"calls"`
	Seconds float64 `json:"seconds"`
	Self    float64 `json:"self_seconds"`
}

func (b *builder) addRegions(r *Report) { r.Regions = []Region{} }
