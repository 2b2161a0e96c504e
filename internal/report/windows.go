package report

// Windows is a part of a report.
type Windows struct{}

func (b *builder) addWindows(*Report) {}
