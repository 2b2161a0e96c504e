package progress

// Part is a share of a bar, for work that is measured in other units. A nil Part does nothing.
type Part struct {
	bar            *Bar
	share, counted int64
	total, next    int64
}

// Part returns a part that adds share to the bar on its way from 0 to total.
func (b *Bar) Part(share, total int64) *Part {
	if b == nil || total <= 0 {
		return nil
	}
	return &Part{bar: b, share: share, total: total}
}

// Reach says how far the work has come. It is cheap enough for an inner loop.
func (p *Part) Reach(position int64) {
	if p != nil && position >= p.next {
		p.count(position)
	}
}

func (p *Part) count(position int64) {
	const steps = 100
	done := int64(float64(p.share) * float64(min(position, p.total)) / float64(p.total))
	p.bar.Add(done - p.counted)
	p.counted, p.next = done, position+p.total/steps
}
