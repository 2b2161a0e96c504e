package text

import "holdup/internal/report"

func (p *page) resources(*report.Report, Options) {}
