package text

import "holdup/internal/report"

func (p *page) regions(*report.Report, Options) {}
