package build

import (
	"cmp"
	"slices"

	"holdup/internal/analysis/usermessages"
	"holdup/internal/model"
	"holdup/internal/report"
)

func (b *builder) addMarkers(r *report.Report) {
	r.UserMessages = b.userMessages()
	r.Warnings = append(r.Warnings, b.gpuWarnings()...)
	r.Warnings = append(r.Warnings, b.goWarnings()...)
	r.Hints = append(r.Hints, b.eventLoopHints()...)
	r.Hints = append(r.Hints, b.pythonHint(r)...)
	r.Hints = append(r.Hints, b.generatedCodeHints(r)...)
}

// userMessages counts a message where its later end lies. The busiest pair of tasks comes first.
func (b *builder) userMessages() []report.UserMessages {
	rows, places := []report.UserMessages{}, map[[2]uint64]int{}
	for message := range usermessages.All(b.ix) {
		if time := max(message.Send.Time, message.Receive.Time); !b.overlaps(model.Interval{Begin: time, End: time}) {
			continue
		}
		pair := [2]uint64{message.From, message.To}
		if _, known := places[pair]; !known {
			places[pair], rows = len(rows), append(rows, report.UserMessages{From: message.From, To: message.To})
		}
		addUserMessage(&rows[places[pair]], message)
	}
	slices.SortFunc(rows, func(a, b report.UserMessages) int {
		return cmp.Or(cmp.Compare(b.Messages, a.Messages), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	return rows
}

func addUserMessage(row *report.UserMessages, message usermessages.Message) {
	switch {
	case message.Receive.Thread == nil:
		row.UnmatchedSends++
	case message.Send.Thread == nil:
		row.UnmatchedReceives++
	default:
		seconds := max(0, message.Receive.Time-message.Send.Time).Seconds()
		row.Messages, row.Bytes, row.Longest = row.Messages+1, row.Bytes+message.Bytes, max(row.Longest, seconds)
		row.Mean += (seconds - row.Mean) / float64(row.Messages)
	}
}
