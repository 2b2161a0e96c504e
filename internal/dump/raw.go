package dump

import (
	"bufio"
	"cmp"
	"io"

	"holdup/internal/format"
)

// WriteRaw lists one stream as it is stored, in the text form that holdup also reads. It returns
// what was damaged.
func WriteRaw(out io.Writer, path string) (damage []string, err error) {
	stream, err := format.OpenStream(path)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	buffered := bufio.NewWriter(out)
	write := func(thread uint32, event *format.Event) {
		if err == nil {
			_, err = buffered.WriteString(event.Text(thread) + "\n")
		}
	}
	stream.Definitions(func(event *format.Event) { write(0, event) })
	stream.Events(write)
	return stream.Damage, cmp.Or(err, buffered.Flush())
}
