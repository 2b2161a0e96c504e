package report

// Resources is a part of a report.
type Resources struct{}

func (b *builder) addResources(*Report) {}
