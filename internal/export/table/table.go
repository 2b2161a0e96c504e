// Package table exports events, waits, messages, blame and threads as tables, in Parquet or CSV. A row is a struct, whose
// tags name the columns for both. A nil pointer is an empty cell.
package table

import (
	"cmp"
	"io"
	"slices"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/format"
)

// The formats.
var (
	Parquet = formatOf(parquetEncoding)
	CSV     = formatOf(csvEncoding)
)

// encoding is the format's name, and its extension.
type encoding string

const parquetEncoding, csvEncoding encoding = "parquet", "csv"

// table is one of the five. It is either made from events of some kinds, through open, or written whole by write.
type table struct {
	name  string
	kinds events.Kinds
	open  func(*source, file) playedTable
	write func(*source, file) error
}

var tables = []table{
	{name: "events", kinds: eventKinds, open: opener(makeEventRows)},
	{name: "waits", kinds: waitKinds, open: opener(makeWaitRows)},
	{name: "messages", kinds: messageKinds, open: opener(makeMessageRows)},
	{name: "blame", write: writeBlame},
	{name: "threads", write: writeThreads},
}

// unsupported are the recorded events that no table has.
var unsupported = append([]format.Kind{format.KindIO, format.KindAllocate, format.KindCallers, format.KindAttributes}, export.Arguments...)

// source is what the tables are made from. It has no Player if none of them needs one.
type source struct {
	job *export.Job
	*events.Player
}

type file struct {
	io.Writer
	encoding encoding
}

func formatOf(e encoding) export.Format {
	f := export.Format{Name: string(e), Extensions: []string{"." + string(e)}, IsDirectory: true, IsBinary: e == parquetEncoding, Write: e.write}
	for i, t := range tables {
		f.Parts = append(f.Parts, t.name)
		if i > 0 {
			f.Companions = append(f.Companions, "."+t.name+f.Extensions[0])
		}
	}
	return f
}

func (e encoding) write(job *export.Job) (err error) {
	chosen := slices.DeleteFunc(slices.Clone(tables), func(t table) bool { return job.Only != "" && t.name != job.Only })
	s, kinds := &source{job: job}, events.Kinds(0)
	for _, t := range chosen {
		kinds |= t.kinds
	}
	if kinds != 0 {
		if s.Player, err = job.Play(events.Options{Kinds: kinds, Raw: append(slices.Clone(unsupported), format.KindTyped)}); err != nil {
			return err
		}
		job.OmitDetails(s.Player, unsupported...)
	}
	files, err := e.createFiles(job, chosen)
	if err != nil {
		return err
	}
	var played []playedTable
	for i, t := range chosen {
		if t.open != nil {
			played = append(played, t.open(s, files[i]))
		}
	}
	if len(played) > 0 {
		err = s.fill(played)
	}
	for _, t := range played {
		err = cmp.Or(t.Close(), err)
	}
	for i, t := range chosen {
		if t.write != nil && err == nil {
			err = t.write(s, files[i])
		}
	}
	return err
}

// createFiles returns a file for each table. Unless the output is a directory, the first table is the output itself.
func (e encoding) createFiles(job *export.Job, chosen []table) (files []file, err error) {
	for i, t := range chosen {
		out := job.Out
		switch name := t.name + "." + string(e); {
		case out == nil:
			out, err = job.Create(name)
		case i > 0:
			out, err = job.Create(job.Stem + "." + name)
		}
		if err != nil {
			return nil, err
		}
		files = append(files, file{out, e})
	}
	return files, nil
}

// sink writes a table in one encoding. Each core writes a part of its own, and the rows of different parts come in any
// order.
type sink[Row any] interface {
	NewPart() part[Row]
	Close() error
}

type part[Row any] interface {
	Write([]Row) error
	Flush() error
}

func sinkOf[Row any](f file) sink[Row] {
	if f.encoding == csvEncoding {
		return newCSVSink[Row](f)
	}
	return newParquetSink[Row](f)
}

// writeAll writes a table that fits in memory.
func writeAll[Row any](f file, rows []Row) error {
	s := sinkOf[Row](f)
	own := s.NewPart()
	return cmp.Or(own.Write(rows), own.Flush(), s.Close())
}
