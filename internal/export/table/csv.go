package table

import (
	"io"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// csvSink writes a table as CSV, after RFC 4180, with a header line.
type csvSink[Row any] struct {
	out     io.Writer
	columns int
	err     error
}

func newCSVSink[Row any](out io.Writer) *csvSink[Row] {
	var names []string
	for field := range reflect.TypeFor[Row]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("parquet"), ","); name != "" {
			names = append(names, name)
		}
	}
	_, err := io.WriteString(out, strings.Join(names, ",")+"\n")
	return &csvSink[Row]{out, len(names), err}
}

func (s *csvSink[Row]) NewPart() part[Row] { return &csvPart[Row]{csvSink: s} }
func (s *csvSink[Row]) Close() error       { return s.err }

type csvPart[Row any] struct {
	*csvSink[Row]
	text []byte
}

func (l *csvPart[Row]) Write(rows []Row) error {
	text := l.text[:0]
	for i := range rows {
		row := reflect.ValueOf(&rows[i]).Elem()
		for column := range l.columns {
			text = append(appendCell(text, reflect.Indirect(row.Field(column))), ',')
		}
		text[len(text)-1] = '\n'
	}
	l.text = text
	_, err := l.out.Write(text)
	return err
}

func (l *csvPart[Row]) Flush() error { return nil }

func appendCell(out []byte, value reflect.Value) []byte {
	switch value.Kind() {
	case reflect.Int32, reflect.Int64:
		return strconv.AppendInt(out, value.Int(), 10)
	case reflect.Float64:
		notation := byte('g')
		if size := math.Abs(value.Float()); size >= 1 && size < 1e21 {
			notation = 'f'
		}
		return strconv.AppendFloat(out, value.Float(), notation, -1, 64)
	case reflect.Bool:
		return strconv.AppendBool(out, value.Bool())
	case reflect.String:
		return appendText(out, value.String())
	}
	return out
}

var (
	// formulaStarts get an apostrophe before them, or a spreadsheet would run the cell. So does that itself, which
	// makes the rule easy to undo.
	formulaStarts = byteSet("=+-@\t\r'")
	// quoted has the semicolon, since some spreadsheets split there.
	quoted = byteSet("\",;\n\r\t")
)

func byteSet(members string) (set *[256]bool) {
	set = new([256]bool)
	for _, member := range []byte(members) {
		set[member] = true
	}
	return set
}

func appendText(out []byte, text string) []byte {
	if text != "" && formulaStarts[text[0]] {
		text = "'" + text
	}
	for i := range len(text) {
		if quoted[text[i]] {
			return append(append(append(out, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
		}
	}
	return append(out, text...)
}
