package text

import "holdup/internal/report"

func (p *page) windows(*report.Report, Options) {}
