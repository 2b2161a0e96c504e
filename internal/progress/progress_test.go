package progress

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"testing"
	"time"
)

func TestNoBarWithoutATerminal(t *testing.T) {
	bar := New(&bytes.Buffer{}, "reading", 10)
	if bar != nil {
		t.Fatal("a buffer got a bar")
	}
	bar.Add(1)
	bar.Done()
}

func TestShortWorkDrawsNothing(t *testing.T) {
	var out bytes.Buffer
	bar := start(&out, "reading", 10, time.Hour)
	bar.Add(10)
	bar.Done()
	bar.Done()
	if out.Len() > 0 {
		t.Errorf("drew %q", out.String())
	}
}

func TestLongWorkIsDrawnAndCleared(t *testing.T) {
	reader, writer := io.Pipe()
	bar := start(writer, "reading", 10, 0)
	bar.Add(5)
	screen := bufio.NewReader(reader)
	for line := ""; !strings.HasSuffix(line, "50%"); {
		line, _ = screen.ReadString('%')
	}
	go func() {
		bar.Done()
		_ = writer.Close()
	}()
	rest, _ := io.ReadAll(screen)
	if !bytes.HasSuffix(rest, []byte("    \r")) {
		t.Errorf("the bar ends with %q", rest)
	}
}
