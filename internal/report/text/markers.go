package text

import "holdup/internal/report"

func (p *page) markers(*report.Report, Options) {}
