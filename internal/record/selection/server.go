package selection

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"time"

	"holdup/internal/record"
)

// The probe connects to an abstract socket, which leaves no file. It sends the key, a letter, a subject and a NUL.
// The answer is 64-bit words: `selected`, the number of exceptions, and those. Without one, it selects everything.
const (
	aboutModule = 'm'
	aboutName   = 'n'

	longestQuestion = 16 << 10
	patience        = time.Minute
)

func (s *selection) listen(launch *record.Launch) error {
	// Other users can see the socket's name, but not the program's environment.
	name, key := "holdup-"+rand.Text(), rand.Text()
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: "@" + name})
	if err != nil {
		return fmt.Errorf("cannot open the local socket that selecting functions needs: %w: record them all, or use --max-depth", err)
	}
	launch.Settings["selection"], launch.Settings["selection-key"] = name, key
	launch.Watchers = append(launch.Watchers, func(ctx context.Context) {
		context.AfterFunc(ctx, func() { _ = listener.Close() })
		for ctx.Err() == nil {
			if connection, err := listener.Accept(); err == nil {
				go s.serve(connection, key)
			} else if ctx.Err() == nil {
				time.Sleep(10 * time.Millisecond) // descriptors may have run out
			}
		}
	})
	return nil
}

func (s *selection) serve(connection net.Conn, key string) {
	defer func() { _ = connection.Close() }()
	_ = connection.SetDeadline(time.Now().Add(patience))
	question, err := bufio.NewReader(io.LimitReader(connection, longestQuestion)).ReadBytes(0)
	if err != nil || len(question) < len(key)+2 || subtle.ConstantTimeCompare(question[:len(key)], []byte(key)) == 0 {
		return
	}
	s.mu.Lock()
	s.asked = true
	s.mu.Unlock()
	var decided answer
	switch subject := string(question[len(key)+1 : len(question)-1]); question[len(key)] {
	case aboutModule:
		decided, err = s.forModule(subject)
	case aboutName:
		decided = s.forName(subject)
	}
	if err != nil {
		return
	}
	head := []uint64{0, uint64(len(decided.exceptions))}
	if decided.selected {
		head[0] = 1
	}
	_ = binary.Write(connection, binary.NativeEndian, append(head, decided.exceptions...)) // the probe reports a failure
}
