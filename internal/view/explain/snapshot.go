package explain

import (
	"context"
	"fmt"
	"math/bits"
	"net/url"

	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/view/overview"
	"holdup/internal/view/session"
	"holdup/internal/view/tiles/pyramid"
)

const (
	savedRows = 8
	// screenLevels is how many levels below one tile for all of the counted time a laptop's screen needs.
	screenLevels = 3
	savedLevels  = 6
	// fullWidthRows is the most processes for which the page draws narrow columns.
	fullWidthRows = 1024
	// mostSavedThreads is the most threads whose highlights are saved one by one. Processes' always are.
	mostSavedThreads = 512
)

// Snapshot lists the longest waits, the critical path and the highlights of the leading causes and rows.
func Snapshot(ctx context.Context, s *session.Session) ([]session.Wanted, error) {
	r, err := overview.Blame(ctx, s)
	if err != nil {
		return nil, err
	}
	var length model.Nanos
	var counted model.Interval
	var threads, processes int
	err = s.WithIndex(ctx, func(ix *index.Index) error {
		length, counted, threads, processes = ix.Length, overview.Counted(ix), len(ix.Threads), len(ix.Processes)
		return nil
	})
	// The page opens on the counted time, and tiles of all coarser levels stand in for those that it lacks.
	tilesOf := func(route string, below int) (urls []string) {
		for level := pyramid.Top(length).Level; level >= max(0, pyramid.Top(counted.Length()).Level-below); level-- {
			for index := counted.Begin >> level / pyramid.Columns; index <= counted.End>>level/pyramid.Columns; index++ {
				urls = append(urls, fmt.Sprintf("%sindex=%d&level=%d", route, index, level))
			}
		}
		return urls
	}
	var wanted []session.Wanted
	want := func(priority int, detail string, urls ...string) {
		for _, url := range urls {
			wanted = append(wanted, session.Wanted{URL: "/api/" + url, Detail: detail, Priority: priority})
		}
	}
	want(0, "the strip's captions", "episodes")
	want(1, "explanations of the longest waits", "wait/longest")
	want(1, "the critical path", tilesOf("path?", screenLevels)...)
	want(4, "the critical path's finer detail", tilesOf("path?", savedLevels)...)
	// A subject's answers stay together, because each takes a sweep and few are kept.
	for i, saved := range savedSubjects(r, processes) {
		query := saved.query.Encode()
		priority, detail := 2+i*(1+bits.Len(uint(processes/bandThreads)))/3, "the highlight of "+saved.name
		want(priority, detail, "highlight?"+query)
		want(priority, detail, tilesOf("highlight/processes?"+query+"&", levelsFor(processes))...)
		for band := 0; band*bandThreads < threads && threads <= mostSavedThreads; band++ {
			want(priority, detail, tilesOf(fmt.Sprintf("highlight/threads?%s&band=%d&", query, band), levelsFor(threads))...)
		}
	}
	return wanted, err
}

type savedSubject struct {
	name  string
	query url.Values
}

// savedSubjects lists the leading causes, and then the leading blame rows.
func savedSubjects(r overview.Blamed, processes int) (subjects []savedSubject) {
	for i, cause := range r.Causes[:min(len(r.Causes), savedRows)] {
		subjects = append(subjects, savedSubject{fmt.Sprint("cause ", i+1), url.Values{"kind": {cause.Kind}, "cause": {cause.Name}}})
	}
	for i, row := range r.Rows[:min(len(r.Rows), savedRows)] {
		if i > 0 && processes > bandThreads && row.Lost <= r.Lost/100 {
			break // the table hides it at first
		}
		query := url.Values{"kind": {row.Kind}, "function": {row.Function}, "module": {row.Module}}
		subjects = append(subjects, savedSubject{fmt.Sprint("blame row ", i+1), query})
	}
	return subjects
}

// levelsFor saves finer detail only where it is small.
func levelsFor(rows int) int {
	if rows > bandThreads {
		return max(0, screenLevels-bits.Len(uint((rows-1)/fullWidthRows)))
	}
	return savedLevels
}
