package table

import (
	"io"
	"sync"

	"github.com/parquet-go/parquet-go"
)

// groupRows is the size of a row group. Each core holds one in memory, compressed.
const groupRows = 1 << 20

type parquetSink[Row any] struct {
	mutex  sync.Mutex
	writer *parquet.GenericWriter[Row]
}

func newParquetSink[Row any](out io.Writer) *parquetSink[Row] {
	options := []parquet.WriterOption{parquet.Compression(&parquet.Snappy)}
	// Every page has much the same texts, so their bounds would cost time and tell nothing.
	for _, column := range []string{"kind", "track", "name", "call", "object", "function", "file", "cause_function"} {
		options = append(options, parquet.SkipPageBounds(column))
	}
	return &parquetSink[Row]{writer: parquet.NewGenericWriter[Row](out, options...)}
}

func (s *parquetSink[Row]) NewPart() part[Row] {
	s.mutex.Lock() // Another part may be committing.
	defer s.mutex.Unlock()
	return &parquetPart[Row]{parquetSink: s, group: s.writer.BeginGenericRowGroup()}
}

func (s *parquetSink[Row]) Close() error { return s.writer.Close() }

type parquetPart[Row any] struct {
	*parquetSink[Row]
	group *parquet.GenericConcurrentRowGroupWriter[Row]
	count int
}

func (l *parquetPart[Row]) Write(rows []Row) error {
	_, err := l.group.Write(rows)
	l.count += len(rows)
	if err == nil && l.count >= groupRows {
		return l.Flush()
	}
	return err
}

func (l *parquetPart[Row]) Flush() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.count = 0
	_, err := l.group.Commit()
	return err
}
