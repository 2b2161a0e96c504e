package report

// Markers is a part of a report.
type Markers struct{}

func (b *builder) addMarkers(*Report) {}
