package openfiles

import (
	"context"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"holdup/internal/record/host"
)

// mostModuleFiles is how many modules are held. It leaves descriptors for the streams under the usual limit of
// 1,024.
const mostModuleFiles = 256

// ModuleKeeper holds programs and libraries open, so that their names can be read even if the run deletes or
// replaces them. The probe passes a descriptor for each as it is loaded; see probe/core/handover.h.
type ModuleKeeper struct {
	listener int
	// streams takes the run's streams, which come the same way.
	streams *StreamKeeper
	// lasting are the devices of the local file systems that no program unmounts. A file is held only on those: it
	// would make another one busy, and on NFS it would keep its directory from being removed.
	lasting func() []uint64

	mu   sync.Mutex
	held []heldFile
}

type heldFile struct {
	*os.File
	info os.FileInfo
}

// Listen opens the socket on which the probes that write to streamDir hand their files over. Streams that arrive go
// to streams.
func Listen(streamDir string, streams *StreamKeeper) (*ModuleKeeper, error) {
	listener, err := listenForModules(streamDir)
	if err != nil {
		return nil, err
	}
	return &ModuleKeeper{listener: listener, streams: streams, lasting: sync.OnceValue(lastingDevices)}, nil
}

// Close closes the socket. The files stay open.
func (m *ModuleKeeper) Close() { _ = unix.Close(m.listener) }

func listenForModules(streamDir string) (int, error) {
	hash := fnv.New64a()
	_, _ = io.WriteString(hash, streamDir)
	listener, err := unix.Socket(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	if err = unix.Bind(listener, &unix.SockaddrUnix{Name: fmt.Sprintf("@holdup-modules-%x", hash.Sum64())}); err == nil {
		err = unix.Listen(listener, unix.SOMAXCONN)
	}
	if err != nil {
		_ = unix.Close(listener)
	}
	return listener, err
}

func lastingDevices() (devices []uint64) {
	for _, dir := range []string{"/", "/tmp", os.TempDir(), "/dev/shm", os.Getenv("HOME"), "."} {
		var stat unix.Stat_t
		if system, err := host.FileSystemOf(dir); err == nil && !system.Network && unix.Stat(dir, &stat) == nil {
			devices = append(devices, stat.Dev)
		}
	}
	return devices
}

// Watch receives files until the context has ended and the queued connections are read: after a shutdown, accept
// still returns those before it fails.
func (m *ModuleKeeper) Watch(ctx context.Context) {
	shutDown := func() { _ = unix.Shutdown(m.listener, unix.SHUT_RD) }
	defer shutDown() // or files would pile up in the queue after an error
	defer context.AfterFunc(ctx, shutDown)()
	for {
		connection, _, err := unix.Accept4(m.listener, unix.SOCK_CLOEXEC)
		if err == nil {
			m.receive(connection)
		} else if err != unix.EINTR {
			return
		}
	}
}

func (m *ModuleKeeper) receive(connection int) {
	defer func() { _ = unix.Close(connection) }()
	if peer, err := unix.GetsockoptUcred(connection, unix.SOL_SOCKET, unix.SO_PEERCRED); err != nil || int(peer.Uid) != os.Geteuid() {
		return
	}
	// The sender may be stopped halfway.
	_ = unix.SetsockoptTimeval(connection, unix.SOL_SOCKET, unix.SO_RCVTIMEO, &unix.Timeval{Sec: 1})
	for control := make([]byte, unix.CmsgSpace(4)); ; {
		size, controlSize, _, _, err := unix.Recvmsg(connection, make([]byte, 1), control, unix.MSG_CMSG_CLOEXEC)
		if err == unix.EINTR {
			continue
		} else if err != nil || size == 0 {
			return
		}
		messages, _ := unix.ParseSocketControlMessage(control[:controlSize])
		for i := range messages {
			descriptors, _ := unix.ParseUnixRights(&messages[i])
			for _, descriptor := range descriptors {
				m.hold(descriptor)
			}
		}
	}
}

func (m *ModuleKeeper) hold(descriptor int) {
	// The path says where to look for a separate debug file.
	path, _ := os.Readlink(fmt.Sprint("/proc/self/fd/", descriptor))
	file := os.NewFile(uintptr(descriptor), strings.TrimSuffix(path, " (deleted)"))
	if m.streams.take(file) {
		return
	}
	info, err := file.Stat()
	m.mu.Lock()
	defer m.mu.Unlock()
	if err != nil || !info.Mode().IsRegular() ||
		slices.ContainsFunc(m.held, func(other heldFile) bool { return os.SameFile(info, other.info) }) ||
		!strings.HasPrefix(path, "/memfd:") && !slices.Contains(m.lasting(), info.Sys().(*syscall.Stat_t).Dev) {
		_ = file.Close()
		return
	}
	if m.held = append(m.held, heldFile{file, info}); len(m.held) > mostModuleFiles {
		// The oldest file is the least likely to be a temporary one. It closes once no resolver uses it.
		slices.SortFunc(m.held, func(a, b heldFile) int { return b.info.ModTime().Compare(a.info.ModTime()) })
		m.held = slices.Delete(m.held, mostModuleFiles, len(m.held))
	}
}

// Files returns the programs and libraries that are held.
func (m *ModuleKeeper) Files() (files []*os.File) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, held := range m.held {
		files = append(files, held.File)
	}
	return files
}
