// Package counters finds out which of the requested counters this machine has, and tells the probe how to open them.
package counters

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These two are also in probe/counters/meter.h.
const (
	most      = 16
	kindUsage = 0x7fffffff
)

// largestGroup leaves the processor room for the kernel's watchdog, as a group counts only if all of it fits.
const largestGroup = 4

// opener opens a counter in the group of the descriptor leader, or as a leader if that is negative.
type opener func(c counter, leader int) (int, error)

// Plan returns the probe's setting for the named counters, and a warning for each that is unavailable.
func Plan(names []string) (setting string, warnings []string, err error) {
	// A group belongs to one thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var opened []int
	defer func() {
		for _, fd := range opened {
			_ = unix.Close(fd)
		}
	}()
	return plan(names, func(c counter, leader int) (int, error) {
		attributes := unix.PerfEventAttr{Type: c.kind, Config: c.config}
		attributes.Size = uint32(unsafe.Sizeof(attributes))
		if !c.inKernel {
			attributes.Bits = unix.PerfBitExcludeKernel | unix.PerfBitExcludeHv
		}
		fd, err := unix.PerfEventOpen(&attributes, 0, -1, leader, unix.PERF_FLAG_FD_CLOEXEC)
		if err == nil {
			opened = append(opened, fd)
		}
		return fd, err
	})
}

func plan(names []string, open opener) (setting string, warnings []string, err error) {
	wanted, warnings, err := resolve(names)
	if err != nil {
		return "", nil, err
	}
	var lines, fallbacks strings.Builder
	var leader, size int
	var inSoftware bool
	for _, c := range wanted {
		software := c.kind == unix.PERF_TYPE_SOFTWARE
		if size > 0 && software == inSoftware && (software || size < largestGroup) {
			if _, err := open(c, leader); err == nil {
				size++
				lines.WriteString(c.setting(false))
				continue
			}
		}
		switch fd, err := open(c, -1); {
		case err == nil:
			leader, size, inSoftware = fd, 1, software
			lines.WriteString(c.setting(true))
		case c.usage != 0:
			fallbacks.WriteString(counter{name: c.name, kind: kindUsage, config: c.usage}.setting(true))
		default:
			warnings = append(warnings, unavailable(c.name, reason(c, err)))
		}
	}
	return lines.String() + fallbacks.String(), warnings, nil
}

// resolve puts cycles and instructions first, so that they share a group and their ratio is exact.
func resolve(names []string) (wanted []counter, warnings []string, err error) {
	for _, name := range names {
		name = strings.TrimSpace(name)
		c, found := lookUp(name)
		switch {
		case name == "" || slices.ContainsFunc(wanted, func(other counter) bool { return found && other.name == c.name }):
		case found:
			wanted = append(wanted, c)
		case strings.HasPrefix(strings.ToUpper(name), "PAPI_"):
			warnings = append(warnings, unavailable(name, "the kernel has no general name for it; give this processor's code, as in r01c2"))
		default:
			return nil, nil, fmt.Errorf("--counters does not know %q: choose from %s, PAPI's names, or raw codes such as r01c2",
				name, strings.Join(Names(), ", "))
		}
	}
	if len(wanted) > most {
		return nil, nil, fmt.Errorf("--counters names %d counters: ask for at most %d", len(wanted), most)
	}
	slices.SortStableFunc(wanted, func(a, b counter) int { return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.config, b.config)) })
	return wanted, warnings, nil
}

func (c counter) setting(leader bool) string {
	digit := map[bool]int{true: 1}
	return fmt.Sprintf("%d %d %d %d %s ", c.kind, c.config, digit[leader], digit[c.inKernel], c.name)
}

func unavailable(name, reason string) string {
	return fmt.Sprintf("the counter %s is unavailable: %s", name, reason)
}

func reason(c counter, err error) string {
	switch {
	case errors.Is(err, unix.EACCES), errors.Is(err, unix.EPERM):
		level, _ := os.ReadFile("/proc/sys/kernel/perf_event_paranoid")
		needed := map[bool]int{false: 2, true: 1}[c.inKernel]
		return fmt.Sprintf("permission denied; it needs kernel.perf_event_paranoid at most %d (it is %s), and in a container --cap-add PERFMON",
			needed, cmp.Or(strings.TrimSpace(string(level)), "unknown"))
	case errors.Is(err, unix.ENOSYS):
		return "this kernel or sandbox has no perf_event_open"
	case errors.Is(err, unix.ENOENT), errors.Is(err, unix.EOPNOTSUPP), errors.Is(err, unix.EINVAL), errors.Is(err, unix.ENODEV):
		return "this processor lacks it, or a virtual machine hides it"
	}
	return err.Error()
}
